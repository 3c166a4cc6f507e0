// Directives as somebody left them. One fault has a fix.

double energy(int n, const double *v) {
  double sum = 0;
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    sum += v[i] * v[i];
  return sum;
}

void squares(int n, double *a) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = a[i] * a[i];
}

void shift(int n, double *a) {
  #pragma omp parallel for
  for (int i = 0; i < n - 1; i++)
    a[i] = a[i + 1];
}
