// Sums, extremes and counts become reductions.

double spread(int n, const double *x) {
  double low = x[0], high = x[0];
  for (int i = 1; i < n; i++) {
    if (x[i] < low) low = x[i];
    if (x[i] > high) high = x[i];
  }
  return high - low;
}

long bright(long n, const unsigned char *pixels) {
  long count = 0;
  for (long i = 0; i < n; i++)
    if (pixels[i] > 200) count++;
  return count;
}
