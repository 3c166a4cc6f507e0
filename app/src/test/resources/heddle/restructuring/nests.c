#include <stdio.h>
#include <stdlib.h>

#define W 80
#define SIZE 9
#define PARAMETERS \
  int n, int m, int ld, real *pa, real *pb, real *pc, real *x, real *y, real *scratch, \
      const int *at, real **rows
typedef REAL real;

static void damp(real *cell, real more) { *cell = *cell * 0.5f + more; }

FUNCTIONS

static real (*const pairs[][2])(PARAMETERS) = {PAIRS};

/* n, m, ld, and how far b starts from a. */
static const int calls[][4] = {{35, 19, W, W * W}, {7, 13, W, W * W}, {1, 2, W, W * W},
                               {0, 3, W, W * W},   {5, 6, 3, W * W},  {6, 5, W, W}};

static int differ(real ours, real theirs) {
  real gap = ours > theirs ? ours - theirs : theirs - ours;
  return ours != theirs && (ours == ours || theirs == theirs) && !(gap <= TOLERANCE * theirs);
}

// heddle: off
int main(void) {
  enum { CELLS = 3 * W * W + 3 * W + 1 };
  int at[W], faults = 0;
  for (int i = 0; i < W; i++) at[i] = i * 7 % 11;
  for (unsigned f = 0; f < sizeof pairs / sizeof *pairs; f++)
    for (unsigned c = 0; c < sizeof calls / sizeof *calls; c++) {
      real *data[2];
      for (int version = 0; version < 2; version++) {
        real *a = data[version] = malloc(CELLS * sizeof *a), *x = a + 3 * W * W;
        for (int i = 0; i < CELLS; i++) a[i] = (i * 37 % 101 + 1) / 1024.0f;
        real *rows[3 * W], *starts[] = {a, a + calls[c][3], a + 2 * W * W};
        for (int i = 0; i < 3 * W; i++) rows[i] = starts[i / W] + i * 7 % W * calls[c][2];
        x[3 * W] = pairs[f][version](calls[c][0], calls[c][1], calls[c][2], a, a + calls[c][3],
                                     a + 2 * W * W, x, x + W, x + 2 * W, at, rows);
      }
      for (int i = 0; i < CELLS; i++)
        if (differ(data[0][i], data[1][i])) {
          printf("nest%u, call %u, cell %d: %g for %g\n", f, c, i, data[0][i], data[1][i]);
          faults++;
          break;
        }
      free(data[0]), free(data[1]);
    }
  if (!faults) puts("none");
  return 0;
}
