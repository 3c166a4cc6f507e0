/* Twelve rows of a matrix product. A span is a row's first and end k, then its first and end j. */
struct heddle_strip_double {
  double rows[12][264], sums[12][384];
  int spans[12][4];
};
/* Adds rows[r][k] * panel(k, j) to sums[r][j] in the order of k, and clears the spans. */
#if defined __clang__ && defined __AVX512F__
__attribute__((min_vector_width(512)))
#endif
__attribute__((unused, noinline)) static void heddle_multiply_double(struct heddle_strip_double *strip, const double *panel, int depth) {
#if defined __AVX512F__
  enum { heddle_bytes = 64, heddle_rows = 12 };
#elif defined __AVX__
  enum { heddle_bytes = 32, heddle_rows = 6 };
#else
  enum { heddle_bytes = 16, heddle_rows = 6 };
#endif
  enum { heddle_lanes = heddle_bytes / sizeof(double), heddle_slice = 128 / sizeof(double) };
  typedef double heddle_vector __attribute__((vector_size(heddle_bytes), aligned(sizeof(double)), may_alias));
  for (int top = 0; top < 12; top += heddle_rows) {
    /* The k that all these rows have, and the j that any has. */
    int k0 = 0, k1 = depth, j0 = 384, j1 = 0, ragged = 0;
    for (int r = top; r < top + heddle_rows; r++) {
      const int *span = strip->spans[r];
      if (span[0] >= span[1]) continue;
      k0 = span[0] > k0 ? span[0] : k0, k1 = span[1] < k1 ? span[1] : k1;
      j0 = span[2] < j0 ? span[2] : j0, j1 = span[3] > j1 ? span[3] : j1;
    }
    if (k0 > k1) k0 = k1;
    for (int r = top; r < top + heddle_rows; r++) ragged |= strip->spans[r][0] < k0 || strip->spans[r][1] > k1;
    for (int j = j0 - j0 % (2 * heddle_lanes); j < j1; j += 2 * heddle_lanes) {
      const double *slice = panel + j / heddle_slice * depth * heddle_slice + j % heddle_slice;
      for (int side = 0; side < 2; side++) {
        /* Before and after the common k, each row goes by itself. */
        for (int r = top; ragged && r < top + heddle_rows; r++) {
          heddle_vector *sum = (heddle_vector *)&strip->sums[r][j], left = sum[0], right = sum[1];
          const int *span = strip->spans[r];
          for (int k = side && k1 > span[0] ? k1 : span[0]; k < (side ? span[1] : k0); k++) {
            const heddle_vector *factor = (const heddle_vector *)(slice + k * heddle_slice);
            left += strip->rows[r][k] * factor[0], right += strip->rows[r][k] * factor[1];
          }
          sum[0] = left, sum[1] = right;
        }
        if (side) break;
        heddle_vector block[heddle_rows][2];
#pragma GCC unroll 24
        for (int v = 0; v < 2 * heddle_rows; v++) block[v / 2][v % 2] = ((heddle_vector *)&strip->sums[top + v / 2][j])[v % 2];
        for (int k = k0; k < k1; k++) {
          const heddle_vector *factor = (const heddle_vector *)(slice + k * heddle_slice);
#pragma GCC unroll 24
          for (int v = 0; v < 2 * heddle_rows; v++) block[v / 2][v % 2] += strip->rows[top + v / 2][k] * factor[v % 2];
        }
#pragma GCC unroll 24
        for (int v = 0; v < 2 * heddle_rows; v++) ((heddle_vector *)&strip->sums[top + v / 2][j])[v % 2] = block[v / 2][v % 2];
      }
    }
  }
  __builtin_memset(strip->spans, 0, sizeof strip->spans);
}
