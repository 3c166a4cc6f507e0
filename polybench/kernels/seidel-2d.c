/* Gauss-Seidel sweeps of a nine-point mean, in place. */
#include <polybench.h>

void relax(int steps, int n, MATRIX(u, n, n)) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        real above = AT(u, i - 1, j - 1) + AT(u, i - 1, j) + AT(u, i - 1, j + 1);
        real level = AT(u, i, j - 1) + AT(u, i, j) + AT(u, i, j + 1);
        real below = AT(u, i + 1, j - 1) + AT(u, i + 1, j) + AT(u, i + 1, j + 1);
        AT(u, i, j) = (above + level + below) / 9;
      }
}

int main(void) {
  int steps = SIZE(20, 40, 100, 200), n = SIZE(40, 120, 400, 2000);
  real *u = noise(n * n);
  TIMED(relax(steps, n, ROWS(u, n)));
  print("u", u, n * n);
}
