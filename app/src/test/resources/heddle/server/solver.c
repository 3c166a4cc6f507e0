/* Solves a dense system by conjugate gradients. The server's benchmark sends this file. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct system {
  int n;
  double *matrix;
  double *right;
};

static unsigned state = 1000003;

static double uniform(void) {
  state = state * 1664525u + 1013904223u;
  return (state >> 8) / 16777216.0;
}

double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

void axpby(int n, double a, const double *x, double b, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + b * y[i];
}

void multiply(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

/* A symmetric matrix with a dominant diagonal. */
void fill(int n, double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = i == j ? n : 1.0 / (1 + i + j);
}

static double *vector(int n) {
  double *v = calloc(n, sizeof *v);
  if (!v) {
    perror("solver");
    exit(1);
  }
  return v;
}

/* Gives the number of steps taken. */
int solve(const struct system *s, double *x, double tolerance) {
  int n = s->n;
  double *r = vector(n);
  double *p = vector(n);
  double *q = vector(n);
  axpby(n, 1, s->right, 0, r);
  axpby(n, 1, r, 0, p);

  double old = dot(n, r, r);
  int steps = 0;
  while (steps < n && sqrt(old) > tolerance) {
    multiply(n, s->matrix, p, q);
    double alpha = old / dot(n, p, q);
    axpby(n, alpha, p, 1, x);
    axpby(n, -alpha, q, 1, r);
    double now = dot(n, r, r);
    axpby(n, 1, r, now / old, p);
    old = now;
    steps++;
  }

  free(r);
  free(p);
  free(q);
  return steps;
}

int main(int argc, char **argv) {
  struct system s;
  s.n = argc > 1 ? atoi(argv[1]) : 500;
  s.matrix = vector(s.n * s.n);
  s.right = vector(s.n);
  fill(s.n, s.matrix);
  for (int i = 0; i < s.n; i++)
    s.right[i] = uniform();

  double *x = vector(s.n);
  int steps = solve(&s, x, 1e-10);
  printf("%d steps, |x| = %g\n", steps, sqrt(dot(s.n, x, x)));
  free(x);
  free(s.matrix);
  free(s.right);
  return 0;
}
