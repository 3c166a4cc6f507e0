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
#define HEDDLE_MATH(name, ...) extern "C" double name(__VA_ARGS__), name##f(__VA_ARGS__);
HEDDLE_MATH(rsqrt, dim3) HEDDLE_MATH(rcbrt, dim3) HEDDLE_MATH(rhypot, dim3) HEDDLE_MATH(norm, dim3)
HEDDLE_MATH(rnorm, dim3) HEDDLE_MATH(norm3d, dim3) HEDDLE_MATH(norm4d, dim3) HEDDLE_MATH(normcdf, dim3)
HEDDLE_MATH(normcdfinv, dim3) HEDDLE_MATH(erfinv, dim3) HEDDLE_MATH(erfcinv, dim3) HEDDLE_MATH(erfcx, dim3)
extern int umin, umax, llmin, llmax;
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
template <typename K> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, K *);
template <typename... P, typename... A>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*kernel)(P...), A... arguments) {
  return kernel(arguments...), cudaSuccess;
}
template <typename T> T atomicAdd(T *, T);
template <typename T> T atomicCAS(T *, T, T);
template <typename T> T __shfl_sync(unsigned, T, int);
unsigned __ballot_sync(unsigned, int);
int __syncthreads_or(int);
void __syncthreads(), __syncwarp(), __threadfence(), __threadfence_block();
float __fdividef(float, float);
