/* Solves the Yule-Walker equations T y = -r, where T is the Toeplitz matrix of (1, r). */
#include <polybench.h>

void durbin(int n, const real *r, real *y, real *next) {
  real error = 1;
  for (int k = 0; k < n; k++) {
    real residual = r[k];
    for (int i = 0; i < k; i++) residual += y[i] * r[k - 1 - i];
    real reflection = -residual / error;
    for (int i = 0; i < k; i++) next[i] = y[i] + reflection * y[k - 1 - i];
    for (int i = 0; i < k; i++) y[i] = next[i];
    y[k] = reflection;
    error *= 1 - reflection * reflection;
  }
}

int main(void) {
  int n = SIZE(40, 120, 400, 2000);
  real *r = noise(n), *y = noise(n), *next = noise(n);
  for (int i = 0; i < n; i++) r[i] /= 2 * n;
  TIMED(durbin(n, r, y, next));
  print("y", y, n);
}
