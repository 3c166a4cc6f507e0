/* The two products of a biconjugate gradient step: q := A p and s := A' r. */
#include <polybench.h>

void bicg(int m, int n, MATRIX(a, m, n), const real *p, const real *r, real *q, real *s) {
  for (int j = 0; j < n; j++) s[j] = 0;
  for (int i = 0; i < m; i++) {
    real dot = 0;
    for (int j = 0; j < n; j++) {
      dot += AT(a, i, j) * p[j];
      s[j] += AT(a, i, j) * r[i];
    }
    q[i] = dot;
  }
}

int main(void) {
  int n = SIZE(40, 120, 400, 1900), m = n + n / 10;
  real *a = noise(m * n), *p = noise(n), *r = noise(m), *q = noise(m), *s = noise(n);
  TIMED(bicg(m, n, ROWS(a, n), p, r, q, s));
  print("q", q, m);
  print("s", s, n);
}
