/* The baseline for molecules.c: a block for each box and a thread for each particle. Neighbours
   pass through shared memory, and a particle's force stays in registers. */
#include "baseline.cuh"

#define main serial_main
#include "../molecules.c"
#undef main

__global__ void __launch_bounds__(CAPACITY)
    kick(const int *__restrict__ start, const Neighbour *__restrict__ neighbour,
         const Vector *__restrict__ position, Vector *__restrict__ velocity) {
  __shared__ __align__(16) Vector near[CAPACITY];
  int i = start[blockIdx.x] + threadIdx.x;
  bool active = i < start[blockIdx.x + 1];
  Vector here = active ? position[i] : Vector{}, force = {};
  for (int k = 0; k < NEIGHBOURS; k++) {
    Neighbour other = neighbour[blockIdx.x * NEIGHBOURS + k];
    int first = start[other.box], count = start[other.box + 1] - first;
    __syncthreads();
    /* Consecutive threads load consecutive words. */
    for (int word = threadIdx.x; word < 3 * count; word += CAPACITY) {
      double shift = word % 3 == 0 ? other.shift.x : word % 3 == 1 ? other.shift.y : other.shift.z;
      ((double *)near)[word] = ((const double *)(position + first))[word] + shift;
    }
    __syncthreads();
    if (!active) continue;
#pragma unroll 4
    for (int j = 0; j < count; j++) {
      double dx = here.x - near[j].x, dy = here.y - near[j].y, dz = here.z - near[j].z;
      double squared = dx * dx + dy * dy + dz * dz;
      if (squared > 0 && squared < WIDTH * WIDTH) {
        double inverse2 = 1 / squared, inverse6 = inverse2 * inverse2 * inverse2;
        double scale = inverse2 * inverse6 * (48 * inverse6 - 24);
        force.x += scale * dx;
        force.y += scale * dy;
        force.z += scale * dz;
      }
    }
  }
  if (active) {
    velocity[i].x += TIME_STEP * force.x;
    velocity[i].y += TIME_STEP * force.y;
    velocity[i].z += TIME_STEP * force.z;
  }
}

__global__ void drift(int words, double *__restrict__ position, const double *__restrict__ velocity) {
  int word = blockIdx.x * blockDim.x + threadIdx.x;
  if (word < words) position[word] += TIME_STEP * velocity[word];
}

int main(int argc, char **argv) {
  int edge = argc > 1 ? atoi(argv[1]) : 10, steps = argc > 2 ? atoi(argv[2]) : 20;
  Fluid f = make_fluid(edge);

  double started = now();
  int *start = upload(f.start, f.boxes + 1);
  Neighbour *neighbour = upload(f.neighbour, f.boxes * NEIGHBOURS);
  Vector *position = upload(f.position, f.particles), *velocity = upload(f.velocity, f.particles);
  double kernels = time_kernels([&] {
    int words = 3 * f.particles;
    for (int step = 0; step < steps; step++) {
      kick<<<f.boxes, CAPACITY>>>(start, neighbour, position, velocity);
      drift<<<(words + 255) / 256, 256>>>(words, (double *)position, (const double *)velocity);
    }
  });
  download(f.position, position, f.particles);
  download(f.velocity, velocity, f.particles);
  check(cudaFree(start));
  check(cudaFree(neighbour));
  check(cudaFree(position));
  check(cudaFree(velocity));
  fprintf(stderr, "%.6f s, of which %.6f s in kernels\n", now() - started, kernels);

  print_fluid(&f);
  return 0;
}
