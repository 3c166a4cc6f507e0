#include <math.h>
#define HEDDLE_AT(p, i) ((__UINTPTR_TYPE__)(p) + (__UINTPTR_TYPE__)(i) * sizeof *(p)) /* heddle */
#define HEDDLE_APART(p, p_from, p_to, q, q_from, q_to) \
    ((__INTPTR_TYPE__)(HEDDLE_AT(q, q_from) - HEDDLE_AT(p, p_to)) >= 0 \
     || (__INTPTR_TYPE__)(HEDDLE_AT(p, p_from) - HEDDLE_AT(q, q_to)) >= 0) /* heddle */
#define HEDDLE_SAME(p, q) ((__UINTPTR_TYPE__)(p) == (__UINTPTR_TYPE__)(q)) /* heddle */

#define N 2048

void multiply(int n, double c[n][n], double a[n][n], double b[n][n]) {
  /* heddle copy 2a5bb1 */
  if (n > 0 && (long long)(sizeof a[0] / sizeof a[0][0]) >= n
      && (long long)(sizeof b[0] / sizeof b[0][0]) >= n
      && (long long)(sizeof c[0] / sizeof c[0][0]) >= n && 1.0 * n * n < 2000000000
      && ((7.0 * n - 32.0) * n - 500.0) * n >= 10000000 && HEDDLE_APART(a, 0, n, b, 0, n)
      && HEDDLE_APART(a, 0, n, c, 0, n) && HEDDLE_APART(b, 0, n, c, 0, n)) {
    #pragma omp target data map(to: a[0:n], b[0:n]) map(from: c[0:n])
    {
    #pragma omp target update to(c[0:n]) if ((long long)(sizeof c[0] / sizeof c[0][0]) > n)
    #pragma omp target teams distribute parallel for thread_limit(256) collapse(2) \
        map(alloc: a[0:n], b[0:n], c[0:n])
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
      }
    }
  } else /* heddle end */
  /* heddle copy ba51bd */
  if (n > 0 && (long long)(sizeof a[0] / sizeof a[0][0]) >= n
      && (long long)(sizeof b[0] / sizeof b[0][0]) >= n
      && (long long)(sizeof c[0] / sizeof c[0][0]) >= n && 1.0 * n * n * n >= 67000
      && HEDDLE_APART(a, 0, n, c, 0, n) && HEDDLE_APART(b, 0, n, c, 0, n)) {
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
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
  /* heddle copy fd0756 */
  if (rows > 0 && cols > 0 && ld >= cols && 1.0 * rows * cols < 2000000000
      && (25.0 * rows - 48.0) * cols - 48.0 * ld * rows >= 8300000
      && HEDDLE_APART(in, 0, (rows - 1LL) * ld + cols, out, 0, (rows - 1LL) * ld + cols)) {
    #pragma omp target data map(to: in[0:(rows - 1LL) * ld + cols]) \
        map(from: out[0:(rows - 1LL) * ld + cols])
    {
    #pragma omp target update to(out[0:(rows - 1LL) * ld + cols]) if (cols != ld)
    #pragma omp target teams distribute parallel for thread_limit(256) collapse(2) \
        map(alloc: in[0:(rows - 1LL) * ld + cols], out[0:(rows - 1LL) * ld + cols])
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < cols; j++)
        out[i * ld + j] = k * exp(in[i * ld + j]);
    }
  } else /* heddle end */
  /* heddle copy bcdf4a */
  if (rows > 0 && cols > 0 && ld >= cols && 1.0 * cols * rows >= 16000
      && (HEDDLE_SAME(in, out) || HEDDLE_APART(in, 0, (rows - 1LL) * ld + cols, out, 0, (rows - 1LL) * ld + cols))) {
    #pragma omp parallel for
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < cols; j++)
        out[i * ld + j] = k * exp(in[i * ld + j]);
  } else /* heddle end */
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[i * ld + j] = k * exp(in[i * ld + j]);
}

double energy(const double x[N]) {
  int i, j;
  double e = 0;
  /* heddle copy 009c91 */
  if (N > 1 && (13.0 * N - 2032.0) * N >= 17000000) {
    #pragma omp target teams distribute parallel for thread_limit(256) private(j) reduction(+ : e) \
        map(to: x[0:N])
    for (i = 0; i < N; i++)
      for (j = 0; j < i; j++) e += 1 / fabs(x[i] - x[j]);
  } else /* heddle end */
  /* heddle copy 525508 */
  if (1.0 * N * N >= 62000) {
    #pragma omp parallel for private(j) reduction(+ : e) schedule(static, 8)
    for (i = 0; i < N; i++)
      for (j = 0; j < i; j++) e += 1 / fabs(x[i] - x[j]);
  } else /* heddle end */
  for (i = 0; i < N; i++)
    for (j = 0; j < i; j++) e += 1 / fabs(x[i] - x[j]); /* each pair once */
  return e;
}

void diffuse(int steps, int n, double *u, double *v) {
  /* heddle copy b3350e */
  if (steps > 0 && n > 2 && (7.0 * steps - 128.0) * n - 1250000.0 * steps >= 16000000
      && HEDDLE_APART(u, 0, n, v, 0, n)) {
    #pragma omp target data map(tofrom: u[0:n], v[0:n])
    for (int t = 0; t < steps; t++) {
      #pragma omp target teams distribute parallel for thread_limit(256) map(alloc: u[0:n], v[0:n])
      for (int i = 1; i < n - 1; i++) v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
      #pragma omp target teams distribute parallel for thread_limit(256) map(alloc: u[0:n], v[0:n])
      for (int i = 1; i < n - 1; i++) u[i] = (v[i - 1] + v[i] + v[i + 1]) / 3;
    }
  } else /* heddle end */
  for (int t = 0; t < steps; t++) {
    /* heddle copy 2a99f0 */
    if (n > 2 && n >= 230000 && HEDDLE_APART(u, 0, n, v, 1, n - 1)) {
        #pragma omp parallel for
        for (int i = 1; i < n - 1; i++) v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    } else /* heddle end */
    for (int i = 1; i < n - 1; i++) v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    /* heddle copy bc94e2 */
    if (n > 2 && n >= 230000 && HEDDLE_APART(v, 0, n, u, 1, n - 1)) {
        #pragma omp parallel for
        for (int i = 1; i < n - 1; i++) u[i] = (v[i - 1] + v[i] + v[i + 1]) / 3;
    } else /* heddle end */
    for (int i = 1; i < n - 1; i++) u[i] = (v[i - 1] + v[i] + v[i + 1]) / 3;
  }
}

void clear(double point[3]) {
  for (int i = 0; i < 3; i++) point[i] = 0;
}
