/* Nests that need every part of the kernels' library, at sizes that are no multiple of a tile. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void product(int m, int n, int p, double a[m][p], double b[p][n], double c[m][n]) {
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) c[i][j] *= 0.5;
    for (int k = 0; k < p; k++)
      for (int j = 0; j < n; j++) c[i][j] -= a[i][k] * b[k][j]; /* one term */
  }
}

/* The other triangle of a holds infinities. */
void triangle(int m, int n, double a[m][m], double b[m][n], double c[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k <= i; k++) c[i][j] += a[i][k] * b[k][j];
}

void factor(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[k][j];
      a[i][j] /= a[j][j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++) a[i][j] -= a[i][k] * a[k][j];
  }
}

void sweep(int steps, int n, double a[n][n]) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i + 1][j + 1]) / 3;
}

double normalize(int m, int n, double a[m][n]) {
  double norm = 0;
  for (int k = 0; k < n; k++) {
    norm = 0;
    for (int i = 0; i < m; i++) norm += a[i][k] * a[i][k];
    for (int i = 0; i < m; i++) a[i][k] /= sqrt(norm);
    for (int j = k + 1; j < n; j++)
      for (int i = 0; i < m; i++) a[i][j] += a[i][k];
  }
  return norm;
}

void rows(int n, const int *start, const double *value, double *sum) {
  for (int i = 0; i < n; i++)
    for (int j = start[i]; j < start[i + 1]; j++) sum[i] += value[j];
}

void count(int n, const double *value, int *seen) {
  int bins[4] = {0};
  for (int i = 0; i < n; i++) bins[(int)value[i] & 3] += 2;
  *seen = bins[0] + 3 * bins[1];
}

void reverse(int n, double a[n][300]) {
  double row[300];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 300; j++) row[j] = a[i][j];
    row[0] += row[299];
    for (int j = 0; j < 300; j++) a[i][j] = row[j * j % 300];
  }
}

static double *numbers(int count) {
  static unsigned state = 1;
  double *all = malloc(count * sizeof *all);
  for (int i = 0; i < count; i++) all[i] = 1 + ((state = state * 1664525 + 1013904223) >> 22) / 1024.0;
  return all;
}

static void show(int count, const double *all) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum = 0.999 * sum + all[i];
  printf("%.9f\n", sum);
}

int main(void) {
  enum { M = 70, N = 131, P = 19, SMALL = 9 };
  double *a = numbers(M * M), *b = numbers(M * N), *c = numbers(M * N), *d = numbers(SMALL * SMALL);
  product(M, N, P, (void *)a, (void *)b, (void *)c);
  show(M * N, c);
  for (int at = 0, i = 0; at < M * M; i += ++at % M == 0)
    if (at % M > i) a[at] = INFINITY;
  triangle(M, N, (void *)a, (void *)b, (void *)c);
  show(M * N, c);
  for (int at = 0; at < SMALL * SMALL; at += SMALL + 1) d[at] += SMALL;
  factor(SMALL, (void *)d);
  sweep(2, SMALL, (void *)d);
  show(SMALL * SMALL, d);
  printf("%.9f\n", normalize(M, 3, (void *)b));
  int start[] = {0, 0, 1, 40, 40, 140, 141};
  rows(6, start, b, c);
  show(6, c);
  reverse(3, (void *)c);
  show(900, c);
  int seen;
  count(M * N, b, &seen);
  printf("%d\n", seen);
  return 0;
}
