/* Takes the place of a suite's utilities/polybench.c. It times the kernel, and holds the numbers
   that the program prints to standard error against those of a reference, at full precision.

   BENCH_REFERENCE names the reference. The first program to find it missing writes it.
   BENCH_RESULT names the file that gets one line: seconds, error, and what device.c counted.

   The linker sends main and fprintf here. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "probe.h"

static double started, seconds = -1;
static FILE *reference;
static int writing, informative;
/* Of the array that is being printed, and then of the worst array so far. */
static double largest, difference, error;

double bench_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

void *polybench_alloc_data(unsigned long long count, int size) {
  void *block;
  if (posix_memalign(&block, 4096, count * size)) abort();
  /* No kernel pays for the first touch of its pages. */
  return memset(block, 0, count * size);
}

void polybench_free_data(void *block) { free(block); }

void polybench_timer_start(void) {
  if (getenv("BENCH_GPU")) bench_warm_up();
  bench_device.counting = 1;
  started = bench_now();
}

void polybench_timer_stop(void) {
  seconds = bench_now() - started;
  bench_device.counting = 0;
}

void polybench_timer_print(void) {}

static void end_array(void) {
  if (difference > 0) error = fmax(error, difference / largest);
  largest = difference = 0;
}

static void check(double value) {
  double expected = value;
  if (writing ? fwrite(&value, sizeof value, 1, reference) != 1
              : fread(&expected, sizeof expected, 1, reference) != 1)
    error = INFINITY;
  if (isfinite(expected) && isfinite(value)) {
    informative |= expected != 0;
    largest = fmax(largest, fabs(expected));
    difference = fmax(difference, fabs(value - expected));
  } else if (value != expected && !(isnan(value) && isnan(expected))) {
    error = INFINITY;
  }
}

/* A format's first conversion is a number to check, or the name that starts another array. */
int __wrap_fprintf(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *percent = strchr(format, '%');
  int printed = 0;
  if (stream != stderr || !reference) {
    printed = vfprintf(stream, format, arguments);
  } else if (percent) {
    const char *type = percent + 1 + strspn(percent + 1, "0123456789.+-# l");
    if (*type == 's')
      end_array();
    else if (*type && strchr("efgEFG", *type))
      check(va_arg(arguments, double));
    else if (*type && strchr("diu", *type))
      check(type[-1] == 'l' ? va_arg(arguments, long) : va_arg(arguments, int));
    else
      error = INFINITY;
  }
  va_end(arguments);
  return printed;
}

int __real_main(int argc, char **argv);

int __wrap_main(int argc, char **argv) {
  const char *path = getenv("BENCH_REFERENCE"), *result = getenv("BENCH_RESULT");
  if (!path || !result) return __real_main(argc, argv);
  reference = fopen(path, "rb");
  writing = !reference;
  if (writing) reference = fopen(path, "wb");
  FILE *out = fopen(result, "w");
  if (!reference || !out) {
    perror(reference ? result : path);
    return 1;
  }
#ifdef BENCH_DRIVER
  /* Such a library may start before the timer, and device.c can't warm it up from inside. */
  if (getenv("BENCH_GPU")) bench_warm_up();
#endif
  int status = __real_main(argc, argv);
  end_array();
  if (!writing && getc(reference) != EOF) error = INFINITY;
  if (seconds < 0) fputs("the program never ran the timer\n", stderr);
  if (!informative) fputs("the program printed nothing to check but 0, infinity or NaN\n", stderr);
  fprintf(out, "%.9f\t%.3g\t%d\t%.3f\t%lld\t%lld\t%lld\t%.9f\n", seconds, fmin(error, 1e99),
          bench_device.has_context, bench_device.start_seconds, bench_device.launches,
          bench_device.bytes_in, bench_device.bytes_out,
          bench_device.memory_seconds ? seconds - bench_device.memory_seconds : 0);
  return fclose(out) || fclose(reference) || status || seconds < 0 || !informative;
}
