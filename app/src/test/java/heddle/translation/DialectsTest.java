package heddle.translation;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import heddle.testing.Results;
import heddle.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One program for each dialect, with all that it can say. */
class DialectsTest {
  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource({
    "api, OPENMP",
    "api, OPENMP_GPU",
    "api, OPENACC",
    "pgi, OPENMP",
    "pgi, OPENMP_GPU",
    "pgi, OPENACC",
    "openacc, OPENMP",
    "openacc, OPENMP_GPU",
    "openmp, OPENMP_GPU",
    "openmp, OPENACC",
    "offload, OPENMP",
    "offload, OPENACC"
  })
  void keepsTheResults(String dialect, Target target) {
    Program program = Program.read(Path.of("src/test/resources/translate", dialect + ".c"));
    Annotated translated = program.translate(target);

    assertThat(translated.result().changed()).isTrue();
    Run run =
        (target == Target.OPENMP
                ? Build.CLANG_RACES
                : target == Target.OPENACC ? Build.GCC_OPENACC : Build.CLANG_DEVICE)
            .run(translated.output());
    Results.assertSame(
        Build.REFERENCE
            .run(
                Program.c(
                    program
                        .text()
                        .replaceAll("(#pragma api.*)\\{\n", "$1\n{\n")
                        .replace("show.h", program.path().resolveSibling("show.h").toString())))
            .out(),
        run.out());
  }
}
