/* Conjugate gradients on a random sparse matrix that is symmetric and positive definite.

   usage: gradient [ROWS [STEPS]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BANDS 60 /* on each side of the diagonal */

/* Solves A z = b, with r, p and q for scratch space. Gives the squared norm of the residual. */
static double solve(int n, int steps, const int *row, const int *column, const double *value,
                    const double *b, double *z, double *r, double *p, double *q) {
  double rho = 0, before = 0, curvature = 0;
  #pragma omp parallel sections
  {
    #pragma omp section
    for (int i = 0; i < n; i++) z[i] = 0;
    #pragma omp section
    for (int i = 0; i < n; i++) r[i] = p[i] = b[i];
  }
  #pragma omp parallel
  {
    #pragma omp for reduction(+ : rho)
    for (int i = 0; i < n; i++) rho += r[i] * r[i];
    for (int step = 0; step < steps; step++) {
      #pragma omp for
      for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = row[i]; j < row[i + 1]; j++)
          sum += value[j] * p[column[j]];
        q[i] = sum;
      }
      #pragma omp single
      {
        before = rho;
        rho = curvature = 0;
      }
      #pragma omp for reduction(+ : curvature)
      for (int i = 0; i < n; i++) curvature += p[i] * q[i];
      #pragma omp for reduction(+ : rho)
      for (int i = 0; i < n; i++) {
        z[i] += before / curvature * p[i];
        r[i] -= before / curvature * q[i];
        rho += r[i] * r[i];
      }
      #pragma omp for
      for (int i = 0; i < n; i++) p[i] = r[i] + rho / before * p[i];
    }
  }
  return rho;
}

/* From 0 to 1, and the same for a pair in either order. */
static double weight(long long i, long long j) { return (i * j + 7 * (i + j)) % 1009 / 1009.0; }

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 150000, steps = argc > 2 ? atoi(argv[2]) : 100;
  if (n < 2 || n > 5000000 || steps < 1) return fputs("usage: gradient [ROWS [STEPS]]\n", stderr), 2;
  size_t most = (size_t)n * (2 * BANDS + 1);
  int *row = malloc((n + 1) * sizeof *row), *column = malloc(most * sizeof *column), count = 0;
  double *value = malloc(most * sizeof *value), *all = malloc(5 * (size_t)n * sizeof *all);
  if (!row || !column || !value || !all) return fputs("out of memory\n", stderr), 1;
  for (int i = 0; i < n; i++) {
    /* A graph's Laplacian, and a little more on the diagonal. */
    int diagonal = row[i] = count++;
    column[diagonal] = i;
    value[diagonal] = 0.001;
    for (int band = -BANDS; band <= BANDS; band++) {
      int j = i + band * abs(band);
      if (j == i || j < 0 || j >= n || weight(i, j) < 0.2) continue;
      column[count] = j;
      value[count++] = -weight(i, j);
      value[diagonal] += weight(i, j);
    }
    all[i] = 1 + sin(i * 0.001);
    all[n + i] = all[2 * n + i] = all[3 * n + i] = all[4 * n + i] = 0;
  }
  row[n] = count;

  double start = now(), energy = 0;
  double rho = solve(n, steps, row, column, value, all, all + n, all + 2 * n, all + 3 * n, all + 4 * n);
  fprintf(stderr, "%.6f s\n", now() - start);
  for (int i = 0; i < n; i++)
    energy += all[i] * all[n + i];
  printf("entries %d energy %.7e converged %s\n", count, energy, rho < 1e-3 * n ? "yes" : "no");
  free(row), free(column), free(value), free(all);
  return 0;
}
