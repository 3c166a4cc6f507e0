package heddle.analysis;

import static heddle.analysis.LoopAssert.assertThat;
import static heddle.analysis.LoopAssert.loopsIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Failure;
import heddle.api.Heddle;
import heddle.api.LoopResult;
import heddle.api.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What happens at the limits on depth and size. */
class SizesTest {
  @Test
  void ofADeepNestOnlyTheInnerLoopsAreAnalysed() {
    List<LoopResult> loops = loopsIn(nest(13));
    assertThat(loops.get(0).reason().orElseThrow().code()).isEqualTo("too-complex");
    assertThat(loops.get(12)).isParallel();
  }

  @Test
  void deeperNestsAndLongChainsRefuseTheFile() {
    assertThat(failureOf(nest(65)))
        .isEqualTo(Failure.limit("a.c: error: loops are nested more than 64 deep"));
    String chain = repeat(1100, k -> "if (n == " + k + ") n--; else\n");
    assertThat(failureOf("void f(int n) { while (n) " + chain + "n--; }"))
        .isEqualTo(
            Failure.limit("a.c: error: the statements of a loop are nested more than 1000 deep"));
  }

  @Test
  void aHopelessLoopIsRefusedForWhatItMeetsFirst() {
    String callees =
        repeat(
            9,
            k ->
                "static int g%d(int x) { return g%d(x) + g%2$d(x + 1) + g%2$d(x + 2) + g%2$d(x + 3); }\n"
                    .formatted(k + 1, k));
    List<LoopResult> loops =
        loopsIn(
            "int roll(void); static int g0(int x) { return x; }\n"
                + callees
                + "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = roll() + g9(i); }");
    assertThat(loops.get(0).reason().orElseThrow().message()).contains("`roll`");
  }

  @Test
  void threadsDoNotChangeWhatOneFileGets() {
    Path file = Path.of("../examples/jacobi.c");
    Options options = Options.builder().build();
    assertThat(Heddle.annotateAll(List.of(file), options, 4).get(0))
        .usingRecursiveComparison()
        .isEqualTo(Heddle.annotateAll(List.of(file), options, 1).get(0));
  }

  private static String nest(int depth) {
    return "void f(int *a) {\n"
        + repeat(depth, k -> "for (int i = 0; i < 8; i++)\n")
        + "a[i] = i;\n}\n";
  }

  private static String repeat(int times, IntFunction<String> line) {
    return IntStream.range(0, times).mapToObj(line).collect(joining());
  }

  private static Failure failureOf(String source) {
    return Heddle.annotate(Path.of("a.c"), source.getBytes(UTF_8), Options.builder().build())
        .failure()
        .orElseThrow();
  }
}
