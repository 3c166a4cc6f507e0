/* Lets a program at the GPU, and counts its launches and copies.

   BENCH_GPU names a file whose lock a program holds from its first use of the GPU until it ends.
   Under BENCH_NO_GPU that use fails instead. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "probe.h"

struct bench_device bench_device;
static double acquired;

/* Waits for this program's turn, unless it gets none. */
static int acquire(void) {
  if (getenv("BENCH_NO_GPU")) return 0;
  if (!acquired) {
    const char *lock = getenv("BENCH_GPU");
    if (lock && flock(open(lock, O_RDONLY | O_CREAT, 0666), LOCK_EX)) abort();
    acquired = bench_now();
  }
  return 1;
}

static void add(long long *total, long long amount) {
  if (bench_device.counting) *total += amount;
}

#if defined BENCH_CUDA
/* CUDA's own library goes around dlsym, so the linker sends its allocations and copies here. Each
   starts and ends on an idle device, so the rest of the timed span is what the kernels take,
   however they were launched. */
int cudaDeviceSynchronize(void);
#define TIMED(name, parameters, arguments, effect)                                                 \
  int __real_##name parameters;                                                                    \
  int __wrap_##name parameters {                                                                   \
    bench_warm_up();                                                                               \
    effect;                                                                                        \
    cudaDeviceSynchronize();                                                                       \
    double started = bench_now();                                                                  \
    int status = __real_##name arguments;                                                          \
    cudaDeviceSynchronize();                                                                       \
    if (bench_device.counting) bench_device.memory_seconds += bench_now() - started;               \
    return status;                                                                                 \
  }

static void moved(size_t bytes, int kind) {
  enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2 };
  if (kind == HOST_TO_DEVICE) add(&bench_device.bytes_in, bytes);
  if (kind == DEVICE_TO_HOST) add(&bench_device.bytes_out, bytes);
}

/* Heddle's code asks this first, to see whether there is a device. */
int __real_cudaFuncGetAttributes(void *attributes, const void *kernel);
int __wrap_cudaFuncGetAttributes(void *attributes, const void *kernel) {
  bench_warm_up();
  return __real_cudaFuncGetAttributes(attributes, kernel);
}

TIMED(cudaMalloc, (void **block, size_t bytes), (block, bytes), )
TIMED(cudaFree, (void *block), (block), )
TIMED(cudaMemcpy, (void *to, const void *from, size_t bytes, int kind), (to, from, bytes, kind),
      moved(bytes, kind))
TIMED(cudaMemcpy2D,
      (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
       int kind),
      (to, to_pitch, from, from_pitch, width, height, kind), moved(width * height, kind))
#elif defined BENCH_DRIVER
/* The run-time libraries of GCC and Clang find the CUDA driver's functions with dlsym, so a dlsym
   of our own can hand them counting ones. */
enum { NO_DEVICE = 100 };

/* No function here takes more than these, and each takes integers and pointers only. */
#define WORDS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k
#define COUNTED(name, effect)                                                                      \
  static int (*real_##name)(WORDS);                                                                \
  static int counted_##name(WORDS) {                                                               \
    effect;                                                                                        \
    return real_##name(a, b, c, d, e, f, g, h, i, j, k);                                           \
  }
#define FUNCTIONS(EACH)                                                                            \
  EACH(cuInit, if (!acquire()) return NO_DEVICE)                                                   \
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
  static int warm;
  if (warm) return;
  if (!acquire()) _Exit(1);
#if defined BENCH_CUDA
  warm = bench_device.has_context = !__real_cudaFree(NULL);
#else
  int ran = 0;
#if defined _OPENACC
#pragma acc parallel copy(ran) num_gangs(1)
#elif defined BENCH_DRIVER && defined _OPENMP
#pragma omp target map(tofrom : ran)
#endif
  ran = 1;
  warm = ran;
#endif
  if (!warm) abort();
  bench_device.start_seconds = bench_now() - acquired;
}
