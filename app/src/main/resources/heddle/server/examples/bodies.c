// pull() is in another file. Heddle reads what it does there.
#include "gravity.h"

void accelerate(int n, const struct body *bodies, double *ax) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += pull(&bodies[i], &bodies[j]);
    ax[i] = sum;
  }
}
