/* C := alpha A B + beta C. */
#include <polybench.h>

void gemm(int m, int n, int p, real alpha, MATRIX(a, m, p), MATRIX(b, p, n), real beta,
          MATRIX(c, m, n)) {
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) AT(c, i, j) *= beta;
    for (int k = 0; k < p; k++)
      for (int j = 0; j < n; j++) AT(c, i, j) += alpha * AT(a, i, k) * AT(b, k, j);
  }
}

int main(void) {
  int m = SIZE(20, 60, 200, 1000), n = m + m / 10, p = m + m / 5;
  real *a = noise(m * p), *b = noise(p * n), *c = noise(m * n);
  TIMED(gemm(m, n, p, 0.75, ROWS(a, p), ROWS(b, n), 1.25, ROWS(c, n)));
  print("c", c, m * n);
}
