/* D := alpha A B C + beta D, by way of T = alpha A B. */
#include <polybench.h>

void two_products(int m, int n, int p, int q, real alpha, MATRIX(a, m, p), MATRIX(b, p, n),
                  MATRIX(c, n, q), real beta, MATRIX(d, m, q), MATRIX(t, m, n)) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      real sum = 0;
      for (int k = 0; k < p; k++) sum += AT(a, i, k) * AT(b, k, j);
      AT(t, i, j) = alpha * sum;
    }
  for (int i = 0; i < m; i++)
    for (int j = 0; j < q; j++) {
      real sum = 0;
      for (int k = 0; k < n; k++) sum += AT(t, i, k) * AT(c, k, j);
      AT(d, i, j) = sum + beta * AT(d, i, j);
    }
}

int main(void) {
  int m = SIZE(16, 40, 180, 800), n = m + m / 8, p = m + m / 3, q = m + m / 2;
  real *a = noise(m * p), *b = noise(p * n), *c = noise(n * q), *d = noise(m * q);
  real *t = noise(m * n);
  TIMED(two_products(m, n, p, q, 0.75, ROWS(a, p), ROWS(b, n), ROWS(c, q), 1.25, ROWS(d, q),
                     ROWS(t, n)));
  print("d", d, m * q);
}
