package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Mode;
import org.junit.jupiter.api.Test;

/** Inner loops on the threads of a device's team, and small structs that are passed by value. */
class DeviceLaneTrapsTest {
  private static final Trap LANES =
      new Trap(
          """
          typedef struct { float x, y; } Flat;
          typedef struct { double x, y; } Wide;
          typedef float Packed __attribute__((vector_size(8)));
          static Wide widen(Flat f) { Wide w = {f.y, f.x}; return w; }
          static float first(Packed p) { return p[0]; }
          void structs(int n, int *a) {
            for (int i = 0; i < n; i++) { Flat f = {a[i], i}; Wide w = widen(f); a[i] = w.x - 2 * w.y; }
          }
          void vectors(int n, const Packed *p, int *a) {
            for (int i = 0; i < n; i++) a[i] = first(p[i]);
          }
          void teamsArray(int n, int *a) {
            for (int i = 0; i < n; i++) {
              int t[32], *p = t;
              for (int shared = 0; shared < 32; shared++) p[shared] = i * shared;
              a[i] = t[a[i]];
            }
          }
          void blocks(int n, const int *restrict start, int *restrict a) {
            for (int b = 0; b < n; b++)
              for (int own = start[b]; own < start[b + 1]; own++) {
                int t[2] = {a[own], b};
                for (int k = 0; k < 3; k++) t[k % 2] = t[0] * 3 + t[1];
                a[own] = t[0];
              }
          }
          void rows(int n, const int *restrict start, int *restrict a) {
            for (int b = 0; b < n; b++)
              for (int few = start[b]; few < start[b + 1]; few++) a[few] = b;
          }
          void nearest(int n, float from, int *a) {
            for (int i = 0; i < n; i++) {
              float least = 1e30f, other = from;
              for (int sure = 0; sure < 99; sure++) if (sure + i < least) least = sure + i;
              for (int unsure = 0; unsure < 99; unsure++) if (unsure < other) other = unsure;
              a[i] = least + (other != other);
            }
          }
          int main(void) {
            int *a = ints(40), start[] = {3, 3, 20, 40}, wild[] = {INT_MAX, -9, -9};
            teamsArray(40, a);
            structs(40, a);
            blocks(3, start, a);
            blocks(2, wild, a);
            rows(2, start, a);
            nearest(3, __builtin_nanf(""), a);
            show(a, 40);
          }
          """);

  @Test
  void lanesShareNoLocalMemoryAndTakeOnlyWhatTheyCanCount() {
    assertThat(LANES.annotated(Mode.OPENACC).output().text())
        .containsPattern("acc loop vector.*\\s*for \\(int own")
        .containsPattern("acc loop vector.*\\s*for \\(int sure")
        .doesNotContainPattern("acc loop vector.*\\s*for \\(int (shared|few|unsure)");
    LANES
        .parallelizes(Mode.OPENACC, "structs", "teamsArray", "rows")
        .leaves(Mode.OPENACC, "vectors")
        .holdsOnDevices();
  }
}
