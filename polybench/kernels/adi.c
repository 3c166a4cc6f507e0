/* Peaceman-Rachford steps of the heat equation: implicit along columns, then along rows. */
#include <polybench.h>

void adi(int steps, int n, real r, MATRIX(u, n, n), MATRIX(half, n, n), MATRIX(upper, n, n),
         MATRIX(right, n, n)) {
  for (int t = 0; t < steps; t++) {
    for (int j = 1; j < n - 1; j++) {
      AT(upper, j, 0) = 0;
      AT(right, j, 0) = AT(half, 0, j);
      for (int i = 1; i < n - 1; i++) {
        real known = (1 - 2 * r) * AT(u, i, j) + r * (AT(u, i, j - 1) + AT(u, i, j + 1));
        real pivot = 1 + 2 * r - r * AT(upper, j, i - 1);
        AT(upper, j, i) = r / pivot;
        AT(right, j, i) = (known + r * AT(right, j, i - 1)) / pivot;
      }
      for (int i = n - 2; i > 0; i--)
        AT(half, i, j) = AT(right, j, i) + AT(upper, j, i) * AT(half, i + 1, j);
    }
    for (int i = 1; i < n - 1; i++) {
      AT(upper, i, 0) = 0;
      AT(right, i, 0) = AT(u, i, 0);
      for (int j = 1; j < n - 1; j++) {
        real known = (1 - 2 * r) * AT(half, i, j) + r * (AT(half, i - 1, j) + AT(half, i + 1, j));
        real pivot = 1 + 2 * r - r * AT(upper, i, j - 1);
        AT(upper, i, j) = r / pivot;
        AT(right, i, j) = (known + r * AT(right, i, j - 1)) / pivot;
      }
      for (int j = n - 2; j > 0; j--)
        AT(u, i, j) = AT(right, i, j) + AT(upper, i, j) * AT(u, i, j + 1);
    }
  }
}

int main(void) {
  int steps = SIZE(20, 40, 100, 500), n = SIZE(20, 60, 200, 1000);
  real *u = noise(n * n), *half = noise(n * n), *upper = noise(n * n), *right = noise(n * n);
  TIMED(adi(steps, n, 0.4, ROWS(u, n), ROWS(half, n), ROWS(upper, n), ROWS(right, n)));
  print("u", u, n * n);
}
