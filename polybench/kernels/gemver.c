/* A += p q' + r s', then x += beta A' y + z, then w += alpha A x. */
#include <polybench.h>

void gemver(int n, MATRIX(a, n, n), const real *p, const real *q, const real *r, const real *s,
            real alpha, real beta, const real *y, const real *z, real *x, real *w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) AT(a, i, j) += p[i] * q[j] + r[i] * s[j];
  for (int j = 0; j < n; j++) {
    real dot = 0;
    for (int i = 0; i < n; i++) dot += AT(a, i, j) * y[i];
    x[j] += beta * dot + z[j];
  }
  for (int i = 0; i < n; i++) {
    real dot = 0;
    for (int j = 0; j < n; j++) dot += AT(a, i, j) * x[j];
    w[i] += alpha * dot;
  }
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *a = noise(n * n), *p = noise(n), *q = noise(n), *r = noise(n), *s = noise(n);
  real *y = noise(n), *z = noise(n), *x = noise(n), *w = noise(n);
  TIMED(gemver(n, ROWS(a, n), p, q, r, s, 0.75, 1.25, y, z, x, w));
  print("a", a, n * n);
  print("x", x, n);
  print("w", w, n);
}
