/* Codelets that a copy of their arrays, or of their text, could easily get wrong. */
#include <stdio.h>

#ifndef FACTOR
#define FACTOR 3
#endif
#ifdef OTHER
static const int bias = 5;
#else
static const int bias = 1;
#endif

/* The host's loop stands between two kernels, and the array starts before its pointer. */
#pragma hmpp mixed codelet, target=CUDA
void mixed(int n, double *y, double *total) {
  for (int i = -1; i < n; i++) y[i] += bias;
  for (int i = 0; i < n; i++) y[i] += y[i - 1];
  double sum = 0;
  for (int i = 0; i < n; i++) sum += y[i] *= FACTOR;
  *total = sum;
}

/* One array may be null, one is only tested, and the output has gaps. */
#pragma hmpp optional codelet, target=CUDA, args[mask;y].size={n}
void optional(int n, const double *mask, const int *flag, double *y) {
  double base = flag ? 100 : 0;
  for (int i = 0; i < n; i += 2) y[i] = base;
  if (mask)
    for (int i = 0; i < n; i += 2) y[i] += mask[i];
}

#pragma hmpp between codelet, target=CUDA, args[first;end].size={1}
void between(double *first, double *end) {
  for (double *at = first; at < end; at++) *at += 1;
}

static void show(const double *y) {
  for (int i = 0; i < 8; i++) printf("%g%c", y[i], i < 7 ? ' ' : '\n');
}

int main(void) {
  double y[8] = {1, 2, 3, 4, 5, 6, 7, 8}, z[8] = {8, 7, 6, 5, 4, 3, 2, 1};
  int one = 1;
  #pragma hmpp mixed callsite
  mixed(7, y + 1, &z[2]);
  show(y);
  #pragma hmpp optional callsite
  optional(8, NULL, &one, y);
  show(y);
  #pragma hmpp optional callsite
  optional(8, z, NULL, y);
  show(y);
  #pragma hmpp between callsite
  between(y, y + 8);
  show(y);
  return 0;
}
