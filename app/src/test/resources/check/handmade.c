/* A program without inputs, whose threads order each other by hand. Only all of its runs together are a proof. */
#include <omp.h>
#include <stdio.h>

int where[8] = {3, 1, 7, 0, 2, 6, 5, 4};
int letter, posted, arrived[2];
omp_lock_t baton;

static void meet(int me, int round) {
  #pragma omp critical /* safe */
  arrived[me] = round;
  for (int other = 0; other < round;) {
    #pragma omp critical /* safe */
    other = arrived[1 - me];
  }
}

int main(void) {
  int a[8];
  #pragma omp parallel for /* safe */
  for (int i = 0; i < 8; i++) a[where[i]] = i;
  #pragma omp parallel sections /* safe */
  {
    {
      letter = a[0];
      #pragma omp atomic write seq_cst /* safe */
      posted = 1;
    }
    #pragma omp section /* safe */
    {
      for (int seen = 0; !seen;) {
        #pragma omp atomic read seq_cst /* safe */
        seen = posted;
      }
      letter++;
    }
  }
  omp_init_lock(&baton);
  #pragma omp parallel num_threads(2) /* safe */
  {
    int me = omp_get_thread_num();
    if (me == 0) omp_set_lock(&baton);
    #pragma omp barrier /* safe */
    if (me == 1) omp_set_lock(&baton);
    letter += me;
    omp_unset_lock(&baton);
    meet(me, 1);
    if (me == 1) letter++;
    meet(me, 2);
    printf("%d\n", letter);
  }
  return 0;
}
