/* What the kernels share: sizes, the forms of an array, inputs, the timer and the output. */
#ifndef POLYBENCH_H
#define POLYBENCH_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef REAL
#define REAL double
#endif
typedef REAL real;

#if defined MINI_DATASET
#define SIZE(mini, small, medium, large) mini
#elif defined SMALL_DATASET
#define SIZE(mini, small, medium, large) small
#elif defined MEDIUM_DATASET
#define SIZE(mini, small, medium, large) medium
#else
#define SIZE(mini, small, medium, large) large
#endif

/* MATRIX and CUBE declare a parameter, AT and AT3 name an element, and ROWS and PLANES pass a block. */
#ifdef FLAT
#define MATRIX(a, rows, columns) real *a, int a##_ld
#define CUBE(a, planes, rows, columns) real *a, int a##_rows, int a##_ld
#define AT(a, i, j) a[(i) * a##_ld + (j)]
#define AT3(a, i, j, k) a[((i) * a##_rows + (j)) * a##_ld + (k)]
#define ROWS(a, columns) a, columns
#define PLANES(a, rows, columns) a, rows, columns
#else
#ifdef ROW_POINTERS
#define MATRIX(a, rows, columns) real **a
#define ROWS(a, columns) rows_of(a, columns)
#else
#define MATRIX(a, rows, columns) real a[rows][columns]
#define ROWS(a, columns) (real (*)[columns]) a
#endif
#define CUBE(a, planes, rows, columns) real a[planes][rows][columns]
#define AT(a, i, j) a[i][j]
#define AT3(a, i, j, k) a[i][j][k]
#define PLANES(a, rows, columns) (real (*)[rows][columns]) a
#endif

void *polybench_alloc_data(unsigned long long count, int size);
void polybench_timer_start(void);
void polybench_timer_stop(void);

#define TIMED(call) (polybench_timer_start(), call, polybench_timer_stop())

#ifdef ROW_POINTERS
/* A block has its length in the page before it. */
static inline real *block(int count) {
  int *page = polybench_alloc_data(4096 + count * sizeof(real), 1);
  page[1023] = count;
  return (real *)(page + 1024);
}

static inline real **rows_of(real *a, int columns) {
  int count = ((int *)a)[-1] / columns;
  real **rows = malloc(count * sizeof *rows);
  for (int i = 0; i < count; i++) rows[i] = a + i * columns;
  return rows;
}
#else
static inline real *block(int count) { return polybench_alloc_data(count, sizeof(real)); }
#endif

/* Numbers in [0, 1), the same in every run. */
static inline real *noise(int count) {
  static unsigned state = 1;
  real *a = block(count);
  for (int i = 0; i < count; i++) {
    state = state * 1664525 + 1013904223;
    a[i] = (state >> 12) / (real)(1 << 20);
  }
  return a;
}

/* A symmetric matrix whose diagonal dominates, so that it is positive definite and needs no pivots. */
static inline real *dominant(int n) {
  real *a = noise(n * n);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) a[i * n + j] = a[j * n + i];
    a[i * n + i] += n;
  }
  return a;
}

static inline void print(const char *name, const real *a, int count) {
  fprintf(stderr, "\n%s:", name);
  for (int i = 0; i < count; i++) fprintf(stderr, " %.17g", a[i]);
}

#endif
