// Written for threads. A GPU must also know which data to move.

void smooth(int steps, int n, double *u, double *next) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      next[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
    #pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      u[i] = next[i];
  }
}
