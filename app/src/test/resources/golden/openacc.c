#include <math.h>
#define HEDDLE_AT(p, i) ((__UINTPTR_TYPE__)(p) + (__UINTPTR_TYPE__)(i) * sizeof *(p)) /* heddle */
#define HEDDLE_APART(p, p_from, p_to, q, q_from, q_to) \
    ((__INTPTR_TYPE__)(HEDDLE_AT(q, q_from) - HEDDLE_AT(p, p_to)) >= 0 \
     || (__INTPTR_TYPE__)(HEDDLE_AT(p, p_from) - HEDDLE_AT(q, q_to)) >= 0) /* heddle */

#define N 2048

void multiply(int n, double c[n][n], double a[n][n], double b[n][n]) {
  /* heddle copy 262d0c */
  if (n > 0 && (long long)(sizeof a[0] / sizeof a[0][0]) >= n
      && (long long)(sizeof b[0] / sizeof b[0][0]) >= n
      && (long long)(sizeof c[0] / sizeof c[0][0]) >= n && 1.0 * n * n < 2000000000
      && ((7.0 * n - 16.0) * n - 250.0) * n >= 8100000 && HEDDLE_APART(a, 0, n, b, 0, n)
      && HEDDLE_APART(a, 0, n, c, 0, n) && HEDDLE_APART(b, 0, n, c, 0, n)) {
    #pragma acc data copyin(a[0:n], b[0:n]) copyout(c[0:n])
    {
    #pragma acc update device(c[0:n]) if ((long long)(sizeof c[0] / sizeof c[0][0]) > n)
    #pragma acc parallel loop gang vector vector_length(256) collapse(2) \
        present(a[0:n], b[0:n], c[0:n])
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
      }
    }
  } else /* heddle end */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

void scale(int rows, int cols, int ld, double *out, const double *in, double k) {
  /* heddle copy ab5c27 */
  if (rows > 0 && cols > 0 && ld >= cols && 1.0 * rows * cols < 2000000000
      && (25.0 * rows - 24.0) * cols - 24.0 * ld * rows >= 4200000
      && HEDDLE_APART(in, 0, (rows - 1LL) * ld + cols, out, 0, (rows - 1LL) * ld + cols)) {
    #pragma acc data copyin(in[0:(rows - 1LL) * ld + cols]) copyout(out[0:(rows - 1LL) * ld + cols])
    {
    #pragma acc update device(out[0:(rows - 1LL) * ld + cols]) if (cols != ld)
    #pragma acc parallel loop gang vector vector_length(256) collapse(2) \
        present(in[0:(rows - 1LL) * ld + cols], out[0:(rows - 1LL) * ld + cols])
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < cols; j++)
        out[i * ld + j] = k * exp(in[i * ld + j]);
    }
  } else /* heddle end */
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[i * ld + j] = k * exp(in[i * ld + j]);
}

double energy(const double x[N]) {
  int i, j;
  double e = 0;
  /* heddle copy 5ca77a */
  if (N > 1 && (13.0 * N - 1016.0) * N >= 8400000) {
    #pragma acc parallel loop private(j) reduction(+ : e) copyin(x[0:N])
    for (i = 0; i < N; i++)
      for (j = 0; j < i; j++) e += 1 / fabs(x[i] - x[j]);
  } else /* heddle end */
  for (i = 0; i < N; i++)
    for (j = 0; j < i; j++) e += 1 / fabs(x[i] - x[j]); /* each pair once */
  return e;
}

void diffuse(int steps, int n, double *u, double *v) {
  /* heddle copy 3469e3 */
  if (steps > 0 && n > 2 && (7.0 * steps - 64.0) * n - 812500.0 * steps >= 8000000
      && HEDDLE_APART(u, 0, n, v, 0, n)) {
    char heddle_anchor = 0; /* on the device, it makes launches cheaper */
    (void)heddle_anchor;
    #pragma acc data create(heddle_anchor)
    #pragma acc data copy(u[0:n], v[0:n])
    for (int t = 0; t < steps; t++) {
      #pragma acc parallel loop present(u[0:n], v[0:n])
      for (int i = 1; i < n - 1; i++) v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
      #pragma acc parallel loop present(u[0:n], v[0:n])
      for (int i = 1; i < n - 1; i++) u[i] = (v[i - 1] + v[i] + v[i + 1]) / 3;
    }
  } else /* heddle end */
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    for (int i = 1; i < n - 1; i++) u[i] = (v[i - 1] + v[i] + v[i + 1]) / 3;
  }
}

void clear(double point[3]) {
  for (int i = 0; i < 3; i++) point[i] = 0;
}
