/* A `declare` keeps data on the device, where the clauses of a kernel neither copy nor miss it. */

#pragma omp declare target
double table[8];
int scale = 1;
#pragma omp end declare target

int main(void) {
  double out[8];
  #pragma omp target map(alloc: table) /* undecided */
  for (int i = 0; i < 8; i++) table[i] = i;
  #pragma omp target map(from: table, out) /* undecided */
  for (int i = 0; i < 8; i++) out[i] = table[i];
  scale = 2;
  #pragma omp target map(tofrom: out) /* undecided */
  for (int i = 0; i < 8; i++) out[i] *= scale;
  return out[1] < 0;
}
