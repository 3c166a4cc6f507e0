/* The sample covariances of m variables, from n observations that it centres in place. */
#include <polybench.h>

void covariance(int n, int m, MATRIX(x, n, m), real *mean, MATRIX(c, m, m)) {
  for (int v = 0; v < m; v++) {
    real sum = 0;
    for (int i = 0; i < n; i++) sum += AT(x, i, v);
    mean[v] = sum / n;
  }
  for (int i = 0; i < n; i++)
    for (int v = 0; v < m; v++) AT(x, i, v) -= mean[v];
  for (int u = 0; u < m; u++)
    for (int v = 0; v <= u; v++) {
      real sum = 0;
      for (int i = 0; i < n; i++) sum += AT(x, i, u) * AT(x, i, v);
      AT(c, u, v) = AT(c, v, u) = sum / (n - 1);
    }
}

int main(void) {
  int m = SIZE(28, 80, 240, 1200), n = m + m / 6;
  real *x = noise(n * m), *mean = noise(m), *c = noise(m * m);
  TIMED(covariance(n, m, ROWS(x, m), mean, ROWS(c, m)));
  print("c", c, m * m);
}
