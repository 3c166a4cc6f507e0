// x[column[k]] has no bounds that a formula could give, so
// it takes restrict to tell x from y. Try it without.

void spmv(int rows, const int *start, const int *column,
          const double *value, const double *x, double *restrict y) {
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}
