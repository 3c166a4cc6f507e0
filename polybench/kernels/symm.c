/* C := alpha A B + beta C, where only the lower triangle of the symmetric A is stored. */
#include <polybench.h>

void symm(int m, int n, real alpha, MATRIX(a, m, m), MATRIX(b, m, n), real beta, MATRIX(c, m, n)) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      real own = alpha * AT(b, i, j), dot = 0;
      for (int k = 0; k < i; k++) {
        dot += AT(a, i, k) * AT(b, k, j);
        AT(c, k, j) += AT(a, i, k) * own;
      }
      AT(c, i, j) = alpha * dot + AT(a, i, i) * own + beta * AT(c, i, j);
    }
}

int main(void) {
  int m = SIZE(20, 60, 200, 1000), n = m + m / 5;
  real *a = noise(m * m), *b = noise(m * n), *c = noise(m * n);
  TIMED(symm(m, n, 0.75, ROWS(a, m), ROWS(b, n), 1.25, ROWS(c, n)));
  print("c", c, m * n);
}
