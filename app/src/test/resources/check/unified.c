/* A device that shares the host's memory needs no clauses. */

#pragma omp requires unified_shared_memory /* undecided */

int main(void) {
  double x[8], y[8] = {0}, *p = x;
  #pragma omp target map(to: y) /* undecided */
  for (int i = 0; i < 8; i++) y[i] = p[i] = i;
  return x[3] != y[3];
}
