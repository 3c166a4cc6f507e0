/* Yee's scheme for a transverse electric wave, driven along one edge. */
#include <polybench.h>

void fdtd(int steps, int m, int n, real courant, const real *source, MATRIX(ex, m, n),
          MATRIX(ey, m, n), MATRIX(hz, m, n)) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < m; i++)
      for (int j = 1; j < n; j++) AT(ex, i, j) += courant * (AT(hz, i, j) - AT(hz, i, j - 1));
    for (int i = 1; i < m; i++)
      for (int j = 0; j < n; j++) AT(ey, i, j) -= courant * (AT(hz, i, j) - AT(hz, i - 1, j));
    for (int j = 0; j < n; j++) AT(ey, 0, j) = source[t];
    for (int i = 0; i < m - 1; i++)
      for (int j = 0; j < n - 1; j++) {
        real curl = AT(ey, i + 1, j) - AT(ey, i, j) - (AT(ex, i, j + 1) - AT(ex, i, j));
        AT(hz, i, j) -= courant * curl;
      }
  }
}

int main(void) {
  int steps = SIZE(20, 40, 100, 500), m = SIZE(20, 60, 200, 1000), n = m + m / 5;
  real *source = noise(steps), *ex = noise(m * n), *ey = noise(m * n), *hz = noise(m * n);
  TIMED(fdtd(steps, m, n, 0.5, source, ROWS(ex, n), ROWS(ey, n), ROWS(hz, n)));
  print("ex", ex, m * n);
  print("ey", ey, m * n);
  print("hz", hz, m * n);
}
