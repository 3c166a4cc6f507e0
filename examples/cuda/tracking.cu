/* The baseline for tracking.c: a launch for each frame, a block for each point and a thread for
   each pixel. The window and the patch are in shared memory, and reductions go through registers. */
#include "baseline.cuh"

#define main serial_main
#include "../tracking.c"
#undef main

#define THREADS 768 /* three places each */

__global__ void __launch_bounds__(THREADS)
    follow(const Frame *__restrict__ frame, Patch *__restrict__ patches,
           const Point *__restrict__ last, Point *__restrict__ next) {
  __shared__ __align__(16) float window[WINDOW * WINDOW], patch[PATCH * PATCH];
  __shared__ int total;
  __shared__ unsigned long long best; /* a cost's bits, which order as it does, above its place */
  int point = blockIdx.x;
  int left = min(max(last[point].x - PLACES / 2, 0), WIDTH - WINDOW);
  int top = min(max(last[point].y - PLACES / 2, 0), HEIGHT - WINDOW);
  if (threadIdx.x == 0) {
    total = 0;
    best = ~0ull;
  }
  __syncthreads();

  int part = 0;
  for (int i = threadIdx.x; i < WINDOW * WINDOW; i += THREADS) {
    int pixel = (*frame)[top + i / WINDOW][left + i % WINDOW];
    window[i] = pixel;
    part += pixel;
  }
  part = __reduce_add_sync(~0u, part);
  if (threadIdx.x % warpSize == 0) atomicAdd(&total, part);
  for (int i = threadIdx.x; i < PATCH * PATCH; i += THREADS) patch[i] = patches[point][i];
  __syncthreads();
  float brightness = (float)total / (WINDOW * WINDOW);
  for (int i = threadIdx.x; i < WINDOW * WINDOW; i += THREADS) window[i] -= brightness;
  __syncthreads();

  unsigned long long least = ~0ull;
  for (int place = threadIdx.x; place < PLACES * PLACES; place += THREADS) {
    int corner = place / PLACES * WINDOW + place % PLACES;
    float sum = 0;
    for (int y = 0; y < PATCH; y++)
#pragma unroll
      for (int x = 0; x < PATCH; x++) {
        float difference = window[corner + y * WINDOW + x] - patch[y * PATCH + x];
        sum += difference * difference;
      }
    least = min(least, (unsigned long long)__float_as_uint(sum) << 32 | place);
  }
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2)
    least = min(least, __shfl_down_sync(~0u, least, lanes));
  if (threadIdx.x % warpSize == 0) atomicMin(&best, least);
  __syncthreads();

  int across = (unsigned)best % PLACES, down = (unsigned)best / PLACES;
  if (threadIdx.x == 0) next[point] = {left + across, top + down};
  for (int i = threadIdx.x; i < PATCH * PATCH; i += THREADS)
    patches[point][i] =
        patch[i] + (window[(down + i / PATCH) * WINDOW + across + i % PATCH] - patch[i]) / 8;
}

int main(int argc, char **argv) {
  int frames = argc > 1 ? atoi(argv[1]) : 104, points = argc > 2 ? atoi(argv[2]) : 50;
  Study s = make_study(frames, points);

  double started = now();
  Frame *video = upload(s.video, frames);
  Patch *patches = upload(s.patches, points);
  Point *path = upload(s.path, (frames + 1) * points);
  double kernels = time_kernels([&] {
    for (int frame = 0; frame < frames; frame++)
      follow<<<points, THREADS>>>(video + frame, patches, path + frame * points,
                                  path + (frame + 1) * points);
  });
  download(s.patches, patches, points);
  download(s.path, path, (frames + 1) * points);
  check(cudaFree(video));
  check(cudaFree(patches));
  check(cudaFree(path));
  fprintf(stderr, "%.6f s, of which %.6f s in kernels\n", now() - started, kernels);

  print_study(&s);
  return 0;
}
