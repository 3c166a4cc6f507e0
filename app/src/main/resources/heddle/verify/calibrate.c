/* Prints a machine profile for Heddle. Build it with the flags of your program and -fopenmp.
   To measure a GPU too, add -DOFFLOAD and the flags for OpenMP offload, or those for OpenACC. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef _OPENACC
#include <openacc.h>
#endif

enum { SAMPLES = 31, LONGEST = 1 << 22, OPERATIONS_A_STEP = 5, LAUNCHES = 20 };

static double *x, *y;

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median time of some work, each time after the host has written its data. */
static double microseconds(void (*work)(int), int n) {
  void (*volatile opaque)(int) = work;
  double times[SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++) {
    for (int i = 0; i < n; i++) x[i] = y[i] = sample;
    double start = omp_get_wtime();
    opaque(n);
    times[sample] = 1e6 * (omp_get_wtime() - start);
  }
  qsort(times, SAMPLES, sizeof *times, ascending);
  return times[SAMPLES / 2];
}

/* Two loads, a product, a sum and a store in the first cache, with no vectors. */
static void scalar_steps(int n) {
  volatile double *from = x, *to = y;
  for (int pass = 0; pass < 256; pass++)
    for (int i = 0; i < n; i++) to[i] = 2 * from[i] + to[i];
}

static void serial(int n) {
  for (int i = 0; i < n; i++) y[i] = 2 * x[i] + y[i];
}

static void parallel(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[i] = 2 * x[i] + y[i];
}

/* The serial time of the shortest loop from which on threads always win, or 0 if they don't.
   This loop does the least work for its data, and so pays most for moving that between caches. */
static double break_even(void) {
  double shortest = 0;
  for (int n = LONGEST; n >= 256; n /= 2) {
    double alone = microseconds(serial, n);
    if (microseconds(parallel, n) < alone)
      shortest = alone;
    else if (shortest > 0)
      break;
  }
  return shortest;
}

#if defined _OPENACC
static int devices(void) { return acc_get_num_devices(acc_device_not_host); }

static void launches(int n, int count) {
  double *data = y;
#pragma acc data copy(data[0:n])
  for (int k = 0; k < count; k++) {
#pragma acc parallel loop present(data[0:n])
    for (int i = 0; i < n; i++) data[i] += 1;
  }
}
#elif defined OFFLOAD
static int devices(void) { return omp_get_num_devices(); }

static void launches(int n, int count) {
  double *data = y;
#pragma omp target data map(tofrom : data[0:n])
  for (int k = 0; k < count; k++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) data[i] += 1;
  }
}
#endif

#if defined _OPENACC || defined OFFLOAD
static void one_launch(int n) { launches(n, 1); }

static void many_launches(int n) { launches(n, LAUNCHES); }

static int print_gpu(void) {
  if (devices() == 0) {
    fputs("the program finds no GPU\n", stderr);
    return 1;
  }
  printf("gpu-region-microseconds = %.2f\n", microseconds(one_launch, 4096));
  printf("gpu-launch-microseconds = %.2f\n", microseconds(many_launches, 4096) / LAUNCHES);
  printf("gpu-gigabytes-per-second = %.2f\n",
         2e-3 * LONGEST * sizeof *y / microseconds(one_launch, LONGEST));
  return 0;
}
#else
static int print_gpu(void) { return 0; }
#endif

int main(void) {
  x = malloc(LONGEST * sizeof *x);
  y = malloc(LONGEST * sizeof *y);
  if (!x || !y) {
    fputs("out of memory\n", stderr);
    return 1;
  }
  int threads = omp_get_max_threads();
  double shortest = threads > 1 ? break_even() : 0;
  puts("version = 1\n\n[machine]");
  printf("operations-per-nanosecond = %.2f\n",
         256e-3 * 1024 * OPERATIONS_A_STEP / microseconds(scalar_steps, 1024));
  if (threads > 1 && shortest == 0)
    printf("# %d threads were never faster than one. Is the machine busy?\n", threads);
  printf("threads = %d\n", shortest > 0 ? threads : 1);
  printf("threads-pay-from-microseconds = %.2f\n", shortest > 1 ? shortest : 1);
#ifdef _SC_LEVEL2_CACHE_SIZE
  long cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (cache > 0) printf("cache-kibibytes = %ld\n", cache / 1024);
#endif
  return print_gpu();
}
