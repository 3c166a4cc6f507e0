/* Each rank multiplies its own matrix, in HMPP's first spelling. */
#include <stdio.h>

/* In mpi.c, so that Heddle needs no header of MPI. */
void join(int *rank);
double leave(double part);

#pragma hmpp mv codelet, output=y
void matvec(int n, float *x, unsigned int NX[1], float *a, unsigned int NA[2], float *y,
            unsigned int NY[1]) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < n; j++) y[i] += a[i * NA[1] + j] * x[j];
  }
}

int main(void) {
  int rank = 0;
  unsigned int NX[1] = {8}, NA[2] = {8, 8}, NY[1] = {8};
  float a[64], x[32], y[32];
  join(&rank);
  for (int i = 0; i < 32; i++) x[i] = i % 5;
  for (int k = 0; k < 4; k++) {
    if (k % 2 == 0) {
      for (int i = 0; i < 64; i++) a[i] = i % 7 + k + rank;
      #pragma hmpp mv advancedload, calleeArg=a
    }
    #pragma hmpp mv callsite, advancedload:calleeArg=a, asynchronous
    matvec(8, x + k * 8, NX, a, NA, y + k * 8, NY);
    #pragma hmpp mv delegatedstore, calleeArg=y
  }
  double sum = 0;
  for (int i = 0; i < 32; i++) sum += y[i] * (i + 1);
  sum = leave(sum);
  if (rank == 0) printf("%.0f\n", sum);
  return 0;
}
