/* y := A' (A x), in one pass over A. */
#include <polybench.h>

void atax(int m, int n, MATRIX(a, m, n), const real *x, real *y) {
  for (int j = 0; j < n; j++) y[j] = 0;
  for (int i = 0; i < m; i++) {
    real dot = 0;
    for (int j = 0; j < n; j++) dot += AT(a, i, j) * x[j];
    for (int j = 0; j < n; j++) y[j] += dot * AT(a, i, j);
  }
}

int main(void) {
  int m = SIZE(40, 120, 400, 1900), n = m + m / 10;
  real *a = noise(m * n), *x = noise(n), *y = noise(n);
  TIMED(atax(m, n, ROWS(a, n), x, y));
  print("y", y, n);
}
