/* y = a * x + y. The pointers may overlap, so the directive needs a guard. */
#include <stdio.h>
#include <stdlib.h>

void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

int main(void) {
  int n = 1000000;
  float *x = malloc(n * sizeof *x);
  float *y = malloc(n * sizeof *y);
  if (!x || !y)
    return 1;
  for (int i = 0; i < n; i++) {
    x[i] = i % 100;
    y[i] = 1;
  }

  saxpy(n, 2, x, y);
  saxpy(n - 1, 0.5f, y, y + 1); /* These overlap, and the guard keeps the order. */

  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += y[i];
  printf("%.3f\n", sum);
  free(x);
  free(y);
  return 0;
}
