/* Overwrites A with Q, where A = Q R, by the modified Gram-Schmidt process. */
#include <polybench.h>

void orthonormalize(int m, int n, MATRIX(a, m, n), MATRIX(r, n, n)) {
  for (int k = 0; k < n; k++) {
    real squares = 0;
    for (int i = 0; i < m; i++) squares += AT(a, i, k) * AT(a, i, k);
    real length = sqrt(squares);
    AT(r, k, k) = length;
    for (int i = 0; i < m; i++) AT(a, i, k) /= length;
    for (int j = k + 1; j < n; j++) {
      real along = 0;
      for (int i = 0; i < m; i++) along += AT(a, i, k) * AT(a, i, j);
      for (int i = 0; i < m; i++) AT(a, i, j) -= along * AT(a, i, k);
      AT(r, k, j) = along;
    }
  }
}

int main(void) {
  int n = SIZE(20, 60, 200, 1000), m = n + n / 2;
  real *a = noise(m * n), *r = noise(n * n);
  TIMED(orthonormalize(m, n, ROWS(a, n), ROWS(r, n)));
  print("q", a, m * n);
  print("r", r, n * n);
}
