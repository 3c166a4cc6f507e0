/* Molecular dynamics: a Lennard-Jones fluid in a periodic cube that is cut into boxes.

   A box is as wide as the force reaches, so a particle feels only those in its own box and the 26
   around it. The run is the few steps between two sortings of the particles into their boxes.

   usage: molecules [BOXES_ALONG_AN_EDGE [STEPS]] */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PER_BOX 120
#define CAPACITY 128 /* the most that a box may hold */
#define NEIGHBOURS 27
#define WIDTH 5.4
#define TIME_STEP 0.002

typedef struct {
  double x, y, z;
} Vector;

typedef struct {
  int box;
  Vector shift; /* to its image, if it lies across a face of the cube */
} Neighbour;

typedef struct {
  int boxes, particles;
  int *start;           /* box b holds the particles from start[b] up to start[b + 1] */
  Neighbour *neighbour; /* NEIGHBOURS for each box, itself among them */
  Vector *position, *velocity;
} Fluid;

/* The force between two particles, over their distance. */
static double repulsion(double squared) {
  double inverse2 = 1 / squared, inverse6 = inverse2 * inverse2 * inverse2;
  return inverse2 * inverse6 * (48 * inverse6 - 24);
}

static void simulate(int steps, int boxes, int particles, const int *start,
                     const Neighbour *neighbour, Vector *position, Vector *velocity) {
  Vector near[CAPACITY];

  #pragma api data copyin(start[0:boxes], neighbour[0:boxes * NEIGHBOURS - 1]) \
      copy(position[0:particles - 1], velocity[0:particles - 1])
  {
    for (int step = 0; step < steps; step++) {
      #pragma api compute
      {
        #pragma api parallel private(near) cache(near)
        for (int box = 0; box < boxes; box++) {
          #pragma api sequential
          for (int k = 0; k < NEIGHBOURS; k++) {
            const Neighbour *other = &neighbour[box * NEIGHBOURS + k];
            int first = start[other->box], count = start[other->box + 1] - first;

            #pragma api vector(128)
            for (int j = 0; j < count; j++) {
              near[j].x = position[first + j].x + other->shift.x;
              near[j].y = position[first + j].y + other->shift.y;
              near[j].z = position[first + j].z + other->shift.z;
            }

            #pragma api vector(128)
            for (int i = start[box]; i < start[box + 1]; i++) {
              Vector here = position[i], force = {0, 0, 0};
              #pragma api sequential
              for (int j = 0; j < count; j++) {
                double dx = here.x - near[j].x, dy = here.y - near[j].y, dz = here.z - near[j].z;
                double squared = dx * dx + dy * dy + dz * dz;
                if (squared > 0 && squared < WIDTH * WIDTH) {
                  double scale = repulsion(squared);
                  force.x += scale * dx;
                  force.y += scale * dy;
                  force.z += scale * dz;
                }
              }
              velocity[i].x += TIME_STEP * force.x;
              velocity[i].y += TIME_STEP * force.y;
              velocity[i].z += TIME_STEP * force.z;
            }
          }
        }

        #pragma api parallel vector(128)
        for (int i = 0; i < particles; i++) {
          position[i].x += TIME_STEP * velocity[i].x;
          position[i].y += TIME_STEP * velocity[i].y;
          position[i].z += TIME_STEP * velocity[i].z;
        }
      }
    }
  }
}

/* Between -0.05 and 0.05, and the same in every run. */
static double jitter(void) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (state / 4294967296.0 - 0.5) / 10;
}

/* At rest, near the points of a lattice that has 4 x 5 x 6 in each box. */
static Fluid make_fluid(int edge) {
  Fluid f;
  f.boxes = edge * edge * edge;
  f.particles = f.boxes * PER_BOX;
  f.start = (int *)calloc(f.boxes + 1, sizeof(int));
  f.neighbour = (Neighbour *)calloc(f.boxes * NEIGHBOURS, sizeof(Neighbour));
  f.position = (Vector *)calloc(f.particles, sizeof(Vector));
  f.velocity = (Vector *)calloc(f.particles, sizeof(Vector));
  if (!f.start || !f.neighbour || !f.position || !f.velocity) {
    perror("molecules");
    exit(1);
  }
  for (int box = 0; box < f.boxes; box++) {
    int x = box % edge, y = box / edge % edge, z = box / edge / edge;
    for (int k = 0; k < NEIGHBOURS; k++) {
      int u = x + k % 3 - 1, v = y + k / 3 % 3 - 1, w = z + k / 9 - 1;
      int a = (u + edge) % edge, b = (v + edge) % edge, c = (w + edge) % edge;
      Neighbour other = {(c * edge + b) * edge + a,
                         {(u - a) * WIDTH, (v - b) * WIDTH, (w - c) * WIDTH}};
      f.neighbour[box * NEIGHBOURS + k] = other;
    }
    for (int p = 0; p < PER_BOX; p++) {
      int i = f.start[box] + p;
      f.position[i].x = (x + (p % 4 + 0.5) / 4) * WIDTH + jitter();
      f.position[i].y = (y + (p / 4 % 5 + 0.5) / 5) * WIDTH + jitter();
      f.position[i].z = (z + (p / 20 + 0.5) / 6) * WIDTH + jitter();
      f.velocity[i].x = f.velocity[i].y = f.velocity[i].z = 0;
    }
    f.start[box + 1] = f.start[box] + PER_BOX;
  }
  return f;
}

static void print_fluid(const Fluid *f) {
  double energy = 0;
  for (int i = 0; i < f->particles; i++) {
    Vector v = f->velocity[i];
    energy += (v.x * v.x + v.y * v.y + v.z * v.z) / 2;
  }
  printf("kinetic energy %.9e\n", energy);
  for (int i = 0; i < f->particles; i += f->particles / 8 + 1) {
    Vector r = f->position[i], v = f->velocity[i];
    printf("particle %d at %.9f %.9f %.9f moves by %.9e %.9e %.9e\n", i, r.x, r.y, r.z, v.x, v.y, v.z);
  }
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int edge = argc > 1 ? atoi(argv[1]) : 10, steps = argc > 2 ? atoi(argv[2]) : 20;
  if (edge < 1 || edge > 100 || steps < 1) {
    fputs("usage: molecules [BOXES_ALONG_AN_EDGE, 1 to 100 [STEPS]]\n", stderr);
    return 2;
  }
  Fluid f = make_fluid(edge);

  double started = now();
  simulate(steps, f.boxes, f.particles, f.start, f.neighbour, f.position, f.velocity);
  fprintf(stderr, "%.6f s\n", now() - started);

  print_fluid(&f);
  return 0;
}
