/* Products of a sparse matrix in compressed rows, whose rows have from 1 to 2,000 entries.

   usage: sparse [ROWS [PRODUCTS]] */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Repeats x = (x + A x) / 2, with y for scratch space. */
static void smooth(int n, int products, const int *row, const int *column, const double *value,
                   double *x, double *y) {
  for (int product = 0; product < products; product++) {
    #pragma omp parallel for schedule(dynamic, 64)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = row[i]; j < row[i + 1]; j++)
        sum += value[j] * x[column[j]];
      y[i] = sum;
    }
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
      x[i] = (x[i] + y[i]) / 2;
  }
}

/* The same in every run. */
static unsigned draw(unsigned limit) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return (unsigned)(state >> 33) % limit;
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 200000, products = argc > 2 ? atoi(argv[2]) : 200;
  if (n < 1 || n > 1000000 || products < 1) return fputs("usage: sparse [ROWS [PRODUCTS]]\n", stderr), 2;
  int *row = malloc((n + 1) * sizeof *row);
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  if (!row || !x || !y) return fputs("out of memory\n", stderr), 1;
  /* Most rows are short, and one in fifty is long. */
  row[0] = 0;
  for (int i = 0; i < n; i++)
    row[i + 1] = row[i] + 1 + (int)draw(draw(50) == 0 ? 2000 : 80);
  int *column = malloc(row[n] * sizeof *column);
  double *value = malloc(row[n] * sizeof *value);
  if (!column || !value) return fputs("out of memory\n", stderr), 1;
  for (int i = 0; i < n; i++) {
    x[i] = y[i] = draw(1000) / 1000.0;
    for (int j = row[i], at = i; j < row[i + 1]; j++) {
      column[j] = at = (at + 1 + (int)draw(4)) % n;
      value[j] = (0.5 + draw(1000) / 1000.0) / (row[i + 1] - row[i]);
    }
  }

  double start = now(), total = 0;
  smooth(n, products, row, column, value, x, y);
  fprintf(stderr, "%.6f s\n", now() - start);
  for (int i = 0; i < n; i++)
    total += (i % 7 + 1) * x[i];
  printf("entries %d total %.9e\n", row[n], total);
  free(row), free(column), free(value), free(x), free(y);
  return 0;
}
