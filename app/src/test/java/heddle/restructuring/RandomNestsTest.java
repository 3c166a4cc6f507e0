package heddle.restructuring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random nests beside their originals, in tiles so small that every boundary is met. {@code
 * -Dheddle.batches=N} and {@code -Dheddle.seed=S} give a longer run, or another.
 */
@Execution(ExecutionMode.CONCURRENT)
class RandomNestsTest {
  private static final long SEED = Long.getLong("heddle.seed", 1);
  private static final int NESTS = 16;

  static IntStream batches() {
    return IntStream.range(0, Integer.getInteger("heddle.batches", 2));
  }

  @ParameterizedTest
  @MethodSource("batches")
  void aNewOrderLeavesTheSameData(int batch) throws IOException {
    boolean exact = batch % 2 == 0;
    Options options =
        Options.builder()
            .restructure(true)
            .exactFloat(exact)
            .minWork(0)
            .tiles(batch % 5 == 4 ? Map.of() : Map.of("*", 2 + batch / 2 % 3))
            .build();
    Annotated annotated = programOf(batch, exact).annotate(options);
    assertThat(annotated.result().loops())
        .filteredOn(loop -> !loop.restructured().isEmpty())
        .extracting(LoopResult::function)
        .isNotEmpty();
    for (Build build : List.of(Nests.SANITIZED, Build.CLANG_RACES)) {
      assertThat(build.withFlags("-w", "-ffp-contract=off").run(annotated.output()).out())
          .as("the differences under %s", build)
          .isEqualTo("none\n");
    }
  }

  private static Program programOf(int batch, boolean exact) throws IOException {
    StringBuilder functions = new StringBuilder();
    for (int i = 0; i < NESTS; i++) {
      String body = new RandomNest(SEED, batch * NESTS + i, exact).body().indent(2);
      functions.append("real nest%d(PARAMETERS) {\n%s}\n".formatted(i, body));
      functions.append("// heddle: off\nreal original%d(PARAMETERS) {\n%s}\n".formatted(i, body));
    }
    String pairs =
        IntStream.range(0, NESTS)
            .mapToObj(i -> "{nest%d, original%1$d}".formatted(i))
            .collect(Collectors.joining(", "));
    return Program.c(
        Resources.toString(Resources.getResource(RandomNestsTest.class, "nests.c"), UTF_8)
            .replace("REAL", exact && batch % 4 == 2 ? "float" : "double")
            .replace("TOLERANCE", exact ? "0" : "1e-9")
            .replace("FUNCTIONS", functions)
            .replace("PAIRS", pairs));
  }
}
