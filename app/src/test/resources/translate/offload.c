#include "show.h"

#define N 32

#pragma omp declare target
static double table[4] = {1, 2, 3, 4};
static double looked_up(int i) { return table[i & 3]; }
#pragma omp end declare target

static void scale(int n, double *a, double k) {
  #pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++) a[i] = a[i] * k + looked_up(i);
}

static double rows(int n, const double *m, double *out) {
  double most = 0;
  #pragma omp target map(to: m[0:n * n]) map(tofrom: most)
  #pragma omp teams num_teams(4) reduction(max: most)
  #pragma omp distribute
  for (int i = 0; i < n; i++) {
    double s = 0;
    #pragma omp parallel for reduction(+ : s)
    for (int j = 0; j < n; j++) s += m[i * n + j];
    out[i] += s;
    most = s > most ? s : most;
  }
  return most;
}

static void one_team(int n, double *a) {
  #pragma omp target
  {
    double first = a[0];
    #pragma omp parallel for
    for (int i = 1; i < n; i++) a[i] -= first;
    a[0] = a[n - 1];
  }
}

static void forward_dependence(int n, double *a, const double *b) {
  #pragma omp target teams distribute
  for (int i = 0; i < 2; i++) {
    #pragma omp simd safelen(2)
    for (int j = 0; j < n / 2 - 2; j++) a[i * (n / 2) + j + 2] = b[i * (n / 2) + j] + 1;
  }
}

int main(void) {
  double *a = fresh(N), *m = fresh(N * N);
  #pragma omp target enter data map(to: a[0:N])
  scale(N, a, 2);
  #pragma omp target update from(a[0:N])
  show("scale", N, a);
  printf("rows %.3f\n", rows(N, m, a));
  one_team(N, a);
  forward_dependence(N, a, a);
  #pragma omp target exit data map(from: a[0:N])
  show("all", N, a);
  return 0;
}
