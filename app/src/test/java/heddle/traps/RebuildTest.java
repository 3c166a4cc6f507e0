package heddle.traps;

import heddle.testing.Build;
import heddle.testing.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One output serves every build: other sizes and other branches of an {@code #if}. */
@Execution(ExecutionMode.CONCURRENT)
class RebuildTest {
  @Test
  void boundsFollowTheSizeMacro() {
    new Trap(
            """
        #ifndef N
        #define N 8
        #endif
        enum { HALF = N / 2 };
        int table[N];
        void flat(int *a, const int *b) {
          for (int i = 0; i < N; i++) a[i] = b[i] + 1;
        }
        void grid(int a[N][N], int b[N][N]) {
          for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) a[i][j] = b[j][i] + i;
        }
        void measured(const int *b) {
          for (size_t i = 0; i < sizeof table / sizeof *table; i++) table[i] = b[i];
        }
        void ahead(int *a) {
          for (int i = 0; i < HALF; i++) a[i + 4] = a[i] + 1;
        }
        void folded(int *a) {
          for (int i = 1; i < N; i++) a[i] = N > 20 ? a[i - 1] + 1 : i;
        }
        void labelled(int k, int *a) {
          for (int i = 1; i < 8; i++)
            switch (k) {
              case N: a[i] += a[i - (k > 20)]; break;
              default: a[i] = 0;
            }
        }
        int main(void) {
          int *a = ints(N * N + 8 * N), *b = ints(N * N);
          flat(a, b);
          flat(a + 8, a);
          show(a, N * N);
          grid((void *)a, (void *)b);
          grid((void *)(a + 8 * N), (void *)a);
          show(a, N * N + 8 * N);
          measured(b);
          ahead(table);
          show(table, N);
          folded(b);
          labelled(N, b);
          show(b, N);
        }
        """)
        .parallelizes(Mode.OPENMP, "flat", "grid", "measured")
        .parallelizes(Mode.OPENMP_GPU, "flat", "grid", "measured")
        .holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE)
        .holdsOnEveryTarget("-DN=60");
  }

  @Test
  void aBranchInTheLoopOrItsFunctionMayBeSwitchedOn() {
    new Trap(
            """
        void trace(int n, int *a) {
          for (int i = 1; i < n; i++) {
            a[i] = i;
        #ifdef DEBUG
            a[i] += a[i - 1] % 5;
        #endif
          }
        }
        int peek(int n, int *a) {
          int t = 0;
          for (int i = 0; i < n; i++) { t = a[i]; a[i] = t + 1; }
        #if DEBUG > 0
          return t;
        #else
          return 0;
        #endif
        }
        int main(void) {
          int *a = ints(4000);
          trace(4000, a);
          say(peek(4000, a));
          show(a, 4000);
        }
        """)
        .parallelizes(Mode.OPENMP, "trace", "peek")
        .holdsOnEveryTarget("-DDEBUG");
  }

  @Test
  void definitionsThatTheLoopUsesMayChange() {
    new Trap(
            """
        #ifdef DEBUG
        #define AT(i) ((i) + 1)
        static int source(int i) { return i - 1; }
        #else
        #define AT(i) (i)
        static int source(int i) { return i; }
        #endif
        void byMacro(int n, int *a) {
          for (int i = 0; i < n; i++) a[AT(i)] = a[i] + 1;
        }
        void byCall(int n, int *a) {
          for (int i = 1; i < n; i++) a[i] = a[source(i)] + 1;
        }
        int main(void) {
          int *a = ints(4001), *b = ints(4000);
          byMacro(4000, a);
          byCall(4000, b);
          show(a, 4001);
          show(b, 4000);
        }
        """)
        .holds(Mode.OPENMP, Build.CLANG_RACES, "-DDEBUG")
        .holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE, "-DDEBUG");
  }
}
