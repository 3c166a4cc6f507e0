/* Multiplies each fibre of a tensor by a square matrix, in place. */
#include <polybench.h>

void transform(int m, int n, int p, CUBE(a, m, n, p), MATRIX(basis, p, p), real *fibre) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      for (int k = 0; k < p; k++) {
        real sum = 0;
        for (int l = 0; l < p; l++) sum += AT3(a, i, j, l) * AT(basis, l, k);
        fibre[k] = sum;
      }
      for (int k = 0; k < p; k++) AT3(a, i, j, k) = fibre[k];
    }
}

int main(void) {
  int m = SIZE(10, 25, 50, 150), n = m - m / 10, p = m + m / 10;
  real *a = noise(m * n * p), *basis = noise(p * p), *fibre = noise(p);
  TIMED(transform(m, n, p, PLANES(a, n, p), ROWS(basis, p), fibre));
  print("a", a, m * n * p);
}
