/* Jacobi's method for Laplace's equation on a square plate with one warm edge.

   The directives are on the rows, as a CPU wants them. A GPU needs its threads along the columns.

   usage: jacobi [EDGE [SWEEPS]] */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Gives the sum of the squared changes of the last sweep. */
static double relax(int n, int sweeps, float plate[n][n], float next[n][n]) {
  double change = 0;
  #pragma omp parallel
  {
    for (int sweep = 0; sweep < sweeps; sweep++) {
      #pragma omp for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          /* The mean of the four neighbours. */
          next[i][j] = (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]) / 4;
      #pragma omp for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          plate[i][j] = (next[i - 1][j] + next[i + 1][j] + next[i][j - 1] + next[i][j + 1]) / 4;
    }
    #pragma omp for reduction(+ : change)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        change += (plate[i][j] - next[i][j]) * (plate[i][j] - next[i][j]);
  }
  return change;
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096, sweeps = argc > 2 ? atoi(argv[2]) : 100;
  if (n < 3 || n > 20000 || sweeps < 1) return fputs("usage: jacobi [EDGE [SWEEPS]]\n", stderr), 2;
  float (*plate)[n] = malloc(sizeof(float[n][n])), (*next)[n] = malloc(sizeof(float[n][n]));
  if (!plate || !next) return fputs("out of memory\n", stderr), 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      plate[i][j] = next[i][j] = i == 0 ? 100 : (i * 7 + j * 13) % 5;

  double start = now(), change = relax(n, sweeps, plate, next), heat = 0;
  fprintf(stderr, "%.6f s\n", now() - start);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      heat += plate[i][j];
  printf("heat %.6e change %.4e\n", heat, change);
  free(plate);
  free(next);
  return 0;
}
