/* Solves A x = b by Doolittle's factorization and two substitutions. */
#include <polybench.h>

void solve(int n, MATRIX(a, n, n), const real *b, real *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int known = j < i ? j : i;
      real rest = AT(a, i, j);
      for (int k = 0; k < known; k++) rest -= AT(a, i, k) * AT(a, k, j);
      AT(a, i, j) = j < i ? rest / AT(a, j, j) : rest;
    }
  for (int i = 0; i < n; i++) {
    real rest = b[i];
    for (int k = 0; k < i; k++) rest -= AT(a, i, k) * x[k];
    x[i] = rest;
  }
  for (int i = n - 1; i >= 0; i--) {
    real rest = x[i];
    for (int k = i + 1; k < n; k++) rest -= AT(a, i, k) * x[k];
    x[i] = rest / AT(a, i, i);
  }
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *a = dominant(n), *b = noise(n), *x = noise(n);
  TIMED(solve(n, ROWS(a, n), b, x));
  print("x", x, n);
}
