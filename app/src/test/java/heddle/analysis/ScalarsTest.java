package heddle.analysis;

import static heddle.analysis.LoopAssert.assertThat;
import static heddle.analysis.LoopAssert.loopIn;
import static heddle.analysis.LoopAssert.loopsIn;

import heddle.api.LoopResult;
import heddle.testing.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Private variables, last values and reductions. */
@Execution(ExecutionMode.CONCURRENT)
class ScalarsTest {
  @Test
  void aSumInANarrowSignedTypeStaysSerial() {
    String sum = "T f(int n, T *a) { T s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }";
    assertThat(loopIn(sum.replace("T", "short"))).isRefused();
    assertThat(loopIn(sum.replace("T", "unsigned short"))).isParallel();
  }

  @Test
  void aSignedProductStaysSerialSinceAZeroMayHideThatItsPartsOverflow() {
    String product = "T f(int n, T s, T *a) { for (int i = 0; i < n; i++) s *= a[i]; return s; }";
    assertThat(loopIn(product.replace("T", "long"))).isRefused();
    assertThat(loopIn(product.replace("T", "unsigned")))
        .isParallel()
        .hasClauses("reduction(* : s)");
  }

  @Test
  void aSecondCounterIsReportedAsLinear() {
    assertThat(
            loopIn(
                "void f(int n, int *a) { int k = 0; for (int i = 0; i < n; i++) { a[k] = i; k += 2; } }"))
        .hasClauses("linear(k)");
  }

  @Test
  void variablesSetBeforeUseArePrivate() {
    assertThat(
            loopIn(
                """
        void f(int n, int a[][8]) {
          int j, t;
          for (int i = 0; i < n; i++)
            for (j = 0; j < 8; j++) { t = i + j; a[i][j] = t; }
        }"""))
        .isParallel()
        .hasClauses("private(j, t)");
  }

  @Test
  void aValueReadAfterwardsIsCopiedOut() {
    assertThat(
            loopIn(
                """
        int f(int n, int *a) {
          int t = 0;
          for (int i = 0; i < n; i++) { t = a[i]; a[i] = t + 1; }
          return t;
        }"""))
        .hasClauses("lastprivate(t)");
  }

  @Test
  void aValueFromTheIterationBeforeIsCarried() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          int previous = 0;
          for (int i = 0; i < n; i++) { int t = a[i]; a[i] = previous; previous = t; }
        }"""))
        .isSerial("`previous`");
  }

  @Test
  void aFloatingPointReductionSaysThatItReorders() {
    assertThat(
            loopIn(
                """
        double f(int n, const double *a) {
          double s = 0;
          for (int i = 0; i < n; i++) s += a[i];
          return s;
        }"""))
        .isParallel()
        .hasClauses("reduction(+ : s)")
        .matches(loop -> loop.notes().toString().contains("--exact-float"));
  }

  @Test
  void aFloatingPointMaximumNeedsAFiniteStart() {
    assertThat(
            loopIn(
                """
        double f(int n, const double *a, double m) {
          for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];
          return m;
        }"""))
        .isParallelWhen("m * 0 == 0")
        .hasClauses("reduction(max : m)");
  }

  @Test
  void aConstantJustBeforeTheLoopIsKnownToBeFinite() {
    List<LoopResult> loops =
        loopsIn(
            """
        float f(int n, const float *a, int c) {
          float m = -1e30f;
          for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];
          float nan = __builtin_nanf("");
          for (int i = 0; i < n; i++) if (a[i] > nan) nan = a[i];
          float either = 0;
          if (c) either = a[0];
          for (int i = 0; i < n; i++) if (a[i] > either) either = a[i];
          return m + nan + either;
        }""");
    assertThat(loops.get(0)).isParallel();
    assertThat(loops.get(1)).isParallelWhen("nan * 0 == 0");
    assertThat(loops.get(2)).isParallelWhen("either * 0 == 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      s += a[i];                  # +
      s = a[i] + s - 1;           # +
      if (a[i] > 2) s++;          # +
      s &= a[i];                  # &
      s |= a[i];                  # |
      s ^= a[i];                  # ^
      s = s && i < 9;             # &&
      s = s || i == 9;            # ||
      if (a[i] < s) s = a[i];     # min
      s = s > a[i] ? s : a[i];    # max
      """)
  void reductions(String update, String operator) {
    assertThat(loopIn(folding(update))).isParallel().hasClauses("reduction(" + operator + " : s)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s = a[i] - s;",
        "s = 2 * s + a[i];",
        "s += a[i]; s *= 3;",
        "s += a[i]; a[i] = s;",
        "if (s < 100) s += a[i];",
        "s += a[i] * 0.5;",
        "if (a[i] > s) s = a[i] + 5;"
      })
  void updatesWhoseOrderShowsAreNoReductions(String update) {
    assertThat(loopIn(folding(update))).isSerial("`s`");
  }

  @Test
  void exactFloatForbidsOnlyFloatingPointReductions() {
    List<LoopResult> loops =
        loopsIn(
            """
        double f(int n, const int *a) {
          double real = 0;
          long whole = 0;
          for (int i = 0; i < n; i++) real += a[i];
          for (int i = 0; i < n; i++) whole += a[i];
          return real + whole;
        }""",
            Mode.OPENMP.options().exactFloat(true).build());
    assertThat(loops.get(0)).isSerial("`real`");
    assertThat(loops.get(1)).isParallel().hasClauses("reduction(+ : whole)");
  }

  private static String folding(String update) {
    return """
        int f(int n, int *a) {
          int s = 1;
          for (int i = 0; i < n; i++) { %s }
          return s;
        }"""
        .formatted(update);
  }
}
