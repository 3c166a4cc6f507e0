/* y := alpha A x + beta B x. */
#include <polybench.h>

void gesummv(int n, real alpha, MATRIX(a, n, n), real beta, MATRIX(b, n, n), const real *x,
             real *y) {
  for (int i = 0; i < n; i++) {
    real ax = 0, bx = 0;
    for (int j = 0; j < n; j++) {
      ax += AT(a, i, j) * x[j];
      bx += AT(b, i, j) * x[j];
    }
    y[i] = alpha * ax + beta * bx;
  }
}

int main(void) {
  int n = SIZE(30, 90, 250, 1300);
  real *a = noise(n * n), *b = noise(n * n), *x = noise(n), *y = noise(n);
  TIMED(gesummv(n, 0.75, ROWS(a, n), 1.25, ROWS(b, n), x, y));
  print("y", y, n);
}
