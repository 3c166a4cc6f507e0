package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Build;
import heddle.testing.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What was learnt from a caller holds in each build that still runs the loop in parallel. */
@Execution(ExecutionMode.CONCURRENT)
class CallerTrapsTest {
  @Test
  void aCallersBranchesAndFoldedMacrosAreTested() {
    Trap trap =
        new Trap(
            """
            #ifndef WAY
            #define WAY 2
            #endif
            static void branched(int n, int *y, const int *x, const int *at) {
              for (int i = 0; i < n; i++) y[i] = x[at[i]] + 1;
            }
            static void folded(int n, int *y, const int *x, const int *at) {
              for (int i = 0; i < n; i++) y[i] = x[at[i]] + 1;
            }
            static void first(const int *at) {
              int *a = ints(40), *b = ints(40), *from = b;
            #ifdef IN_PLACE
              from = a;
            #endif
              branched(40, a, from, at);
              show(a, 40);
            }
            static void second(const int *at) {
              int *a = ints(40), *b = ints(40), *from = b;
              static const int tiny[] = {WAY == 1};
              switch (2) {
                case WAY: break;
                default: from = a;
              }
              folded(40, a, from, at);
              show(a, 40 - tiny[0]);
            }
            int main(void) {
              int at[40], i;
              for (i = 0; i < 40; i++) at[i] = i ? i - 1 : 0;
              first(at);
              second(at);
            }
            """);
    assertThat(trap.annotated(Mode.OPENMP).output().text())
        .contains("WAY == 2", "#if !defined(IN_PLACE)")
        .doesNotContain("heddle_widen");
    trap.parallelizes(Mode.OPENMP, "branched", "folded")
        .holds(Mode.OPENMP, Build.GCC_OPENMP)
        .holds(Mode.OPENMP, Build.GCC_OPENMP, "-DIN_PLACE", "-DWAY=1");
  }
}
