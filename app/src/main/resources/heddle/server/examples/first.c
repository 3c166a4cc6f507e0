// Edit this file, and the output follows.
// Click a verdict in the gutter to see why.

void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

double pi(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += 4 / (1 + (double)i * i / n / n);
  return sum / n;
}

void running_total(int n, double *total, const double *x) {
  for (int i = 1; i < n; i++)
    total[i] = total[i - 1] + x[i];
}
