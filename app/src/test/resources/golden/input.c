#include <math.h>

#define N 2048

void multiply(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

void scale(int rows, int cols, int ld, double *out, const double *in, double k) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[i * ld + j] = k * exp(in[i * ld + j]);
}

double energy(const double x[N]) {
  int i, j;
  double e = 0;
  for (i = 0; i < N; i++)
    for (j = 0; j < i; j++) e += 1 / fabs(x[i] - x[j]); /* each pair once */
  return e;
}

void diffuse(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    for (int i = 1; i < n - 1; i++) u[i] = (v[i - 1] + v[i] + v[i + 1]) / 3;
  }
}

void clear(double point[3]) {
  for (int i = 0; i < 3; i++) point[i] = 0;
}
