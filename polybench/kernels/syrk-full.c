/* All of C := alpha A A' + beta C. */
#include <polybench.h>

void syrk(int n, int p, real alpha, MATRIX(a, n, p), real beta, MATRIX(c, n, n)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      AT(c, i, j) *= beta;
      for (int k = 0; k < p; k++) AT(c, i, j) += alpha * AT(a, i, k) * AT(a, j, k);
    }
}

int main(void) {
  int n = SIZE(24, 64, 200, 1024), p = n - n / 8;
  real *a = noise(n * p), *c = noise(n * n);
  TIMED(syrk(n, p, 0.75, ROWS(a, p), 1.25, ROWS(c, n)));
  print("c", c, n * n);
}
