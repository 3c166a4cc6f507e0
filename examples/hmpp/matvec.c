/* Multiplies many vectors by a matrix that stays on the device, and that changes now and then.
   The argument is the number of steps between two changes. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef N
#define N 8192
#endif
#define STEPS 256

#pragma hmpp mv codelet, target=CUDA, args[y].io=out
void matvec(int n, const float *a, const float *x, float *y) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[(long)i * n + j] * x[j];
    y[i] = sum;
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e3 * time.tv_sec + 1e-6 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int period = argc > 1 ? atoi(argv[1]) : 10;
  float *a = malloc(sizeof(float) * N * N);
  float *x = malloc(sizeof(float) * STEPS * N), *y = malloc(sizeof(float) * STEPS * N);
  if (period < 1 || !a || !x || !y) return 2;
  /* Small integers, so that every order of a sum gives the same bits. */
  for (long i = 0; i < (long)N * N; i++) a[i] = i % 7 - 3;
  for (long i = 0; i < (long)STEPS * N; i++) x[i] = i % 5 - 2, y[i] = 0;

  #pragma hmpp mv acquire
  double start = now();
  for (int k = 0; k < STEPS; k++) {
    if (k % period == 0) {
      for (long i = 0; i < N; i++) a[i * N + k % N] += 1;
      #pragma hmpp mv advancedload, args[a]
    }
    #pragma hmpp mv callsite, args[a].advancedload=true
    matvec(N, a, x + k * N, y + k * N);
  }
  double end = now();
  #pragma hmpp mv release

  double check = 0;
  for (long i = 0; i < (long)STEPS * N; i++) check += y[i] * (double)(i % 11 + 1);
  printf("%.0f\n", check);
  fprintf(stderr, "%.3f ms\n", end - start);
  free(a), free(x), free(y);
  return 0;
}
