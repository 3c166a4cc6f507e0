/* Overwrites the lower triangle of A with L, where A = L L', a row at a time. */
#include <polybench.h>

void cholesky(int n, MATRIX(a, n, n)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      real rest = AT(a, i, j);
      for (int k = 0; k < j; k++) rest -= AT(a, i, k) * AT(a, j, k);
      AT(a, i, j) = j < i ? rest / AT(a, j, j) : sqrt(rest);
    }
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *a = dominant(n);
  TIMED(cholesky(n, ROWS(a, n)));
  print("a", a, n * n);
}
