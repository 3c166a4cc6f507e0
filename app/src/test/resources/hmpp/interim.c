/* The host gets at data that a device holds. Each line that is to get a warning says so. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4 };

#pragma hmpp add codelet, target=CUDA
void add(const double *x, double *y) {
  for (int i = 0; i < N; i++) y[i] += x[i];
}

#pragma hmpp keep codelet, target=CUDA, args[v].transfer=manual
void keep(double *v) {
  for (int i = 0; i < N; i++) v[i] += 1;
}

#pragma hmpp once codelet, target=CUDA, args[w].const=true
void once(const double *w, double *y) {
  for (int i = 0; i < N; i++) y[i] += w[i];
}

#define LOAD _Pragma("hmpp add advancedload, args[x]")
#define LOADED _Pragma("hmpp add callsite, args[x].advancedload=true")
#define RELEASE _Pragma("hmpp add release")

static double sums[N];

typedef struct {
  int n;
  double *data;
} vector;

static void pointer(void) {
  double x[N] = {1}, *p = x + 1;
  LOAD
  p[0] = 2;
  LOADED /* warns */
  add(x, sums);
  RELEASE
}

static void attach(vector *v, double *data) { v->data = data; }

static void member(void) {
  double x[N] = {1};
  vector v;
  attach(&v, x);
  LOAD
  v.data[1] = 3;
  LOADED /* warns */
  add(x, sums);
  RELEASE
}

static double *stash;

static void touch(void) { stash[2] += 5; }

static void stashed(void) {
  double x[N] = {1};
  stash = x;
  LOAD
  touch();
  LOADED /* warns */
  add(x, sums);
  RELEASE
}

static double *shared(void) {
  static double cells[2 * N];
  return cells;
}

static void returned(void) {
  double *x = (double *)((uintptr_t)shared() + sizeof *x), *größe = shared();
  LOAD
  größe[1] = 7;
  LOADED /* warns */
  add(x, sums);
  RELEASE
}

static void declared(void) {
  for (int k = 0; k < 2; k++) {
    double x[N] = {k};
    if (k == 0) {
      LOAD
    }
    LOADED /* warns */
    add(x, sums);
  }
  RELEASE
}

static void step(const double *x, bool first) {
  if (first) {
    LOAD
  }
  LOADED /* warns */
  add(x, sums);
}

static void outer(void) {
  double x[N] = {0};
  for (int k = 0; k < 2; k++) {
    x[k] += 1;
    step(x, k == 0);
  }
  RELEASE
}

static void constant(void) {
  double w[N] = {1};
  for (int k = 0; k < 2; k++) {
    #pragma hmpp once callsite /* warns */
    once(w, sums);
    w[k] += 1;
  }
  #pragma hmpp once release
}

static void awaited(void) {
  double x[N] = {1}, y[N] = {0}, *p = y;
  #pragma hmpp add callsite, asynchronous /* warns */
  add(x, y);
  sums[0] += p[0];
  #pragma hmpp add synchronize
}

static void begin(double *v) {
  #pragma hmpp keep callsite /* warns */
  keep(v);
}

static void finish(void) {
  #pragma hmpp keep delegatedstore
}

static void peeked(void) {
  double v[N] = {0};
  begin(v);
  sums[1] += v[0];
  finish();
  #pragma hmpp keep release
}

static double *fresh(void) {
  double *memory = calloc(N, sizeof *memory);
  return memory;
}

static void turn(const double *x, bool first) {
  if (first) {
    LOAD
  }
  LOADED
  add(x, sums);
}

static void advance(double *v) {
  #pragma hmpp keep callsite
  keep(v);
}

/* Here all promises hold, across functions and beside other arrays from the same allocator. */
static void resident(void) {
  double *x = fresh(), *v = fresh(), *other = fresh();
  x[0] = 1;
  for (int k = 0; k < 3; k++) {
    other[k] = k;
    turn(x, k == 0);
  }
  #pragma hmpp keep advancedload
  for (int k = 0; k < 3; k++) advance(v);
  finish();
  sums[2] += v[0];
  RELEASE
  #pragma hmpp keep release
  free(x), free(v), free(other);
}

#define PLAY(scene) scene(), printf("%g %g %g %g\n", sums[0], sums[1], sums[2], sums[3])

int main(void) {
  PLAY(resident);
  fprintf(stderr, "heddle: the rest\n");
  PLAY(pointer), PLAY(member), PLAY(stashed), PLAY(returned), PLAY(declared);
  PLAY(constant), PLAY(awaited), PLAY(outer), PLAY(peeked);
  return 0;
}
