package heddle.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Cuda;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Results;
import heddle.testing.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples with {@code #pragma api}, at small sizes: translated, and annotated without it. */
@Execution(ExecutionMode.CONCURRENT)
class ExamplesTest {
  private static final Pattern DIRECTIVE = Pattern.compile("#pragma api(.*\\\\\n)*.*");
  private static final Example NBODY = new Example("nbody", "kick", "300");
  private static final List<Example> EXAMPLES =
      List.of(
          new Example("molecules", "simulate", "2", "2"),
          new Example("tracking", "track", "2", "3"),
          NBODY);
  private static final Build VECTOR_MATH =
      Build.clang("-O3", "-fopenmp", "-fno-math-errno", "-fveclib=libmvec");

  private static final class Example {
    final Program program;
    final String function;
    final String[] arguments;
    final Supplier<String> reference;

    Example(String name, String function, String... arguments) {
      this.program = Program.read(Path.of("../examples", name + ".c"));
      this.function = function;
      this.arguments = arguments;
      this.reference = Suppliers.memoize(() -> Build.REFERENCE.run(program, arguments).out());
    }

    /** Without its directives, and with each line where it was. */
    Program bare() {
      return Program.c(
          DIRECTIVE
              .matcher(program.text())
              .replaceAll(line -> line.group().replaceAll("[^\n]", "")));
    }

    void assertRuns(Program output, Build build) {
      Run run = build.run(output, arguments);
      Results.assertSame(reference.get(), run.out());
      assertThat(run.warnings()).as("warnings").isEmpty();
    }

    @Override
    public String toString() {
      return program.path().getFileName().toString();
    }
  }

  /**
   * OpenACC differs from {@code openmp-gpu} in little but spelling, so only a full run takes it.
   */
  static Stream<Arguments> examplesAndTargets() {
    boolean full = System.getProperty("heddle.cases", "").equals("/");
    return EXAMPLES.stream()
        .flatMap(
            example ->
                Stream.of(
                        Arguments.of(
                            example, Mode.OPENMP, full ? Build.CLANG_RACES : Build.GCC_OPENMP),
                        Arguments.of(example, Mode.OPENMP_GPU, Build.CLANG_DEVICE),
                        Arguments.of(example, Mode.OPENACC, Build.GCC_OPENACC))
                    .limit(full ? 3 : 2));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("examplesAndTargets")
  void annotateFindsTheSameLoops(Example example, Mode mode, Build build) {
    Annotated annotated =
        example.bare().annotate(mode.options().functions(List.of(example.function)).build());

    assertThat(annotated.result().loops())
        .filteredOn(loop -> loop.action() == LoopResult.Action.ANNOTATED)
        .extracting(LoopResult::line)
        .containsExactlyElementsOf(linesAfter("api parallel", example.program));
    // A device runs a callee on one thread, and a host needs no directive to use its lanes.
    if (mode != Mode.OPENMP && !example.equals(NBODY)) {
      assertThat(
              loopsAfter(
                  mode == Mode.OPENACC ? "acc loop vector" : "omp parallel for",
                  annotated.output()))
          .isNotEmpty()
          .isEqualTo(loopsAfter("api vector", example.program));
    }
    example.assertRuns(annotated.output(), build);
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("examplesAndTargets")
  void aTranslationGivesTheSerialResults(Example example, Mode mode, Build build) {
    Program output = example.program.translate(mode.options().build().target()).output();

    assertThat(output.text()).contains("#pragma " + (mode == Mode.OPENACC ? "acc" : "omp"));
    example.assertRuns(output, build);
  }

  @Test
  void asCudaTheMoleculesMoveOnceAndTheirNeighboursAreCached() {
    Example example = EXAMPLES.get(0);
    Annotated translated = example.program.translate(Target.CUDA);

    Cuda.Usage usage =
        Cuda.assertPrints(example.reference.get(), translated, List.of(example.arguments));

    assertThat(
            new String(translated.result().kernels().orElse(translated.result().output()), UTF_8))
        .contains("__shared__ near_type near;");
    assertThat(usage.launches()).isEqualTo(4);
    assertThat(usage.out()).isEqualTo(2 * 8 * 120 * 3 * Double.BYTES);
  }

  @Test
  void annotateGivesTheSumInACalleeToVectorLanes() {
    Program output = NBODY.bare().annotate(Options.builder().build()).output();

    assertThat(loopsAfter("omp simd", output)).isEqualTo(loopsAfter("api vector", NBODY.program));
    // Clang warns of a directive that it can't follow.
    NBODY.assertRuns(output, VECTOR_MATH);
    assertThat(Build.CLANG_OPENMP.warnings(output)).isEmpty();
  }

  /** The numbers of the lines that follow a directive. */
  private static List<Integer> linesAfter(String directive, Program program) {
    List<String> lines = program.text().lines().toList();
    return IntStream.range(0, lines.size())
        .filter(line -> lines.get(line).strip().startsWith("#pragma " + directive))
        .mapToObj(line -> line + 2)
        .toList();
  }

  private static List<String> loopsAfter(String directive, Program program) {
    List<String> lines = program.text().lines().toList();
    return linesAfter(directive, program).stream()
        .map(line -> lines.get(line - 1).strip())
        .toList();
  }
}
