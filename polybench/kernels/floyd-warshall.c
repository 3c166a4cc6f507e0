/* The lengths of the shortest paths between all pairs of vertices. */
#include <polybench.h>

void shortest_paths(int n, MATRIX(d, n, n)) {
  for (int via = 0; via < n; via++)
    for (int from = 0; from < n; from++)
      for (int to = 0; to < n; to++) {
        real detour = AT(d, from, via) + AT(d, via, to);
        if (detour < AT(d, from, to)) AT(d, from, to) = detour;
      }
}

int main(void) {
  int n = SIZE(60, 180, 500, 2000);
  real *d = noise(n * n);
  TIMED(shortest_paths(n, ROWS(d, n)));
  print("d", d, n * n);
}
