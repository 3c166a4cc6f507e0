package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The three examples of the DawnCC paper, with the bytes that move counted. */
@Execution(ExecutionMode.CONCURRENT)
class DawnCcShapesTest {
  private static final Pattern COPY =
      Pattern.compile("Copying data from (host|device) to \\w+,.* Size=([0-9]+)");

  @Test
  void antidiagonalsMoveOnlyWhatIsTouchedAndOnlyTheInnerLoopIsParallel() {
    Trap trap =
        new Trap(
            """
        void corner(int *n) {
          for (int i = 0; i < 1000; i++)
            for (int j = 0; j < 1000; j++) n[i + j] = i * j;
        }
        int main(void) {
          int *n = ints(5000);
          corner(n);
          show(n, 5000);
        }
        """);
    for (Mode mode : List.of(Mode.OPENMP_GPU, Mode.OPENACC)) {
      List<LoopResult> loops = loopsOf("corner", trap.annotated(mode));
      assertThat(loops)
          .extracting(LoopResult::verdict)
          .containsExactly(LoopResult.Verdict.SERIAL, LoopResult.Verdict.PARALLEL);
      assertThat(loops)
          .extracting(LoopResult::action)
          .containsExactly(LoopResult.Action.LEFT, LoopResult.Action.ANNOTATED);
    }
    trap.holdsOnDevices();
    String log = logOf(trap);
    assertThat(intsCopiedFrom("device", log)).containsExactly(1999);
    assertThat(intsCopiedFrom("host", log)).isIn(List.of(), List.of(1999));
  }

  @Test
  void twoPointersGetAnOverlapGuard() {
    Trap trap =
        new Trap(
            """
        void follow(int *to, const int *from) {
          for (int i = 0; i < 5000; i++) to[i] = from[i] + 1;
        }
        int main(void) {
          int *a = ints(10000);
          follow(a + 1, a);
          follow(a + 4999, a);
          follow(a + 5000, a);
          show(a, 10000);
        }
        """);
    assertThat(loopsOf("follow", trap.annotated(Mode.OPENMP)))
        .extracting(LoopResult::verdict)
        .containsExactly(LoopResult.Verdict.GUARDED);
    trap.holdsOnEveryTarget();
    String log = logOf(trap);
    assertThat(intsCopiedFrom("host", log)).containsExactly(5000);
    assertThat(intsCopiedFrom("device", log)).containsExactly(5000);
  }

  @Test
  void aSymbolicSectionIsEmptyWhereTheLoopIs() {
    Trap trap =
        new Trap(
            """
        void bump(int c, int *a) {
          for (int i = 0; i < c; i++) a[i] += i;
        }
        int main(void) {
          int *a = ints(100);
          bump(0, a);
          bump(-5, a);
          bump(INT_MIN, NULL);
          bump(37, a);
          show(a, 100);
        }
        """);
    String log = logOf(trap.holdsOnDevices());
    assertThat(intsCopiedFrom("host", log)).containsExactly(37);
    assertThat(intsCopiedFrom("device", log)).containsExactly(37);
  }

  private static List<LoopResult> loopsOf(String function, Annotated annotated) {
    return annotated.result().loops().stream()
        .filter(loop -> loop.function().equals(function))
        .toList();
  }

  private static String logOf(Trap trap) {
    return Build.CLANG_DEVICE
        .withEnvironment("LIBOMPTARGET_INFO", "48")
        .run(trap.annotated(Mode.OPENMP_GPU).output())
        .err();
  }

  private static List<Integer> intsCopiedFrom(String side, String log) {
    return COPY.matcher(log)
        .results()
        .filter(copy -> copy.group(1).equals(side))
        .map(copy -> Integer.parseInt(copy.group(2)) / Integer.BYTES)
        .toList();
  }
}
