#include "show.h"

#define N 32
struct field { int n; double *values; };

#pragma acc routine seq
static double twice(double x) { return 2 * x; }

static void no_clauses(int n, const double *a, double *b) {
  #pragma acc parallel loop
  for (int i = 0; i < n; i++) b[i] = a[i] + 1;
}

static double levels(int n, double (*m)[N], const int *order, double *out) {
  int i, j;
  double total = 0, s;
  #pragma acc data copyin(m[0:n][0:N], order[:n]) copyout(out[0:n])
  {
    #pragma acc parallel loop gang num_gangs(4) vector_length(32) private(s) async(1)
    for (i = 0; i < n; i++) {
      s = 0;
      #pragma acc loop vector reduction(+ : s)
      for (j = 0; j < N; j++) s += twice(m[order[i]][j]);
      out[order[i]] = s;
    }
    #pragma acc wait
    #pragma acc parallel loop reduction(+ : total) present(out)
    for (i = 0; i < n; i++) total += out[i];
  }
  return total;
}

static void kernels(int n, double *a, double *b) {
  #pragma acc kernels copy(a[0:n], b[0:n])
  for (int t = 0; t < 2; t++) {
    #pragma acc loop independent
    for (int i = 1; i < n; i++) b[i] = a[i - 1] + t;
    b[0] = a[n - 1];
    #pragma acc loop
    for (int i = 0; i < n; i++) a[i] += b[i];
  }
}

static void guarded(int n, const double *a, double *b) {
  int apart = a + n <= b || b + n <= a;
  #pragma acc parallel loop pcopyin(a[0:n]) pcopy(b[0:n]) if (apart)
  for (int i = 0; i < n; i++) b[i] += a[i];
}

static void middle(int n, double *a, double scale) {
  #pragma acc data copy(a[4:n - 8]) copyin(scale)
  {
    #pragma acc parallel loop tile(4)
    for (int i = 4; i < n - 4; i++) a[i] *= scale;
    #pragma acc update self(a[4:1])
    a[4] += 1;
    #pragma acc update device(a[4:1])
    #pragma acc serial
    a[5] += a[4];
  }
}

static void counts(int n, const double *a, double *bins) {
  #pragma acc parallel loop copyin(a[0:n]) copy(bins[0:4])
  for (int i = 0; i < n; i++) {
    #pragma acc atomic update
    bins[(int)a[i] & 3] += 1;
  }
}

static void members(struct field *f) {
  #pragma acc parallel loop copyin(f[0:1]) copy(f->values[0:f->n])
  for (int i = 0; i < f->n; i++) f->values[i] += i;
}

static double shared[N];

static void under_data_or_not(void) {
  #pragma acc parallel num_gangs(1)
  {
    shared[0] += 1;
    #pragma acc loop vector
    for (unsigned i = 1; i < N; i++) shared[(i * 5u) % N] += shared[0];
  }
}

static void both_ways(void) {
  under_data_or_not();
  #pragma acc data copy(shared)
  under_data_or_not();
}

static void atomic_in_kernels(int n, const double *a, double *bins) {
  #pragma acc kernels copyin(a[0:n]) copy(bins[0:4])
  for (int i = 0; i < n; i++) {
    #pragma acc atomic
    bins[i & 3] += a[i];
  }
}

static double array_reduction(int n, const double *a) {
  double bins[4] = {1, 2, 3, 4};
  #pragma acc parallel loop copyin(a[0:n]) reduction(+ : bins)
  for (int i = 0; i < n; i++) bins[i & 3] += a[i];
  return bins[1];
}

int main(void) {
  int order[N];
  for (int i = 0; i < N; i++) order[i] = i * 5 % N;
  double *a = fresh(N), *b = fresh(N), *m = fresh(N * N), *bins = fresh(4);
  no_clauses(N, a, b), show("no_clauses", N, b);
  printf("levels %.3f\n", levels(N, (double (*)[N])m, order, b)), show("levels", N, b);
  kernels(N, a, b), show("kernels", N, a);
  guarded(N, a, b), guarded(N - 1, b, b + 1), show("guarded", N, b);
  middle(N, a, 3), show("middle", N, a);
  counts(N, a, bins), show("counts", 4, bins);
  both_ways(), show("both_ways", N, shared);
  atomic_in_kernels(N, a, bins), show("atomic_in_kernels", 4, bins);
  printf("array_reduction %.3f\n", array_reduction(N, a));
  struct field f = {N, a};
  members(&f), show("members", N, a);
  return 0;
}
