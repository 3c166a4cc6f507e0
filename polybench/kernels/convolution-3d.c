/* Applies a 3 x 3 x 3 mask to the interior of a volume. */
#include <polybench.h>

void convolve(int n, CUBE(mask, 3, 3, 3), CUBE(in, n, n, n), CUBE(out, n, n, n)) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++) {
        real sum = 0;
        for (int p = 0; p < 3; p++)
          for (int q = 0; q < 3; q++)
            for (int r = 0; r < 3; r++)
              sum += AT3(mask, p, q, r) * AT3(in, i + p - 1, j + q - 1, k + r - 1);
        AT3(out, i, j, k) = sum;
      }
}

int main(void) {
  int n = SIZE(16, 32, 96, 256);
  real *mask = noise(27), *in = noise(n * n * n), *out = noise(n * n * n);
  TIMED(convolve(n, PLANES(mask, 3, 3), PLANES(in, n, n), PLANES(out, n, n)));
  print("out", out, n * n * n);
}
