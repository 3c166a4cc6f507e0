/* Pairs of Gaussian deviates by Marsaglia's polar method, counted in square rings.

   Each batch jumps to its own place in one stream of random numbers, so the results don't depend on
   who runs it.

   usage: gauss [BATCHES] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PAIRS 1024 /* that a batch tries */
#define RINGS 10
#define MULTIPLIER 6364136223846793005ull

static double uniforms[2 * PAIRS];
#pragma omp threadprivate(uniforms)

/* The state of the generator after some steps. */
static unsigned long long skip(unsigned long long steps) {
  unsigned long long state = 271828183, factor = MULTIPLIER;
  for (int bit = 0; bit < 40; bit++) {
    if (steps >> bit & 1) state *= factor;
    factor *= factor;
  }
  return state;
}

static void draw(int batches, double sums[2], long long rings[RINGS]) {
  double across = 0, up = 0;
  #pragma omp parallel
  {
    long long tally[RINGS] = {0};
    #pragma omp for reduction(+ : across, up)
    for (int batch = 0; batch < batches; batch++) {
      unsigned long long state = skip(2ull * PAIRS * batch);
      for (int i = 0; i < 2 * PAIRS; i++) {
        state *= MULTIPLIER;
        uniforms[i] = (state >> 11) / 4503599627370496.0 - 1;
      }
      for (int i = 0; i < PAIRS; i++) {
        double x = uniforms[2 * i], y = uniforms[2 * i + 1], squared = x * x + y * y;
        /* A pair outside the unit circle is rejected. */
        if (squared <= 1 && squared > 0) {
          double scale = sqrt(-2 * log(squared) / squared);
          int ring = (int)fmin(scale * fmax(fabs(x), fabs(y)), RINGS - 1);
          tally[ring] += 1;
          across += scale * x;
          up += scale * y;
        }
      }
    }
    #pragma omp critical
    for (int ring = 0; ring < RINGS; ring++)
      rings[ring] += tally[ring];
  }
  sums[0] = across;
  sums[1] = up;
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int batches = argc > 1 ? atoi(argv[1]) : 60000;
  if (batches < 1) return fputs("usage: gauss [BATCHES]\n", stderr), 2;
  double sums[2], start = now();
  long long rings[RINGS] = {0};
  draw(batches, sums, rings);
  fprintf(stderr, "%.6f s\n", now() - start);
  printf("sums %.7e %.7e\nrings", sums[0], sums[1]);
  for (int ring = 0; ring < RINGS; ring++)
    printf(" %lld", rings[ring]);
  printf("\n");
  return 0;
}
