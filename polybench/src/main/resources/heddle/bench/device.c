/* Counts a program's GPU launches and copies. The run-time libraries of GCC and Clang find the CUDA
   driver's functions with dlsym, so a dlsym of our own can hand them counting ones. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

struct bench_device bench_device;
static double loaded;

/* Clang's library creates its context in a constructor, and this runs before any. */
static void note_start(void) { loaded = bench_now(); }
__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = note_start;

static void add(long long *total, long long amount) {
  if (bench_device.counting) *total += amount;
}

#if defined BENCH_CUDA
int cudaFree(void *);
int __real_cudaMemcpy(void *to, const void *from, size_t bytes, int kind);

/* CUDA's own library goes around dlsym, so the linker sends its copies here. */
int __wrap_cudaMemcpy(void *to, const void *from, size_t bytes, int kind) {
  enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2 };
  bench_device.has_context = 1;
  if (kind == HOST_TO_DEVICE) add(&bench_device.bytes_in, bytes);
  if (kind == DEVICE_TO_HOST) add(&bench_device.bytes_out, bytes);
  return __real_cudaMemcpy(to, from, bytes, kind);
}
#elif defined BENCH_DRIVER
/* No function here takes more than these, and each takes integers and pointers only. */
#define WORDS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k
#define COUNTED(name, effect)                                                                      \
  static int (*real_##name)(WORDS);                                                                \
  static int counted_##name(WORDS) {                                                               \
    effect;                                                                                        \
    return real_##name(a, b, c, d, e, f, g, h, i, j, k);                                           \
  }
#define FUNCTIONS(EACH)                                                                            \
  EACH(cuCtxCreate_v2, bench_device.has_context = 1)                                               \
  EACH(cuDevicePrimaryCtxRetain, bench_device.has_context = 1)                                     \
  EACH(cuLaunchKernel, add(&bench_device.launches, 1))                                             \
  EACH(cuMemcpyHtoD_v2, add(&bench_device.bytes_in, c))                                            \
  EACH(cuMemcpyHtoDAsync_v2, add(&bench_device.bytes_in, c))                                       \
  EACH(cuMemcpyDtoH_v2, add(&bench_device.bytes_out, c))                                           \
  EACH(cuMemcpyDtoHAsync_v2, add(&bench_device.bytes_out, c))
FUNCTIONS(COUNTED)

void *dlsym(void *library, const char *symbol) {
  void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
#define INTERCEPT(name, effect)                                                                    \
  if (!strcmp(symbol, #name)) return (real_##name = real(library, symbol)) ? counted_##name : NULL;
  FUNCTIONS(INTERCEPT)
  /* RTLD_NEXT goes by the return address, so this must be a jump. GCC makes it one unasked. */
#ifdef __clang__
  __attribute__((musttail))
#endif
  return real(library, symbol);
}
#endif

void bench_warm_up(void) {
  int ran = 0;
#if defined BENCH_CUDA
  ran = !cudaFree(NULL);
#elif defined _OPENACC
#pragma acc parallel copy(ran) num_gangs(1)
  ran = 1;
#elif defined BENCH_DRIVER && defined _OPENMP
#pragma omp target map(tofrom : ran)
  ran = 1;
#else
  ran = 1;
#endif
  if (!ran) abort();
  bench_device.start_seconds = bench_now() - loaded;
}
