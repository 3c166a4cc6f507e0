/* Overwrites A with U and the unit triangle L, where A = L U, by Gaussian elimination. */
#include <polybench.h>

void lu(int n, MATRIX(a, n, n)) {
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) {
      AT(a, i, k) /= AT(a, k, k);
      for (int j = k + 1; j < n; j++) AT(a, i, j) -= AT(a, i, k) * AT(a, k, j);
    }
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *a = dominant(n);
  TIMED(lu(n, ROWS(a, n)));
  print("a", a, n * n);
}
