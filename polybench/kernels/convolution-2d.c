/* Applies a 3 x 3 mask to the interior of an image. */
#include <polybench.h>

void convolve(int m, int n, MATRIX(mask, 3, 3), MATRIX(in, m, n), MATRIX(out, m, n)) {
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      real sum = 0;
      for (int p = 0; p < 3; p++)
        for (int q = 0; q < 3; q++) sum += AT(mask, p, q) * AT(in, i + p - 1, j + q - 1);
      AT(out, i, j) = sum;
    }
}

int main(void) {
  int m = SIZE(64, 256, 1024, 4096), n = m - m / 8;
  real *mask = noise(9), *in = noise(m * n), *out = noise(m * n);
  TIMED(convolve(m, n, ROWS(mask, 3), ROWS(in, n), ROWS(out, n)));
  print("out", out, m * n);
}
