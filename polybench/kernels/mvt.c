/* u += A x and v += A' y. */
#include <polybench.h>

void mvt(int n, MATRIX(a, n, n), const real *x, const real *y, real *u, real *v) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) u[i] += AT(a, i, j) * x[j];
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) v[j] += AT(a, i, j) * y[i];
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *a = noise(n * n), *x = noise(n), *y = noise(n), *u = noise(n), *v = noise(n);
  TIMED(mvt(n, ROWS(a, n), x, y, u, v));
  print("u", u, n);
  print("v", v, n);
}
