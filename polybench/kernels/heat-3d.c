/* Explicit steps of the heat equation in a cube, to a second grid and back. */
#include <polybench.h>

void diffuse(int steps, int n, real r, CUBE(u, n, n, n), CUBE(v, n, n, n)) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          AT3(v, i, j, k) = (1 - 6 * r) * AT3(u, i, j, k)
              + r * (AT3(u, i - 1, j, k) + AT3(u, i + 1, j, k) + AT3(u, i, j - 1, k)
                     + AT3(u, i, j + 1, k) + AT3(u, i, j, k - 1) + AT3(u, i, j, k + 1));
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          AT3(u, i, j, k) = (1 - 6 * r) * AT3(v, i, j, k)
              + r * (AT3(v, i - 1, j, k) + AT3(v, i + 1, j, k) + AT3(v, i, j - 1, k)
                     + AT3(v, i, j + 1, k) + AT3(v, i, j, k - 1) + AT3(v, i, j, k + 1));
  }
}

int main(void) {
  int steps = SIZE(20, 40, 100, 500), n = SIZE(10, 20, 40, 120);
  real *u = noise(n * n * n), *v = noise(n * n * n);
  TIMED(diffuse(steps, n, 0.1, PLANES(u, n, n), PLANES(v, n, n)));
  print("u", u, n * n * n);
}
