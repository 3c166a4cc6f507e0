/* Times a callsite whose condition is false, against a plain call. */
#include <stdio.h>
#include <time.h>

#pragma hmpp add codelet, cond="n > 1000"
__attribute__((noinline)) void add(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) y[i] += x[i];
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * time.tv_sec + time.tv_nsec;
}

int main(int argc, char **argv) {
  enum { CALLS = 5000000 };
  double x[4] = {1, 2, 3, 4}, y[4] = {0};
  int n = argc > 4 ? 4 : argc;
  (void)argv;
  #pragma hmpp add acquire
  double start = now();
  for (int k = 0; k < CALLS; k++) add(n, x, y);
  double between = now();
  for (int k = 0; k < CALLS; k++) {
    #pragma hmpp add callsite
    add(n, x, y);
  }
  printf("%.0f ns\n", (now() - between - (between - start)) / CALLS);
  return y[0] != 2.0 * CALLS;
}
