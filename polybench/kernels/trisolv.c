/* Solves L x = b by forward substitution. */
#include <polybench.h>

void substitute(int n, MATRIX(l, n, n), const real *b, real *x) {
  for (int i = 0; i < n; i++) {
    real known = 0;
    for (int k = 0; k < i; k++) known += AT(l, i, k) * x[k];
    x[i] = (b[i] - known) / AT(l, i, i);
  }
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *l = dominant(n), *b = noise(n), *x = noise(n);
  TIMED(substitute(n, ROWS(l, n), b, x));
  print("x", x, n);
}
