package heddle.restructuring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.Options;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import heddle.testing.Run;
import java.util.List;
import java.util.Map;

/**
 * A program whose restructured output must print just the same, add no warning and strip back.
 *
 * <p>It may call {@code reals(n)}, which allocates exactly n small whole numbers, so that sums of
 * them are exact in any order, and {@code show(a, n)}, which prints their hash.
 */
final class Nests {
  static final Build SANITIZED =
      Build.gcc("-O0", "-fopenmp", "-foffload=disable", "-fsanitize=address,undefined")
          .withFlags("-fno-sanitize-recover=all");

  private static final String PRELUDE =
      """
      #include <stdio.h>
      #include <stdlib.h>
      // heddle: off
      double *reals(int n) {
        double *a = (double *)malloc(n * sizeof *a);
        for (int i = 0, x = n % 13; i < n; i++) a[i] = x = (x * 7 + 3 + i % 5) % 13;
        return a;
      }
      // heddle: off
      void show(const void *a, int n) {
        unsigned hash = 0;
        for (int i = 0; i < 8 * n; i++) hash = hash * 31 + ((const unsigned char *)a)[i];
        printf("%u\\n", hash);
      }
      """;

  private final Program program;
  final Annotated annotated;

  private Nests(Program program, Options.Builder options) {
    this.program = program;
    this.annotated = program.annotate(options.restructure(true).build());
  }

  /** What the cost model chooses, with no test of size. */
  static Options.Builder anySize() {
    return Options.builder().minWork(0);
  }

  /** Whatever can be done, in tiles that a small nest has several of. */
  static Options.Builder smallTiles() {
    return anySize().tiles(Map.of("*", 3));
  }

  static Nests c(String text, Options.Builder options) {
    return new Nests(Program.c(PRELUDE + text), options);
  }

  static Nests cpp(String text, Options.Builder options) {
    return new Nests(Program.cpp(PRELUDE + text), options);
  }

  String text() {
    return annotated.output().text();
  }

  /** What was done to the nests of a function. */
  List<String> changesIn(String function) {
    assertThat(annotated.result().loops()).anyMatch(loop -> loop.function().equals(function));
    return annotated.result().loops().stream()
        .filter(loop -> loop.function().equals(function))
        .flatMap(loop -> loop.restructured().stream())
        .distinct()
        .toList();
  }

  /** The flags go to the builds of both input and output, and Heddle doesn't see them. */
  @CanIgnoreReturnValue
  Nests holds(List<Build> builds, String... flags) {
    assertThat(annotated.output().strip().text()).isEqualTo(program.text());
    String expected = Build.REFERENCE.withFlags(flags).run(program).out();
    for (Build build : builds) {
      Run run = build.withFlags(flags).run(annotated.output());
      assertThat(run.out()).as("under %s:%n%s", build, text()).isEqualTo(expected);
      if (!run.warnings().isEmpty()) {
        assertThat(run.warnings()).isSubsetOf(build.withFlags(flags).warnings(program));
      }
    }
    return this;
  }
}
