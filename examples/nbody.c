/* The short-range part of gravity in a dense clump of particles.

   A cosmology code leaves the long-range part to a mesh, and sums the rest directly. On a CPU the
   outer loop goes to the threads, and the sum in the function that it calls to their vector units.

   usage: nbody [PARTICLES] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RANGE 1.0f      /* the mesh has all of the force from here on */
#define SOFTENING 0.01f /* keeps close pairs from flinging each other away */
#define TIME_STEP 0.1f

typedef struct {
  float x, y, z;
} Vector;

/* The acceleration that n particles give one at this place. */
static Vector pull(Vector at, int n, const float *x, const float *y, const float *z,
                   const float *mass) {
  float ax = 0, ay = 0, az = 0;
  #pragma api vector
  for (int j = 0; j < n; j++) {
    float dx = x[j] - at.x, dy = y[j] - at.y, dz = z[j] - at.z;
    float squared = dx * dx + dy * dy + dz * dz;
    float taper = 1 - squared / (RANGE * RANGE);
    float share = taper > 0 ? taper * taper : 0;
    float scale = share * mass[j] * powf(squared + SOFTENING * SOFTENING, -1.5f);
    ax += scale * dx;
    ay += scale * dy;
    az += scale * dz;
  }
  Vector sum = {ax, ay, az};
  return sum;
}

static void kick(int n, const float *x, const float *y, const float *z, const float *mass,
                 Vector *velocity) {
  #pragma api data copyin(x[0:n - 1], y[0:n - 1], z[0:n - 1], mass[0:n - 1]) copy(velocity[0:n - 1])
  {
    #pragma api compute
    {
      #pragma api parallel
      for (int i = 0; i < n; i++) {
        Vector at = {x[i], y[i], z[i]};
        Vector acceleration = pull(at, n, x, y, z, mass);
        velocity[i].x += TIME_STEP * acceleration.x;
        velocity[i].y += TIME_STEP * acceleration.y;
        velocity[i].z += TIME_STEP * acceleration.z;
      }
    }
  }
}

/* From 0 up to 1, and the same in every run. */
static float uniform(void) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) / 16777216.0f;
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 16384;
  if (n < 1) {
    fputs("usage: nbody [PARTICLES]\n", stderr);
    return 2;
  }
  float *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y), *z = calloc(n, sizeof *z);
  float *mass = calloc(n, sizeof *mass);
  Vector *velocity = calloc(n, sizeof *velocity);
  if (!x || !y || !z || !mass || !velocity) {
    perror("nbody");
    return 1;
  }
  for (int i = 0; i < n; i++) {
    x[i] = uniform();
    y[i] = uniform();
    z[i] = uniform();
    mass[i] = (0.5f + uniform()) / n;
  }

  double started = now();
  kick(n, x, y, z, mass, velocity);
  fprintf(stderr, "%.6f s\n", now() - started);

  /* Twice the kinetic energy along each axis. */
  double along_x = 0, along_y = 0, along_z = 0;
  for (int i = 0; i < n; i++) {
    along_x += mass[i] * velocity[i].x * velocity[i].x;
    along_y += mass[i] * velocity[i].y * velocity[i].y;
    along_z += mass[i] * velocity[i].z * velocity[i].z;
  }
  printf("%.8e %.8e %.8e\n", along_x, along_y, along_z);
  return 0;
}
