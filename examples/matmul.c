/* The product of two square matrices, each stored row by row in one block. */
#include <stdio.h>
#include <stdlib.h>

void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 150;
  double *a = calloc(n * n, sizeof *a);
  double *b = calloc(n * n, sizeof *b);
  double *c = calloc(n * n, sizeof *c);
  if (!a || !b || !c)
    return 1;
  for (int i = 0; i < n * n; i++) {
    a[i] = i % 7 * 0.5;
    b[i] = i % 11 * 0.25;
  }

  multiply(n, a, b, c);

  double sum = 0;
  for (int i = 0; i < n * n; i++)
    sum += c[i] * (i % 13);
  printf("%.3f\n", sum);
  free(a);
  free(b);
  free(c);
  return 0;
}
