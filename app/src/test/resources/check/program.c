/* A whole program: its callers, its data, its arguments and the order of its threads decide. */
#include <omp.h>
#include <stdlib.h>

int turn, shared;

void copy(int n, int *out, const int *in) {
  #pragma omp parallel for /* safe */
  for (int i = 0; i < n; i++) out[i] = in[i];
}

static void wait_for_nobody(void) {
  #pragma omp critical /* safe */
  turn++;
}

int main(int argc, char **argv) {
  int a[64] = {0}, b[64];
  copy(64, b, a);
  #pragma omp parallel num_threads(2) /* race */
  {
    int seen = shared;
    wait_for_nobody();
    wait_for_nobody();
    if (omp_get_thread_num() == 0) shared = seen + 1;
  }
  int n = argc > 1 ? atoi(argv[1]) : 1;
  #pragma omp parallel for /* race */
  for (int i = 0; i < n; i++) b[i % 32] = i;
  return b[0];
}
