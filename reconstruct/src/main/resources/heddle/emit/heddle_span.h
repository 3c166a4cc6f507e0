__attribute__((unused)) static void heddle_span(int *span, long long k0, long long k1, long long j0, long long j1) {
  span[0] = (int)k0, span[1] = (int)k1, span[2] = (int)j0, span[3] = (int)j1;
}
