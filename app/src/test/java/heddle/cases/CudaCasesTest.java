package heddle.cases;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Annotated;
import heddle.testing.Cuda;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the cases as CUDA on the emulator: one in 16, or with {@code -Dheddle.cases=TEXT} all whose
 * {@code folder/name} contains the text.
 */
@Execution(ExecutionMode.CONCURRENT)
class CudaCasesTest {
  private static final String FILTER = System.getProperty("heddle.cases", "");

  static Stream<Case> cases() {
    List<Case> all = Case.all();
    return IntStream.range(0, all.size())
        .filter(i -> FILTER.isEmpty() ? i % 16 == 1 : all.get(i).toString().contains(FILTER))
        .mapToObj(all::get);
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("cases")
  void keepsThePromises(Case c) {
    Annotated annotated = c.program().annotate(Cuda.options().build());

    assertThat(annotated.output().strip().bytes()).isEqualTo(c.program().bytes());
    for (int line : c.linesExpecting("serial")) {
      assertThat(annotated.loopsAt(line))
          .as("loops on line %d, which is marked serial", line)
          .anyMatch(loop -> loop.verdict() != LoopResult.Verdict.PARALLEL);
    }
    assertThat(Cuda.assertPrints(c.reference(), annotated).launches()).isPositive();
  }
}
