// Each of these loops stays as it is, for a reason of its own.
#include <stdio.h>

double opacity(double temperature);

void shift(int n, int *a) {
  for (int i = 0; i < n - 1; i++)
    a[i] = a[i + 1];
}

void show(int n, const int *a) {
  for (int i = 0; i < n; i++)
    printf("%d\n", a[i]);
}

// Try the comment "heddle: pure" on the line above opacity.
void absorb(int n, double *restrict out, const double *restrict t) {
  for (int i = 0; i < n; i++)
    out[i] = opacity(t[i]);
}
