/* The lower triangle of C := alpha A A' + beta C. */
#include <polybench.h>

void syrk(int n, int p, real alpha, MATRIX(a, n, p), real beta, MATRIX(c, n, n)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      real dot = 0;
      for (int k = 0; k < p; k++) dot += AT(a, i, k) * AT(a, j, k);
      AT(c, i, j) = alpha * dot + beta * AT(c, i, j);
    }
}

int main(void) {
  int p = SIZE(20, 60, 200, 1000), n = p + p / 5;
  real *a = noise(n * p), *c = noise(n * n);
  TIMED(syrk(n, p, 0.75, ROWS(a, p), 1.25, ROWS(c, n)));
  print("c", c, n * n);
}
