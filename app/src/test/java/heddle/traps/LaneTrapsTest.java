package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Options;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Vector lanes and collapsed loops on the host, which no {@code if} clause switches off. */
@Execution(ExecutionMode.CONCURRENT)
class LaneTrapsTest {
  private static final String SUMS =
      """
      double *reals(int n) {
        double *a = (double *)malloc(n * sizeof *a);
        for (int i = 0, x = 1; i < n; i++) a[i] = x = (x * 7 + 3) % 13;
        return a;
      }
      void rows(int n, int m, const double *a, const double *x, double *y) {
        for (int i = 0; i < n; i++)
          for (int j = 0; j < m; j++) y[i] = y[i] + a[i * m + j] * x[j];
      }
      double shift(int n, double *to, const double *from) {
        double sum = 0;
        for (int i = 0; i < n; i++) sum += to[i] = from[i] + 1;
        return sum;
      }
      void inner(int n, int m, double *to, const double *from, double *y) {
        for (int i = 0; i < n; i++) {
          double sum = 0;
          for (int j = 1; j < m; j++) sum += to[i * m + j] = from[i * m + j - 1] + 1;
          y[i] = sum;
        }
      }
      double local(int n, int k, const double *a) {
        double sum = 0;
        for (int i = 0; i < n; i++) {
          double t[2];
          t[0] = a[i], t[1] = 2 * a[i];
          sum += t[k];
        }
        return sum;
      }
      int main(void) {
        double *a = reals(401), *x = reals(100), *y = reals(4);
        say(local(400, a[0] > 0, a));
        rows(4, 100, a, x, y), rows(4, 0, NULL, NULL, NULL), rows(1, 100, a, x, x + 50);
        say(shift(400, a + 1, a)), say(shift(400, a, a)), say(shift(100, x, a));
        show(y, 8), inner(4, 100, a, a, y), show(y, 8), inner(1, 100, x, a, y);
        show(a, 802), show(x, 200), show(y, 8);
      }""";

  @Test
  void sumsGoOnLanesOnlyWhereTheirArraysAreApart() {
    Trap trap = new Trap(SUMS).holdsOnThreads().holds(Mode.OPENMP, Build.CLANG_RACES);
    assertThat(trap.annotated(Mode.OPENMP).output().text())
        .containsSubsequence(
            "void rows", "omp simd reduction(+ : heddle_total)",
            "double shift", "omp parallel for reduction(+ : sum)",
            "void inner", "omp simd reduction(+ : sum)");
  }

  @Test
  void aSumThatIsTooShortForThreadsKeepsItsLanesUnlessFloatsAreExact() {
    Annotated annotated = new Trap(SUMS).annotated(Options.builder().build());
    assertThat(annotated.output().text())
        .containsSubsequence(
            "double shift", "parallel for", "else", "omp simd", "else", "void inner");
    assertThat(annotated.output().text()).doesNotContainPattern("(?s)double local.*simd");
    assertThat(annotated.output().strip().text()).isEqualTo(annotated.input().text());
    annotated.assertSameResults(Build.CLANG_OPENMP);
    annotated.assertSameResults(Build.CLANG_RACES);
    assertThat(new Trap(SUMS).annotated(Options.builder().exactFloat(true).build()).output().text())
        .doesNotContain("simd");
  }

  @Test
  void extremesAndLoopsThatClangWouldWarnOfStayOffTheLanes() {
    Trap trap =
        new Trap(
            """
        #include <math.h>
        void least(int n, const double *a, double *b) {
          for (int i = 0; i < n; i++)
            for (int k = 0; k < n; k++) b[i] = a[i * n + k] < b[i] ? a[i * n + k] : b[i];
        }
        void some(int n, const double *a, double *b) {
          for (int i = 0; i < n; i++) {
            double sum = 0;
            long double wide = 0;
            for (int k = 0; k < n; k++) if (a[i + k] < 2) sum += a[i + k];
            for (int k = 0; k < n; k++) wide += a[k];
            b[i] = sum + wide;
          }
        }
        int main(void) {
          double a[4] = {INFINITY, INFINITY, 1, 2}, b[2] = {INFINITY, INFINITY};
          least(2, a, b), show(b, 4), some(2, a, b), show(b, 4);
        }""");
    trap.parallelizes(Mode.OPENMP, "least", "some").holdsOnEveryTarget();
    assertThat(trap.annotated(Mode.OPENMP).output().text()).doesNotContain("simd");
    assertThat(trap.annotated(Mode.OPENMP_GPU).output().text()).doesNotContain("reduction(min");
  }

  @Test
  void aShortOuterLoopIsCollapsedIfTheInnerOneIsParallelToo() {
    Trap trap =
        new Trap(
                """
        void planes(int n, int *to, const int *from) {
          for (int c = 0; c < 3; c++)
            for (int i = 0; i < n; i++) to[c * 40 + i] = from[c * 40 + n - 1 - i] + c;
        }
        void pairs(int n, int (*a)[40]) {
          for (int c = 0; c < 3; c++)
            for (int i = 0; i < n; i++) a[c][i] += c;
        }
        void prefix(int n, int (*a)[40]) {
          for (int c = 0; c < 3; c++)
            for (int i = 1; i < n; i++) a[c][i] += a[c][i - 1];
        }
        int main(void) {
          int *a = ints(120), *b = ints(120);
          planes(40, a, b), planes(40, a, a), planes(0, NULL, NULL), show(a, 120);
          pairs(40, (int (*)[40])a), pairs(-5, NULL), prefix(40, (int (*)[40])a), show(a, 120);
        }""")
            .parallelizes(Mode.OPENMP, "planes", "pairs", "prefix")
            .holdsOnThreads();
    assertThat(trap.annotated(Mode.OPENMP).output().text())
        .containsPattern("(?s)void pairs.*collapse\\(2\\).*void prefix")
        .doesNotContainPattern("(?s)void prefix.*collapse");
  }
}
