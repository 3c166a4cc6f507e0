/* B := alpha L' B in place, where L is lower triangular with a unit diagonal. */
#include <polybench.h>

void trmm(int m, int n, real alpha, MATRIX(l, m, m), MATRIX(b, m, n)) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      real sum = AT(b, i, j);
      for (int k = i + 1; k < m; k++) sum += AT(l, k, i) * AT(b, k, j);
      AT(b, i, j) = alpha * sum;
    }
}

int main(void) {
  int m = SIZE(20, 60, 200, 1000), n = m + m / 5;
  real *l = noise(m * m), *b = noise(m * n);
  TIMED(trmm(m, n, 0.75, ROWS(l, m), ROWS(b, n)));
  print("b", b, m * n);
}
