/* The lower triangle of C := alpha (A B' + B A') + beta C. */
#include <polybench.h>

void syr2k(int n, int p, real alpha, MATRIX(a, n, p), MATRIX(b, n, p), real beta, MATRIX(c, n, n)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      real dot = 0;
      for (int k = 0; k < p; k++) dot += AT(a, i, k) * AT(b, j, k) + AT(b, i, k) * AT(a, j, k);
      AT(c, i, j) = alpha * dot + beta * AT(c, i, j);
    }
}

int main(void) {
  int p = SIZE(20, 60, 200, 1000), n = p + p / 5;
  real *a = noise(n * p), *b = noise(n * p), *c = noise(n * n);
  TIMED(syr2k(n, p, 0.75, ROWS(a, p), ROWS(b, p), 1.25, ROWS(c, n)));
  print("c", c, n * n);
}
