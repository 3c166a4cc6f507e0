/* What nvcc declares before any file, as far as Heddle's output uses it or a user's name may meet it. */
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
/* Only Clang has these in C++. */
#define __auto_type only_in_c
#define __builtin_choose_expr only_in_c
#define __host__
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(...)
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1);
};
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
extern const int warpSize;
#define HEDDLE_VECTORS(type) struct type##1 {}; struct type##2 {}; struct type##3 {}; struct type##4 {}; \
  extern int make_##type##1, make_##type##2, make_##type##3, make_##type##4;
HEDDLE_VECTORS(char) HEDDLE_VECTORS(uchar) HEDDLE_VECTORS(short) HEDDLE_VECTORS(ushort)
HEDDLE_VECTORS(int) HEDDLE_VECTORS(uint) HEDDLE_VECTORS(long) HEDDLE_VECTORS(ulong)
HEDDLE_VECTORS(longlong) HEDDLE_VECTORS(ulonglong) HEDDLE_VECTORS(float) HEDDLE_VECTORS(double)
#define HEDDLE_EXTREMES(T) inline T min(T a, T) { return a; } inline T max(T a, T) { return a; }
HEDDLE_EXTREMES(int) HEDDLE_EXTREMES(unsigned) HEDDLE_EXTREMES(long) HEDDLE_EXTREMES(unsigned long)
HEDDLE_EXTREMES(long long) HEDDLE_EXTREMES(unsigned long long) HEDDLE_EXTREMES(float) HEDDLE_EXTREMES(double)
#define HEDDLE_MIXED(Wide, Other)                                                               \
  inline Wide min(Wide a, Other) { return a; } inline Wide min(Other, Wide a) { return a; }     \
  inline Wide max(Wide a, Other) { return a; } inline Wide max(Other, Wide a) { return a; }
HEDDLE_MIXED(unsigned, int) HEDDLE_MIXED(unsigned long, long) HEDDLE_MIXED(unsigned long long, long long)
HEDDLE_MIXED(double, float)
/* A newer C library declares these too. */
#define rsqrt rsqrt_of_cuda
#define rsqrtf rsqrtf_of_cuda
#define sinpi sinpi_of_cuda
#define sinpif sinpif_of_cuda
#define cospi cospi_of_cuda
#define cospif cospif_of_cuda
/* With a body, each clashes with the user's function of that name and those parameters. */
#define HEDDLE_1(T) (T)
#define HEDDLE_2(T) (T, T)
#define HEDDLE_3(T) (T, T, T)
#define HEDDLE_4(T) (T, T, T, T)
#define HEDDLE_LIST(T) (int, const T *)
#define HEDDLE_BOTH_OF(T) (T, T *, T *)
#define HEDDLE_MATH(name, of)                                 \
  extern "C" inline double name of(double) { return 0; }      \
  extern "C" inline float name##f of(float) { return 0; }     \
  inline float name of(float) { return 0; }
HEDDLE_MATH(rsqrt, HEDDLE_1) HEDDLE_MATH(rcbrt, HEDDLE_1) HEDDLE_MATH(sinpi, HEDDLE_1) HEDDLE_MATH(cospi, HEDDLE_1)
HEDDLE_MATH(normcdf, HEDDLE_1) HEDDLE_MATH(normcdfinv, HEDDLE_1) HEDDLE_MATH(erfinv, HEDDLE_1)
HEDDLE_MATH(erfcinv, HEDDLE_1) HEDDLE_MATH(erfcx, HEDDLE_1) HEDDLE_MATH(cyl_bessel_i0, HEDDLE_1)
HEDDLE_MATH(cyl_bessel_i1, HEDDLE_1) HEDDLE_MATH(rhypot, HEDDLE_2) HEDDLE_MATH(fdivide, HEDDLE_2)
HEDDLE_MATH(norm3d, HEDDLE_3) HEDDLE_MATH(rnorm3d, HEDDLE_3) HEDDLE_MATH(norm4d, HEDDLE_4)
HEDDLE_MATH(rnorm4d, HEDDLE_4) HEDDLE_MATH(norm, HEDDLE_LIST) HEDDLE_MATH(rnorm, HEDDLE_LIST)
HEDDLE_MATH(sincospi, HEDDLE_BOTH_OF)
extern int umin, umax, llmin, llmax, ullmin, ullmax, clock64;
enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum { cudaDevAttrMultiProcessorCount, cudaLaunchAttributeCooperative };
struct cudaFuncAttributes { int maxThreadsPerBlock; };
struct cudaLaunchAttribute { int id; struct { int cooperative; } val; };
struct cudaLaunchConfig_t { dim3 gridDim, blockDim; cudaLaunchAttribute *attrs; unsigned numAttrs; };
const char *cudaGetErrorString(cudaError_t);
cudaError_t cudaGetLastError(), cudaGetDevice(int *), cudaDeviceGetAttribute(int *, int, int);
cudaError_t cudaMalloc(void **, size_t), cudaFree(void *), cudaStreamSynchronize(int);
cudaError_t cudaMemcpy(void *, const void *, size_t, int), cudaMemsetAsync(void *, int, size_t);
cudaError_t cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, int);
template <typename Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, Kernel *);
template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*kernel)(Parameters...), Arguments... arguments) {
  return kernel(arguments...), cudaSuccess;
}
template <typename T> T atomicAdd(T *, T);
template <typename T> T atomicCAS(T *, T, T);
template <typename T> T __shfl_sync(unsigned, T, int);
unsigned __ballot_sync(unsigned, int);
int __syncthreads_or(int);
void __syncthreads(), __syncwarp(), __threadfence(), __threadfence_block();
float __fdividef(float, float);
