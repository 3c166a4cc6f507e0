/* Pearson's coefficients of m variables, from n observations that it scales in place. */
#include <polybench.h>

void correlation(int n, int m, MATRIX(x, n, m), real *mean, real *spread, MATRIX(c, m, m)) {
  for (int v = 0; v < m; v++) {
    real sum = 0, squares = 0;
    for (int i = 0; i < n; i++) sum += AT(x, i, v);
    mean[v] = sum / n;
    for (int i = 0; i < n; i++) squares += (AT(x, i, v) - mean[v]) * (AT(x, i, v) - mean[v]);
    spread[v] = squares > 0 ? sqrt(squares) : 1;
  }
  for (int i = 0; i < n; i++)
    for (int v = 0; v < m; v++) AT(x, i, v) = (AT(x, i, v) - mean[v]) / spread[v];
  for (int u = 0; u < m; u++) {
    for (int v = 0; v < u; v++) {
      real sum = 0;
      for (int i = 0; i < n; i++) sum += AT(x, i, u) * AT(x, i, v);
      AT(c, u, v) = AT(c, v, u) = sum;
    }
    AT(c, u, u) = 1;
  }
}

int main(void) {
  int m = SIZE(28, 80, 240, 1200), n = m + m / 6;
  real *x = noise(n * m), *mean = noise(m), *spread = noise(m), *c = noise(m * m);
  TIMED(correlation(n, m, ROWS(x, m), mean, spread, ROWS(c, m)));
  print("c", c, m * m);
}
