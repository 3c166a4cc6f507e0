/* Heat spreads over a plate. The time loop is serial, and each sweep inside it is parallel. */
#include <stdio.h>

#ifndef N
#define N 250
#endif

static double plate[N][N], next[N][N];

void relax(int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        next[i][j] = (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]) / 4;
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        plate[i][j] = next[i][j];
  }
}

int main(void) {
  for (int j = 0; j < N; j++)
    plate[0][j] = 100;

  relax(20);

  double heat = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      heat += plate[i][j];
  printf("%.3f\n", heat);
  return 0;
}
