package heddle.translation;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import heddle.testing.Results;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One program for each dialect, with most of what it can say: translated, built and run. */
class DialectsTest {
  private static final Map<String, String> REFERENCES = new ConcurrentHashMap<>();

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api     | OPENMP     | 14 | num_threads(heddle_threads() < 3 | an iteration reads what
          api     | OPENMP_GPU | 13 | a[0:WIDTH / 8 + 1], b[0:SIDE])   | was one element too long
          api     | OPENACC    | 13 | async(2)                         | `device(0)` is dropped
          pgi     | OPENMP_GPU |  3 | reduction(+ : trace)             | was one element too long
          openacc | OPENMP     | 11 | reduction(+ : bins)              | `async(1)` is dropped
          openacc | OPENMP_GPU | 10 | HEDDLE_APART(a, 0, n, b, 0, n)   | `async(1)` is dropped
          openmp  | OPENMP_GPU |  6 | omp target data                  | translate `omp task`
          offload | OPENACC    |  4 | acc enter data                   | `simd` doesn't say
          """)
  void keepsTheResults(String dialect, Target target, int loops, String written, String remark) {
    Program program = Program.read(Path.of("src/test/resources/translate", dialect + ".c"));
    Annotated translated = program.translate(target);

    Results.assertSame(
        REFERENCES.computeIfAbsent(dialect, unused -> referenceOf(program)),
        Build.checking(target).run(translated.output()).out());
    assertThat(translated.output().text()).contains(written);
    assertThat(translated.result().notes()).anyMatch(note -> note.contains(remark));

    assertThat(translated.parallelLoops()).isGreaterThanOrEqualTo(loops);
  }

  /** No compiler sees a brace that ends a directive's line. */
  private static String referenceOf(Program program) {
    String plain = program.text().replaceAll("(#pragma api.*)\\{\n", "$1\n{\n");
    return Build.REFERENCE.run(program.withText(plain)).out();
  }
}
