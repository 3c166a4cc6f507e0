/* Directives and declarations as people write them. Each line that is to get a note says so. */
#include <stdio.h>

#define CUDA 1
#define size 4
#define EITHER m > 100 || m == 2

typedef struct {
  int key;
  double value;
} entry;

#pragma hmpp größe$1 codelet, target=CUDA, args[p].size={size}
void fields(entry *p,
#ifdef WIDE
            long n
#else
            register int n
#endif
) {
  for (int i = 0; i < n; i++) p[i].value = i;
}

#pragma hmpp either codelet, target=SSE, cond="n == 4 && EITHER"
#pragma hmpp either codelet, target=SSE, cond="(size == n) && m"
void either(int n, int m, double *y) {
  for (int i = 0; i < n; i++) y[i] += m;
}

#pragma hmpp typo codelet, cond="n = 3" /* warns */
void typo(int n, double *y) {
  for (int i = 0; i < n; i++) y[i] += 1;
}

#pragma hmpp line codelet /* warns */
void line(double *y) { *y += __LINE__; }

#pragma hmpp scale codelet /* warns */
void scale(double scale, double *y) { *y *= scale; }

#pragma hmpp first codelet /* warns */
double first(double *y) { return *y; }

static void fill(double *p, int n) {
  if (n) p[n - 1] += n, fill(p, n - 1);
}

#pragma hmpp cast codelet, args[x].size={n} /* warns */
void cast(int n, const double *x) { fill((double *)x, n); }

/* Its last parameter only looks like the extents of the one before. */
#pragma hmpp keyed codelet /* warns */
void keyed(double *y, const unsigned key[2]) {
  for (int i = 0; i < 2; i++) y[key[i]] += 1;
}

int main(void) {
  entry all[size] = {{1, 1}, {2, 2}, {3, 3}, {4, 4}};
  double y[size] = {0};
  unsigned key[2] = {1, 1};
  #pragma hmpp größe$1 callsite
  fields(all, size);
  #pragma hmpp either callsite
  either(2, 2, y);
  #pragma hmpp either callsite
  either(4, 3, y);
  #pragma hmpp typo callsite
  typo(size, y);
  #pragma hmpp line callsite
  line(y);
  #pragma hmpp scale callsite
  scale(2, y);
  #pragma hmpp first callsite /* warns */
  y[1] += first(y);
  #pragma hmpp cast callsite
  cast(size, y);
  #pragma hmpp keyed callsite
  keyed(y, key);
  for (int i = 0; i < size; i++) printf("%d %g %g\n", all[i].key, all[i].value, y[i]);
  return 0;
}
