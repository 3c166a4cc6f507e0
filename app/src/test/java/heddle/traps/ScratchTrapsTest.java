package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Build;
import heddle.testing.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Scratch arrays of structs, of rows, and with subscripts that are data; and blocks at offsets. */
class ScratchTrapsTest {
  private static final Trap SCRATCH =
      new Trap(
          """
          #ifndef ROOM
          #define ROOM 16
          #endif
          #define FILLED 16
          struct pair { int x, y; };
          void members(int n, int m, int *a) {
            struct pair t[400];
            for (int i = 0; i < n; i++) {
              for (int j = 0; j < m; j++) { t[j].x = a[i] + j; t[j].y = i - j; }
              for (int j = 0; j < m; j++) { struct pair p = t[m - 1 - j]; a[i] += p.x * p.y; }
            }
          }
          void anywhere(int n, int *a) {
            int t[ROOM] = {0};
            for (int i = 0; i < n; i++) {
              for (int j = 0; j < FILLED; j++) t[j] = i * j;
              int at = a[i] * 2 % ROOM;
              a[i] = t[at];
              t[(at + 2) % ROOM] = i;
            }
          }
          void tile(int n, int *a) {
            int t[20][30];
            for (int i = 0; i < n; i++) {
              for (int y = 0; y < 20; y++) for (int x = 0; x < 30; x++) t[y][x] = i + x * y;
              a[i] = t[a[i]][2 * a[i]];
              for (int y = 1; y < 20; y++) a[i] += t[y - 1][y];
            }
          }
          void lastTile(int n, int *a) {
            static int t[3][4];
            for (int i = 0; i < n; i++) {
              for (int y = 0; y < 2; y++) for (int x = 0; x < 4; x++) t[y][x] = i + x * y;
              a[i] = t[1][3];
            }
            show(t, 12);
          }
          void memberLeftOut(int n, int *a) {
            struct pair t[4] = {{0, 0}};
            for (int i = 0; i < n; i++) {
              for (int j = 0; j < 4; j++) t[j].x = i + j;
              struct pair p = t[2];
              a[i] = p.x + p.y;
              t[2].y = i;
            }
          }
          void endLeftOut(int n, int *a) {
            int t[13] = {0};
            for (int i = 0; i < n; i++) {
              for (int j = 0; j < 12; j++) t[j] = i;
              a[i] = t[a[i]];
              t[12] = i;
            }
          }
          void diagonal(int n, int *a) {
            int t[4][4] = {{0}};
            for (int i = 0; i < n; i++) {
              for (int j = 0; j < 4; j++) t[j][j] = i;
              a[i] = t[1][2];
              t[1][2] = i;
            }
          }
          void triangle(int n, int *a) {
            int t[4][4] = {{0}};
            for (int i = 0; i < n; i++) {
              for (int y = 0; y < 4; y++) for (int x = 0; x <= y; x++) t[y][x] = i;
              a[i] = t[1][2];
              t[1][2] = i;
            }
          }
          void everyOther(int n, int *a) {
            int t[7] = {0};
            for (int i = 0; i < n; i++) {
              for (int k = 0; k < 4; k++)
                for (int j = 0; j < 7; j++) if (j >= 2 * k && j <= 2 * k) t[j] = i;
              a[i] = t[3];
              t[3] = i;
            }
          }
          void blocks(int n, const int *start, int *restrict a) {
            for (int b = 0; b < n; b++)
              for (int i = start[b]; i < start[b + 1]; i++) a[i] += b;
          }
          void steps(int n, const int *at, int *restrict a) {
            for (int t = 0; t < 5; t++)
              for (int i = 0; i < n; i++) a[at[i]] = a[at[i]] * 3 + t;
          }
          int main(void) {
            void (*all[])(int, int *) = {
                anywhere, tile, lastTile, memberLeftOut, endLeftOut, diagonal, triangle, everyOther};
            for (int k = 0; k < 8; k++) {
              int *a = ints(40);
              all[k](40, a);
              show(a, 40);
            }
            int *a = ints(40), rising[] = {0, 7, 7, 30, 40}, back[] = {0, 30, 5, 40};
            members(40, 9, a);
            blocks(4, rising, a);
            blocks(3, back, a);
            steps(2, rising, a);
            steps(4, rising, a);
            show(a, 40);
          }
          """);

  /** The action of each function's outermost loop. */
  private static List<LoopResult.Action> outermost(Mode mode, String... functions) {
    return List.of(functions).stream()
        .map(
            function ->
                SCRATCH.annotated(mode).result().loops().stream()
                    .filter(loop -> loop.function().equals(function))
                    .findFirst()
                    .orElseThrow()
                    .action())
        .toList();
  }

  @Test
  void whatAnIterationFillsFirstIsPrivate() {
    assertThat(outermost(Mode.OPENMP, "members", "anywhere", "tile", "lastTile"))
        .containsOnly(LoopResult.Action.ANNOTATED);
    SCRATCH.holds(Mode.OPENMP, Build.CLANG_RACES).holdsOnDevices();
  }

  @Test
  void aGapInWhatItFillsKeepsTheLoopSerial() {
    assertThat(
            outermost(
                Mode.OPENMP, "memberLeftOut", "endLeftOut", "diagonal", "triangle", "everyOther"))
        .containsOnly(LoopResult.Action.LEFT);
  }

  @Test
  void aBuildWithALongerArrayRunsTheOriginal() {
    SCRATCH.holds(Mode.OPENMP, Build.GCC_OPENMP, "-DROOM=25");
  }

  @Test
  void blocksGetAnInspectorAndALoopThatRepeatsThemGetsNone() {
    assertThat(outermost(Mode.OPENMP, "blocks", "steps"))
        .containsExactly(LoopResult.Action.ANNOTATED, LoopResult.Action.LEFT);
    assertThat(SCRATCH.parallelizes(Mode.OPENMP, "steps").annotated(Mode.OPENMP).output().text())
        .doesNotContain("omp atomic");
  }
}
