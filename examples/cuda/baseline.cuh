/* What the baselines share: checked calls, copies and a clock for kernels. */
#include <stdio.h>
#include <stdlib.h>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
  }
}

template <class T> static T *upload(const T *host, size_t count) {
  T *device;
  check(cudaMalloc(&device, count * sizeof(T)));
  check(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> static void download(T *host, const T *device, size_t count) {
  check(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost));
}

/* The seconds that the device spends on what `launch` starts. */
template <class Launch> static double time_kernels(Launch launch) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  check(cudaEventRecord(start));
  launch();
  check(cudaGetLastError());
  check(cudaEventRecord(end));
  check(cudaEventSynchronize(end));
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, start, end));
  return milliseconds / 1e3;
}
