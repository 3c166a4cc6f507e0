/* Jacobi sweeps of a three-point mean, to a second line and back. */
#include <polybench.h>

void relax(int steps, int n, real *u, real *v) {
  const real third = 1.0 / 3;
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) v[i] = third * (u[i - 1] + u[i] + u[i + 1]);
    for (int i = 1; i < n - 1; i++) u[i] = third * (v[i - 1] + v[i] + v[i + 1]);
  }
}

int main(void) {
  int steps = SIZE(20, 40, 100, 500), n = SIZE(30, 120, 400, 2000);
  real *u = noise(n), *v = noise(n);
  TIMED(relax(steps, n, u, v));
  print("u", u, n);
}
