#include "show.h"
#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_thread_num() 0
#endif

#define N 48
#define TEXT(x) #x
#define OMP(x) _Pragma(TEXT(omp x))
#define EACH(i, n) OMP(parallel for) for (int i = 0; i < (n); i++)
static double grid[N][N], bins[8], mixed[N];

static void sweeps(int n, double *u, double *v) {
  int i;
  #pragma omp parallel private(i)
  for (int t = 0; t < 3; t++) {
    #pragma omp for schedule(static) \
        nowait /* the barrier follows */
    for (i = 1; i < n - 1; i++) v[i] = u[i - 1] + u[i + 1];
    #pragma omp barrier
    OMP(for) for (i = 1; i < n - 1; i++) u[i] = v[i] / 2;
  }
}

static double partial_sums(int n, const double *a) {
  double total = 0;
  #pragma omp parallel
  {
    double own = 0;
    #pragma omp for
    for (int i = 0; i < n; i++) own += a[i];
    #pragma omp critical
    total += own;
  }
  return total;
}

static void on_the_users_word(void) {
  #pragma omp parallel for collapse(2)
  for (unsigned i = 0; i < N; i++)
    for (unsigned j = 0; j < N; j++) grid[(i * 5u + j * j) % N][(j ^ 1u) % N] = i + j;
}

static void histogram(int n, const double *a) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp atomic
    bins[(int)a[i] & 7] += 1;
  }
}

static void scratch_of_each_thread(void) {
  #pragma omp parallel
  {
    double *own = (double *)malloc(4 * sizeof *own);
    #pragma omp for
    for (int i = 0; i < N; i++) {
      own[i & 3] = i;
      mixed[i] = own[i & 3];
    }
    free(own);
  }
}

static int last_value(int n, double *a) {
  int last = -1;
  #pragma omp parallel for lastprivate(last) if (n > 4)
  for (int i = 0; i < n; i++) a[i] = last = 2 * i;
  return last;
}

static void asks_for_its_thread(int n, double *a) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] += omp_get_thread_num() >= 0;
}

static void tasks(double *a) {
  #pragma omp parallel
  #pragma omp single
  {
    #pragma omp task
    a[0] += 1;
  }
}

static void hidden_in_a_macro(int n, double *a) { EACH(i, n) a[i] += 1; }

static void orphan(int n, double *a) {
  #pragma omp for
  for (int i = 0; i < n; i++) a[i] += i;
}

static void shares_in_a_callee(int n, double *a) {
  #pragma omp parallel
  orphan(n, a);
}

int main(void) {
  double *a = fresh(N), *b = fresh(N);
  sweeps(N, a, b), show("sweeps", N, a);
  printf("partial_sums %.3f\n", partial_sums(N, a));
  on_the_users_word(), show("on_the_users_word", N, grid[3]);
  histogram(N, a), show("histogram", 8, bins);
  scratch_of_each_thread(), show("scratch_of_each_thread", N, mixed);
  printf("last_value %d %d\n", last_value(N, a), last_value(1, b));
  asks_for_its_thread(N, a), tasks(a), hidden_in_a_macro(N, a), shares_in_a_callee(N, a);
  show("left", N, a);
  return 0;
}
