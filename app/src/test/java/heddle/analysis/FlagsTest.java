package heddle.analysis;

import static heddle.analysis.LoopAssert.assertThat;
import static heddle.analysis.LoopAssert.loopIn;
import static heddle.analysis.LoopAssert.loopsIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Failure;
import heddle.api.Heddle;
import heddle.api.LoopResult;
import heddle.api.Options;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flags and pragmas with which GCC builds another program than Clang's default. */
class FlagsTest {
  private static final String CONVERT =
      "void f(int n, float *a, int *b) { for (int i = 0; i < n; i++) a[i] = b[i + 1]; }\n";

  @Test
  void aRoundingModeKeepsOnlyFloatingPointLoopsSerial() {
    List<LoopResult> loops =
        loopsIn(
            CONVERT + "void g(int n, int *a) { for (int i = 0; i < n; i++) a[i] = i; }",
            withFlag("-frounding-math"));
    assertThat(loops.get(0).reason().orElseThrow().message()).contains("rounding mode");
    assertThat(loops.get(1)).isParallel();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#pragma GCC optimize(\"O3,no-strict-aliasing\")\n",
        "__attribute__((optimize(\"-fno-strict-aliasing\")))\n"
      })
  void typesSayNothingWhereTheSourceSwitchesThatOff(String request) {
    assertThat(loopIn(CONVERT)).isParallel();
    assertThat(loopIn(request + CONVERT).verdict()).isEqualTo(LoopResult.Verdict.GUARDED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-fsingle-precision-constant",
        "-funsigned-bitfields",
        "-finstrument-functions",
        "-fsanitize-coverage=trace-pc"
      })
  void aFlagThatClangCannotFollowRefusesTheFile(String flag) {
    assertThat(Heddle.annotate(Path.of("a.c"), CONVERT.getBytes(UTF_8), withFlag(flag)).failure())
        .contains(
            Failure.badInput(
                "'" + flag + "' changes the program in a way that Heddle can't follow"));
  }

  private static Options withFlag(String flag) {
    return Options.builder().minWork(0).compilerFlags(List.of(flag)).build();
  }
}
