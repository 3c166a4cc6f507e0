package heddle.analysis;

import static heddle.analysis.LoopAssert.assertThat;
import static heddle.analysis.LoopAssert.loopIn;
import static heddle.analysis.LoopAssert.loopsIn;

import heddle.api.LoopResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Which loops are parallel, under which conditions, and the witness where one isn't. */
@Execution(ExecutionMode.CONCURRENT)
class DependenceTest {
  @Test
  void evenAndOddElementsNeverMeet() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int i = 0; i < n; i++) a[2 * i] = a[2 * i + 1];
        }"""))
        .isParallel();
  }

  @Test
  void noWitnessLiesPastTheEndOfAnUncountedLoop() {
    assertThat(
            loopIn(
                """
        void f(int m, unsigned *a) {
          for (int i = 7; i > 0; i--)
            for (unsigned long j = -1; j < m; j++) a[i % 2] = a[i];
        }"""))
        .isUnknown();
  }

  @Test
  void halvesNeverMeet() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] = a[i + n];
        }"""))
        .isParallel();
  }

  @Test
  void denseRowsNeedNoGuard() {
    assertThat(
            loopIn(
                """
        void f(int n, int m, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i * m + j] = i;
        }"""))
        .isParallel();
  }

  @Test
  void aPackedTriangleNeedsNoGuard() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j <= i; j++) a[i * (i + 1) / 2 + j] = i;
        }"""))
        .isParallel();
  }

  @Test
  void rowsNeedALeadingDimensionAtLeastAsWide() {
    assertThat(
            loopIn(
                """
        void clear(int n, int m, int ld, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i * ld + j] = i;
        }"""))
        .isParallelWhen("ld >= m");
  }

  @Test
  void aStrideMustNotBeZero() {
    assertThat(
            loopIn(
                """
        void f(int n, int stride, int *a) {
          for (int i = 0; i < n; i++) a[i * stride] = i;
        }"""))
        .isParallelWhen("stride != 0");
  }

  @Test
  void aShiftMustBeZeroOrClearTheRange() {
    assertThat(
            loopIn(
                """
        void f(int n, int k, int *a) {
          for (int i = 0; i < n; i++) a[i] = a[i + k] + 1;
        }"""))
        .isParallelWhen("k == 0 || k >= n || (long long)k + n <= 0");
  }

  @Test
  void pointersInStepMayBeTheSameOrApart() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++) a[i] = b[i];
        }"""))
        .isParallelWhen("HEDDLE_SAME(b, a) || HEDDLE_APART(b, 0, n, a, 0, n)");
  }

  @Test
  void pointersOutOfStepMustBeApart() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++) a[i] = b[n - 1 - i];
        }"""))
        .isParallelWhen("HEDDLE_APART(b, 0, n, a, 0, n)");
  }

  @Test
  void restrictNeedsNoGuard() {
    assertThat(
            loopIn(
                """
        void f(int n, int *restrict a, const int *b) {
          for (int i = 0; i < n; i++) a[i] = b[n - i];
        }"""))
        .isParallel();
  }

  @Test
  void differentTypesNeedNoGuard() {
    assertThat(
            loopIn(
                """
        void f(int n, double *a, const int *b) {
          for (int i = 0; i < n; i++) a[i] = b[n - i];
        }"""))
        .isParallel();
  }

  @Test
  void aFreshAllocationNeedsNoGuard() {
    assertThat(
            loopIn(
                """
        #include <stdlib.h>
        int *f(int n, const int *b) {
          int *a = malloc(n * sizeof *a);
          for (int i = 0; i < n; i++) a[i] = b[n - i];
          return a;
        }"""))
        .isParallel();
  }

  @Test
  void aRecurrenceNamesTwoIterations() {
    assertThat(
            loopIn(
                """
        void f(int *sum) {
          for (int i = 1; i < 3; i++) sum[i] = sum[i - 1] + 1;
        }"""))
        .isSerial("i = 1 writes sum[1] and i = 2 reads it");
  }

  @Test
  void iterationsGoByACounterThatTheWitnessFixes() {
    assertThat(
            loopIn(
                """
        void f(int w, int k, int *sum) {
          for (int i = 1; i < 3; i++) { sum[i] = sum[i - 1] + w; w += k; }
        }"""))
        .isSerial("i = 1 writes sum[1] and i = 2 reads it");
  }

  @Test
  void aDistantDependenceIsFound() {
    assertThat(
            loopIn(
                """
        void f(int *a) {
          for (int i = 0; i <= 500; i++) a[i + 500] = a[i];
        }"""))
        .isSerial("i = 0 writes a[500] and i = 500 reads it");
  }

  @Test
  void aPointerIntoTheSameArrayIsFollowed() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          int *next = a + 1;
          for (int i = 0; i < n; i++) next[i] = a[i];
        }"""))
        .isSerial("writes");
  }

  @Test
  void aDependenceInACalleeIsFound() {
    assertThat(
            loopIn(
                """
        static int left(const int *a, int i) { return a[i - 1]; }
        void f(int n, int *a) {
          for (int i = 1; i < n; i++) a[i] = left(a, i);
        }"""))
        .isSerial("writes");
  }

  @Test
  void aCalleeWithoutABodyIsNotTrusted() {
    assertThat(
            loopIn(
                """
        int next(void);
        void f(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] = next();
        }"""))
        .isRefused();
  }

  @Test
  void libmIsKnown() {
    assertThat(
            loopIn(
                """
        #include <math.h>
        void f(int n, double *a) {
          for (int i = 0; i < n; i++) a[i] = sqrt(a[i]) + sin(i);
        }"""))
        .isParallel();
  }

  @Test
  void libmIsRefusedWhereErrnoIsRead() {
    assertThat(
            loopIn(
                """
        #include <errno.h>
        #include <math.h>
        int f(int n, double *a) {
          for (int i = 0; i < n; i++) a[i] = sqrt(a[i]);
          return errno;
        }"""))
        .isRefused();
  }

  @Test
  void eachLoopOfANestHasItsOwnVerdict() {
    List<LoopResult> loops =
        loopsIn(
            """
        void f(int n, int a[][64]) {
          for (int i = 1; i < n; i++)
            for (int j = 0; j < 64; j++) a[i][j] += a[i - 1][j];
        }""");
    assertThat(loops.get(0)).isSerial("writes");
    assertThat(loops.get(1)).isParallel();
  }
}
