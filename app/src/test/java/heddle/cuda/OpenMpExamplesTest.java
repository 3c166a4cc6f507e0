package heddle.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Cuda;
import heddle.testing.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class OpenMpExamplesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jacobi | 45 3 | 7 | for (int j : heddle::below<int>(1, n - 1).on(heddle::x()))",
        "sparse | 90 2 | 4 | heddle::below<int>(row[i], row[i + 1]).along(heddle::lanes())",
        "gauss | 40 | 1 | /* A pair outside the unit circle is rejected. */",
        "gradient | 70 2 | 11 | heddle::hand_in<heddle::sum>(heddle_rho_parts, rho)"
      })
  void becomesKernelsWithTheSerialResults(String name, String sizes, int launches, String text) {
    Program program = Program.read(Path.of("../examples/openmp", name + ".c"));
    String[] arguments = sizes.split(" ", 0);

    Annotated translated = program.translate(Target.CUDA);

    assertThat(translated.output().text()).doesNotContain("#pragma omp");
    assertThat(
            new String(translated.result().kernels().orElse(translated.result().output()), UTF_8))
        .contains(text);
    String expected = Build.REFERENCE.run(program, arguments).out();
    assertThat(Cuda.assertPrints(expected, translated, List.of(arguments)).launches())
        .isGreaterThanOrEqualTo(launches);
  }

  @Test
  void aLoopThatCannotBeProvedKeepsItsThreads() {
    Annotated translated =
        Program.c(
                """
                void step(int);
                void all(int n) {
                  #pragma omp parallel for
                  for (int i = 0; i < n; i++) step(i);
                }
                """)
            .translate(Target.CUDA);

    assertThat(translated.result().changed()).isFalse();
    assertThat(translated.result().notes())
        .singleElement()
        .asString()
        .contains("gets no kernel", "step");
  }
}
