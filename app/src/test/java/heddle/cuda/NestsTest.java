package heddle.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import heddle.api.CudaTuning;
import heddle.api.LoopResult;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Cuda;
import heddle.testing.Program;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class NestsTest {
  private static final Program PROGRAM = Program.read(Path.of("src/test/resources/cuda/nests.c"));
  private static final Supplier<String> EXPECTED =
      Suppliers.memoize(() -> Build.REFERENCE.run(PROGRAM).out());
  private static final Supplier<Annotated> TUNED = Suppliers.memoize(() -> without(Set.of()));

  private static Annotated without(Set<CudaTuning> tunings) {
    return PROGRAM.annotate(
        Cuda.options()
            .cudaWithout(tunings)
            .functions(
                List.of(
                    "product",
                    "triangle",
                    "factor",
                    "sweep",
                    "normalize",
                    "rows",
                    "count",
                    "reverse"))
            .build());
  }

  private static String kernelsOf(Annotated annotated) {
    return new String(annotated.result().kernels().orElseThrow(), UTF_8);
  }

  private static List<String> changesIn(String function) {
    return TUNED.get().result().loops().stream()
        .filter(loop -> loop.function().equals(function))
        .map(LoopResult::restructured)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void keepTheirResultsInTilesWavesAndTeams() {
    assertThat(changesIn("product")).contains("products in tiles");
    assertThat(changesIn("triangle")).contains("products in tiles");
    for (String function : List.of("factor", "sweep", "normalize")) {
      assertThat(changesIn(function)).as(function).contains("a serial loop inside its kernel");
    }
    assertThat(kernelsOf(TUNED.get()))
        .contains(
            "heddle::deposit",
            "start[i + 1]).along(heddle::lanes())",
            "heddle::atomic(bins[(int)value[i] & 3])",
            "__shared__ double row[300];",
            "__restrict__ value");
    assertThat(TUNED.get().output().text()).contains("HEDDLE_PITCHED)");

    assertThat(Cuda.assertPrints(EXPECTED.get(), TUNED.get()).launches()).isBetween(9L, 13L);
  }

  @Test
  void buildWithNvccAndRunWithoutADevice() {
    Cuda.assertBuildsWithNvcc(EXPECTED.get(), TUNED.get());
  }

  @Test
  void keepTheirResultsWithTheTuningsOff() {
    Annotated plain =
        without(EnumSet.complementOf(EnumSet.of(CudaTuning.REORDER, CudaTuning.SWAP)));

    assertThat(kernelsOf(plain))
        .contains("#define HEDDLE_FIXED_BLOCKS", "#pragma unroll 1")
        .doesNotContain("heddle::multiply", "heddle_grid", "__restrict__", "start[i + 1]).along(");
    assertThat(plain.output().text()).doesNotContain("HEDDLE_PITCHED)");
    assertThat(Cuda.assertPrints(EXPECTED.get(), plain).launches()).isGreaterThan(50);
  }

  @Test
  void theKernelsOfAWholeFileFollowItsMacrosAndTypes() {
    Annotated annotated =
        Program.c(
                """
                #include <stdio.h>
                #ifndef N
                #define N 40
                #define REAL float
                #endif
                static REAL grid[N][N];
                static REAL third(REAL x) { return x / 3; }
                int main(void) {
                  REAL top = 0;
                  for (int i = 0; i < N; i++)
                    for (int j = N - 1; j >= 0; j -= 2) grid[i][j] = third(i * j % 17); /* every other */
                  for (int i = 0; i < N; i++) top += grid[i][N - 1];
                  printf("%.5f\\n", (double)top);
                }
                """)
            .annotate(Cuda.options().build());
    String[] other = {"-DN=7", "-DREAL=double"};

    assertThat(annotated.result().isCuda()).isTrue();
    assertThat(Cuda.assertSameResults(annotated, other).launches()).isEqualTo(2);
    Cuda.assertBuildsWithNvcc(Build.REFERENCE.run(annotated.input()).out(), annotated);
  }
}
