/* G := (A B) (C D), as three calls of one product. */
#include <polybench.h>

static void multiply(int m, int n, int p, MATRIX(x, m, p), MATRIX(y, p, n), MATRIX(z, m, n)) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      AT(z, i, j) = 0;
      for (int k = 0; k < p; k++) AT(z, i, j) += AT(x, i, k) * AT(y, k, j);
    }
}

void three_products(int n, real *a, real *b, real *c, real *d, real *ab, real *cd, real *g) {
  multiply(n, n, n, ROWS(a, n), ROWS(b, n), ROWS(ab, n));
  multiply(n, n, n, ROWS(c, n), ROWS(d, n), ROWS(cd, n));
  multiply(n, n, n, ROWS(ab, n), ROWS(cd, n), ROWS(g, n));
}

int main(void) {
  int n = SIZE(20, 60, 200, 1000);
  real *a = noise(n * n), *b = noise(n * n), *c = noise(n * n), *d = noise(n * n);
  real *ab = noise(n * n), *cd = noise(n * n), *g = noise(n * n);
  TIMED(three_products(n, a, b, c, d, ab, cd, g));
  print("g", g, n * n);
}
