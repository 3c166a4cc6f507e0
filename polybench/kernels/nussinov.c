/* The most base pairs that each stretch of an RNA strand can form without crossings. */
#include <polybench.h>

void fold(int n, const char *bases, MATRIX(best, n, n)) {
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      real most = j - i > 1 ? AT(best, i + 1, j - 1) + (bases[i] + bases[j] == 3) : 0;
      for (int cut = i; cut < j; cut++) {
        real halves = AT(best, i, cut) + AT(best, cut + 1, j);
        if (halves > most) most = halves;
      }
      AT(best, i, j) = most;
    }
}

int main(void) {
  int n = SIZE(60, 180, 500, 2500);
  real *best = noise(n * n);
  char *bases = polybench_alloc_data(n, 1);
  for (int i = 0; i < n; i++) bases[i] = 4 * best[i];
  for (int i = 0; i < n * n; i++) best[i] = 0;
  TIMED(fold(n, bases, ROWS(best, n)));
  print("best", best, n * n);
}
