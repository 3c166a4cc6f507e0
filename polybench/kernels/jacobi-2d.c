/* Jacobi sweeps of a five-point mean, to a second grid and back. */
#include <polybench.h>

void relax(int steps, int n, MATRIX(u, n, n), MATRIX(v, n, n)) {
  const real fifth = 0.2;
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        AT(v, i, j) = fifth * (AT(u, i - 1, j) + AT(u, i, j - 1) + AT(u, i, j) + AT(u, i, j + 1)
                               + AT(u, i + 1, j));
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        AT(u, i, j) = fifth * (AT(v, i - 1, j) + AT(v, i, j - 1) + AT(v, i, j) + AT(v, i, j + 1)
                               + AT(v, i + 1, j));
  }
}

int main(void) {
  int steps = SIZE(20, 40, 100, 500), n = SIZE(30, 90, 250, 1300);
  real *u = noise(n * n), *v = noise(n * n);
  TIMED(relax(steps, n, ROWS(u, n), ROWS(v, n)));
  print("u", u, n * n);
}
