#include "show.h"

#define N 24

static double product(int n, double (*a)[N], double (*b)[N], double (*c)[N]) {
  int i, j, k;
  double trace = 0;
  #pragma acc data region copyin(a[0:n - 1][0:n - 1], b[0:n][0:n - 1]), copyout(c[0:n - 1][0:n - 1])
  {
    #pragma acc region
    {
      #pragma acc for parallel(4) independent
      for (i = 0; i < n; i++)
        #pragma acc for vector(32) independent
        for (j = 0; j < n; j++) {
          c[i][j] = 0;
          #pragma acc for seq
          for (k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
        }
    }
    #pragma acc region for independent
    for (i = 0; i < n; i++) trace += c[i][i];
  }
  return trace;
}

static void only_a_wish(int n, const double *a, double *b) {
  #pragma acc region if (n > 2)
  {
    #pragma acc for parallel
    for (int i = 0; i < n; i++) b[i] += a[i];
  }
}

int main(void) {
  double *a = fresh(N * N), *b = fresh((N - 2) * N), *c = fresh(N * N);
  printf("trace %.3f\n", product(N - 2, (double (*)[N])a, (double (*)[N])b, (double (*)[N])c));
  show("product", N * N, c);
  only_a_wish(N, a, c), only_a_wish(N, c, c + 1), show("only_a_wish", N + 1, c);
  return 0;
}
