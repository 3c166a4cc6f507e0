// The time loop is serial, and each sweep inside it is parallel.
// On a GPU, the plate stays there for all the steps.

#define N 2000

double plate[N][N], next[N][N];

void relax(int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        next[i][j] = (plate[i - 1][j] + plate[i + 1][j]
                    + plate[i][j - 1] + plate[i][j + 1]) / 4;
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        plate[i][j] = next[i][j];
  }
}
