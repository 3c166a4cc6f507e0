#include "show.h"

#define WIDTH 64
#define SIDE 8
struct pair { double low, high; };
static const double weight[3] = {1, 2, 4};

static double weighed(double x, int k) { return x * weight[k % 3]; }

static void two_levels(int rows, const int *start, const int *to, const double *x, double *y) {
  int first, k;
  double sum, row[WIDTH];
  #pragma api data copyin(start[0:rows], to[0:start[rows] - 1], x[0:rows - 1]) copyout(y[0:rows - 1]) {
    #pragma api compute{
      #pragma api parallel(3) private(first, row) cache(row) // one row each
      for (int i = 0; i < rows; i++) {
        first = start[i];
        #pragma api vector(WIDTH)
        for (k = 0; k < WIDTH; k++) row[k] = weighed(x[i], k);
        sum = 0;
        #pragma api vector(WIDTH)
        for (k = first; k < start[i + 1]; k++) {
          #pragma api sequential
          for (int twice = 0; twice < 2; twice++) sum += x[to[k]] * row[WIDTH - 1 - k % WIDTH];
        }
        y[i] = sum;
      }
    }
  }
}

static void unmarked(int n, const double *a, double *b) {
  #pragma api compute
  {
    for (int i = 0; i < n; i++) b[i] = 2 * a[i];
    #pragma api sequential
    for (int i = 0; i < n; i++) b[i] += 1;
    for (int i = 1; i < n; i++) b[i] += b[i - 1];
  }
}

static void bare_names(int n, const double *a, double *b) {
  #pragma api data copyin(a) copy(b)
  #pragma api parallel(8) vector(32)
  for (int i = 1; i < n - 1; i++) b[i] += a[i - 1] + a[i + 1];
}

static void one_too_long(int n, const double *a, double *b) {
  #pragma api compute copyin(a[0:n]) copyout(b[0:n])
  #pragma api parallel
  for (int i = 0; i < n; i++) b[i] += a[i];
}

static void one_too_long_in_every_build(double *a, double *b) {
  #pragma api parallel copy(a[0:WIDTH / 8], b[0:SIDE])
  for (int i = 0; i < SIDE; i++) b[i] += a[i];
}

static void too_short(int n, double *b) {
  #pragma api parallel copy(b[0:n - 2])
  for (int i = 0; i < n; i++) b[i] *= 3;
}

static void refuted(int n, double *a, double *scratch) {
  #pragma api data copy(a[0:n - 1]) local(scratch[0:n - 1])
  {
    #pragma api parallel
    for (int i = 0; i < n; i++) scratch[i] = a[i];
    #pragma api parallel
    for (int i = 1; i < n; i++) a[i] = a[i - 1] + scratch[i];
  }
}

static void together(int n, double *a, double *b) {
  #pragma api init device(0)
  #pragma api data copy(a[0:n - 1], b[0:n - 1]) device(0)
  {
    #pragma api parallel id(1) proc(0:1)
    for (int i = 0; i < n; i++) a[i] += 1;
    #pragma api parallel id(2) concurrent(1) proc(2:3)
    for (int i = 0; i < n; i++) b[i] += 2;
    #pragma api parallel concurrent(2)
    for (int i = 0; i < n; i++) a[i] += b[n - 1 - i];
  }
}

static void step(int n, const double *from, double *to) {
  #pragma api parallel vector
  for (int i = 1; i < n - 1; i++) to[i] = (from[i - 1] + from[i + 1]) / 2;
}

static void across_calls(int n, double *u, double *v) {
  #pragma api data copy(u[0:n - 1], v[0:n - 1])
  for (int t = 0; t < 3; t++) {
    step(n, u, v);
    #pragma api update host(v)
    v[2] += t;
    #pragma api update device(v[2:2])
    step(n, v, u);
  }
}

static double structs(int n, struct pair *p) {
  struct pair shift = {1, 2};
  double most = 0;
  int seen = 0;
  #pragma api compute copy(p[0:n - 1])
  {
    p[0].low = 5;
    #pragma api parallel shared(seen)
    for (int i = 0; i < n; i++) {
      p[i].high = p[i].low + shift.high * i;
      if (p[i].high > most) most = p[i].high;
      if (i == 3) seen = 1;
    }
    p[1].high += most;
  }
  return most + seen + p[1].high;
}

static double last_values(int n, const double *a) {
  double last = 0, positive = 0;
  #pragma api parallel copyin(a[0:n - 1])
  for (int i = 0; i < n; i++)
    if (i == n - 1) last = a[i];
  #pragma api parallel copyin(a[0:n - 1])
  for (int i = 0; i < n; i++)
    if (a[i] > 0) positive = a[i] + i;
  return last + positive;
}

static int current;
static double of_current(void) { return current; }

static void callee_reads_the_counter(int n, double *a) {
  #pragma api parallel copy(a[0:n - 1])
  for (current = 0; current < n; current++) a[current] += of_current();
}

int main(void) {
  enum { N = 40 };
  int start[N + 1], to[2 * N];
  struct pair p[N] = {{0, 0}};
  for (int i = 0; i <= N; i++) start[i] = 2 * i;
  for (int i = 0; i < 2 * N; i++) to[i] = i * 3 % N;
  double *a = fresh(N), *b = fresh(N), *c = fresh(N);
  two_levels(N, start, to, a, b), show("two_levels", N, b);
  unmarked(N, a, b), show("unmarked", N, b);
  unmarked(N - 1, b, b + 1), show("unmarked, overlapping", N, b);
  b = fresh(N);
  bare_names(N, a, b), show("bare_names", N, b);
  one_too_long(N, a, b), show("one_too_long", N, b);
  one_too_long_in_every_build(a, b + N - SIDE);
  too_short(N, b), show("too_short", N, b);
  refuted(N, b, c), show("refuted", N, b);
  together(N, a, b), show("together", N, a);
  across_calls(N, a, b), show("across_calls", N, a);
  callee_reads_the_counter(N, a), show("callee_reads_the_counter", N, a);
  printf("last_values %.3f\n", last_values(N, a));
  printf("structs %.3f\n", structs(N, p));
  return 0;
}
