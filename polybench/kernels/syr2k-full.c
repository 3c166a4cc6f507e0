/* All of C := alpha (A B' + B A') + beta C. */
#include <polybench.h>

void syr2k(int n, int p, real alpha, MATRIX(a, n, p), MATRIX(b, n, p), real beta, MATRIX(c, n, n)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      AT(c, i, j) *= beta;
      for (int k = 0; k < p; k++)
        AT(c, i, j) += alpha * (AT(a, i, k) * AT(b, j, k) + AT(b, i, k) * AT(a, j, k));
    }
}

int main(void) {
  int n = SIZE(24, 64, 200, 1024), p = n - n / 8;
  real *a = noise(n * p), *b = noise(n * p), *c = noise(n * n);
  TIMED(syr2k(n, p, 0.75, ROWS(a, p), ROWS(b, p), 1.25, ROWS(c, n)));
  print("c", c, n * n);
}
