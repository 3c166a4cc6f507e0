package heddle.cases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import heddle.api.LoopResult;
import heddle.api.LoopResult.Action;
import heddle.api.LoopResult.Verdict;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Results;
import heddle.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Annotates, builds and runs the cases in each mode.
 *
 * <p>{@code -Dheddle.cases=TEXT} keeps the cases whose {@code folder/name} contains the text. The
 * output of a case that fails is left under {@code target/failed-cases}.
 */
@Execution(ExecutionMode.CONCURRENT)
class CasesTest {
  private static final String FILTER = System.getProperty("heddle.cases", "");
  private static final List<Case> CASES =
      Case.all().stream().filter(c -> c.toString().contains(FILTER)).toList();
  private static final Set<String> BASIC_FOLDERS =
      Set.of("alias", "bounds", "dependence", "source");

  static Stream<Arguments> casesAndModes() {
    return Stream.of(Mode.values())
        .flatMap(mode -> CASES.stream().filter(c -> runsIn(c, mode)).map(c -> arguments(c, mode)));
  }

  /** The GPU modes share one plan, so unless cases are asked for, OpenACC's get only a part. */
  private static boolean runsIn(Case c, Mode mode) {
    return !FILTER.isEmpty()
        || switch (mode) {
          case OPENMP, OPENMP_GPU -> true;
          case OPENACC -> !c.toString().endsWith(".cpp") && CASES.indexOf(c) % 2 == 0;
          case OPENACC_KERNELS -> BASIC_FOLDERS.contains(c.folder()) && CASES.indexOf(c) % 2 == 1;
        };
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("casesAndModes")
  void keepsThePromises(Case c, Mode mode) throws IOException {
    Annotated annotated = c.annotated(mode);
    String step = "verdicts";
    try {
      assertSerialLoopsStaySerial(c, annotated);
      if (annotated.result().changed()) {
        step = "text";
        assertStillTheUsersFile(c, mode, annotated.output());
        for (Build build : mode.builds()) {
          step = build.toString();
          assertBuildsAndRuns(c, build, annotated.output());
        }
      }
    } catch (AssertionError e) {
      Path kept = Path.of("target", "failed-cases", mode.name(), c.toString()).toAbsolutePath();
      Files.createDirectories(kept.getParent());
      Files.write(kept, annotated.output().bytes());
      throw new AssertionError(kept + " (" + step + "): " + e.getMessage(), e);
    }
  }

  @ParameterizedTest(name = "{0} finds {1}%")
  @CsvSource({"OPENMP, 97", "OPENMP_GPU, 85", "OPENACC, 85", "OPENACC_KERNELS, 85"})
  void findsMostParallelLoops(Mode mode, int floor) {
    assumeTrue(FILTER.isEmpty(), "the floor is for all cases");
    int wanted = 0;
    List<String> missed = new ArrayList<>();
    for (Case c : CASES) {
      if (runsIn(c, mode)) {
        for (int line : c.linesExpecting("parallel")) {
          wanted++;
          if (c.annotated(mode).loopsAt(line).stream().noneMatch(CasesTest::runsInParallel)) {
            missed.add(c + ":" + line);
          }
        }
      }
    }
    assertThat(100.0 * (wanted - missed.size()) / wanted)
        .as("percentage found by %s, which missed %s", mode, missed)
        .isGreaterThanOrEqualTo(floor);
  }

  private static boolean runsInParallel(LoopResult loop) {
    return loop.action() != Action.LEFT
        && (loop.verdict() == Verdict.PARALLEL || loop.verdict() == Verdict.GUARDED);
  }

  private static void assertSerialLoopsStaySerial(Case c, Annotated annotated) {
    for (int line : c.linesExpecting("serial")) {
      // A template's loop may be parallel in some of its instances.
      assertThat(annotated.loopsAt(line))
          .as("loops on line %d, which is marked serial", line)
          .anyMatch(loop -> loop.verdict() != Verdict.PARALLEL)
          .noneMatch(
              loop -> loop.action() == Action.ANNOTATED && loop.verdict() != Verdict.GUARDED);
    }
  }

  private static void assertStillTheUsersFile(Case c, Mode mode, Program output) {
    assertThat(exactText(output.strip()))
        .as("the stripped output")
        .isEqualTo(exactText(c.program()));
    // A second pass starts from those very bytes, so by default a quarter of the cases get one.
    if ((mode == Mode.OPENMP || mode == Mode.OPENMP_GPU)
        && (!FILTER.isEmpty() || CASES.indexOf(c) % 4 == 0)) {
      assertThat(exactText(output.annotate(mode).output()))
          .as("a second pass")
          .isEqualTo(exactText(output));
    }
  }

  private static void assertBuildsAndRuns(Case c, Build build, Program output) {
    Run run = build.run(output);
    Results.assertSame(c.reference(), run.out());
    if (!run.warnings().isEmpty()) {
      assertThat(run.warnings()).as("warnings").isSubsetOf(build.warnings(c.program()));
    }
  }

  /** One character a byte, so that a failure shows as text. */
  private static String exactText(Program program) {
    return new String(program.bytes(), ISO_8859_1);
  }
}
