/* The job of matvec.c, written for cuBLAS. */
#include <cublas_v2.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define N 8192
#define STEPS 256
#define CHECK(call) ((call) == 0 ? (void)0 : (fprintf(stderr, "%s failed\n", #call), exit(1)))

static double now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e3 * time.tv_sec + 1e-6 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int period = argc > 1 ? atoi(argv[1]) : 10;
  size_t row = sizeof(float) * N;
  float *a = (float *)malloc(row * N), *x = (float *)malloc(row * STEPS), *y = (float *)malloc(row * STEPS);
  if (period < 1 || !a || !x || !y) return 2;
  for (long i = 0; i < (long)N * N; i++) a[i] = i % 7 - 3;
  for (long i = 0; i < (long)STEPS * N; i++) x[i] = i % 5 - 2, y[i] = 0;

  /* The allocations and the loading of cuBLAS's kernel are not timed. */
  cublasHandle_t handle;
  float *da, *dx, *dy, one = 1, zero = 0;
  CHECK(cublasCreate(&handle));
  CHECK(cudaMalloc(&da, row * N));
  CHECK(cudaMalloc(&dx, row));
  CHECK(cudaMalloc(&dy, row));
  CHECK(cublasSgemv(handle, CUBLAS_OP_T, N, N, &one, da, N, dx, 1, &zero, dy, 1));
  CHECK(cudaDeviceSynchronize());
  double start = now();
  for (int k = 0; k < STEPS; k++) {
    if (k % period == 0) {
      for (long i = 0; i < N; i++) a[i * N + k % N] += 1;
      CHECK(cudaMemcpy(da, a, row * N, cudaMemcpyHostToDevice));
    }
    CHECK(cudaMemcpy(dx, x + k * N, row, cudaMemcpyHostToDevice));
    CHECK(cublasSgemv(handle, CUBLAS_OP_T, N, N, &one, da, N, dx, 1, &zero, dy, 1));
    CHECK(cudaMemcpy(y + k * N, dy, row, cudaMemcpyDeviceToHost));
  }
  double end = now();

  double check = 0;
  for (long i = 0; i < (long)STEPS * N; i++) check += y[i] * (double)(i % 11 + 1);
  printf("%.0f\n", check);
  fprintf(stderr, "%.3f ms\n", end - start);
  return 0;
}
