/* What the programs that are translated share. */
#include <stdio.h>
#include <stdlib.h>

/* Exactly as long as asked, so that a transfer which is too wide is caught. */
static double *fresh(int n) {
  double *a = (double *)malloc(n * sizeof *a);
  for (int i = 0; i < n; i++) a[i] = i * 7 % 11;
  return a;
}

static void show(const char *name, int n, const double *a) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * (i % 5 + 1);
  printf("%s %.3f\n", name, sum);
}
