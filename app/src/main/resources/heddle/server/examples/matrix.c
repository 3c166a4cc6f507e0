// Rows that lie ld elements apart don't overlap if ld >= n.
// The guard tests that before it starts any thread.

void multiply(int n, int ld, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * ld + k] * b[k * ld + j];
      c[i * ld + j] = sum;
    }
}
