package heddle.analysis;

import static heddle.analysis.LoopAssert.assertThat;
import static heddle.analysis.LoopAssert.loopIn;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The elements that a loop touches, as tight as its text allows. */
@Execution(ExecutionMode.CONCURRENT)
class BoundsTest {
  @Test
  void aSerialLoopThatMayOverwriteItsOwnLimitHasNoBounds() {
    assertThat(loopIn("void f(int *n, int *a) { for (int i = 1; i < *n; i++) a[i] = a[i - 1]; }"))
        .touches("n[?]", "a[?]");
  }

  @Test
  void aCopyThatMayNeverBeReachedIsNotTakenToHaveALength() {
    assertThat(
            loopIn(
                """
        #include <string.h>
        void f(int n, unsigned char k, int *a, int *b) {
          for (int i = 1; i < n; i++)
            if (a[i] == a[i - 1]++) memcpy(b, a + i, k * sizeof *a);
        }"""))
        .touches("a[0 .. max(k + n - 2, n - 1)]", "b[0 .. k - 1]");
  }

  @Test
  void flatSubscripts() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a, const int *b) {
          for (int i = 1; i < n - 1; i++) a[i] = b[i - 1] + b[i + 1];
        }"""))
        .touches("a[1 .. n - 2]", "b[0 .. n - 1]");
  }

  @Test
  void aSerialLoopHasBoundsToo() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int i = 1; i < n; i++) a[i] += a[i - 1];
        }"""))
        .touches("a[0 .. n - 1]");
  }

  @Test
  void linearizedRowsEndAtTheLastColumn() {
    assertThat(
            loopIn(
                """
        void f(int n, int m, int ld, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i * ld + j] = 0;
        }"""))
        .touches("a[0 .. (n - 1) * ld + m - 1]");
  }

  @Test
  void declaredArraysAreBoundedByWholeRows() {
    assertThat(
            loopIn(
                """
        void f(int n, int a[][20][30]) {
          for (int i = 2; i < n; i++)
            for (int j = 0; j < 9; j++) a[i][j][4] = 0;
        }"""))
        .touches("a[2 .. n - 1][*][*]");
  }

  @Test
  void variableLengthArrays() {
    assertThat(
            loopIn(
                """
        void f(int n, int m, int a[n][m], int b[m][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i][j] = b[j][i];
        }"""))
        .touches("a[0 .. n - 1][*]", "b[0 .. m - 1][*]");
  }

  @Test
  void aTriangleLeavesOutItsEmptyRow() {
    assertThat(
            loopIn(
                """
        void f(int n, int *x, const int *y) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++) x[i] += y[j];
        }"""))
        .touches("x[1 .. n - 1]", "y[0 .. n - 2]");
  }

  @Test
  void aStrideEndsAtItsLastStep() {
    assertThat(
            loopIn(
                """
        void f(int *a, int *b) {
          for (int i = 1; i < 100; i += 7) a[i] = b[3 * i];
        }"""))
        .touches("a[1 .. 99]", "b[3 .. 297]");
  }

  @Test
  void aSymbolicEndIsRoundedToTheStride() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int i = 0; i < n; i += 4) a[i] = 0;
        }"""))
        .touches("a[0 .. 4 * ((n - 1) / 4)]");
  }

  @Test
  void descendingLoops() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a, const int *b) {
          for (int i = n; i > 0; i--) a[i] = b[n - i];
        }"""))
        .touches("a[1 .. n]", "b[0 .. n - 1]");
  }

  @Test
  void minimumAndMaximumBounds() {
    assertThat(
            loopIn(
                """
        void f(int lo, int n, int m, int *a) {
          for (int i = lo > 0 ? lo : 0; i < (n < m ? n : m); i++) a[i] = 0;
        }"""))
        .touches("a[max(lo, 0) .. min(m, n) - 1]");
  }

  @Test
  void tilesEndAtTheSize() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int t = 0; t < n; t += 32)
            for (int i = t; i < (t + 32 < n ? t + 32 : n); i++) a[i] = 0;
        }"""))
        .touches("a[0 .. n - 1]");
  }

  @Test
  void aTestOfTheCounterNarrowsTheRange() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a) {
          for (int i = 0; i < n; i++) if (i > 0) a[i - 1] = 0;
        }"""))
        .touches("a[0 .. n - 2]");
  }

  @Test
  void macrosKeepTheirNames() {
    assertThat(
            loopIn(
                """
        #define N 100
        void f(int *a) {
          for (int i = 0; i < N; i++) a[i] = 0;
        }"""))
        .touches("a[0 .. N - 1]");
  }

  @Test
  void aWalkingPointerIsMeasuredFromItsStart() {
    assertThat(
            loopIn(
                """
        void f(int n, int *p) {
          for (int i = 0; i < n; i++) *p++ = 0;
        }"""))
        .touches("p[0 .. n - 1]");
  }

  @Test
  void aGatherIsBoundedOnlyByANarrowIndex() {
    assertThat(
            loopIn(
                """
        void f(int n, int *a, int *wide, unsigned char *byte, int *x, int *y) {
          for (int i = 0; i < n; i++) a[i] = x[wide[i]] + y[byte[i]];
        }"""))
        .touches("a[0 .. n - 1]", "wide[0 .. n - 1]", "byte[0 .. n - 1]", "x[?]", "y[0 .. 255]");
  }

  @Test
  void aShiftOfWhatMayBeNegativeIsNotSpelledAsADivision() {
    assertThat(
            loopIn(
                """
        void f(int n, int k, short *b, short *c) { for (int j = k; j < n; j++) c[j] = b[j >> 1]; }
        """))
        .touches("b[floor(k, 2) .. floor(n - 1, 2)]", "c[k .. n - 1]");
  }
}
