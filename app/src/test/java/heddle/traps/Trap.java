package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Results;
import heddle.testing.Run;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A program whose output must print the same, add no warning and strip back to the input.
 *
 * <p>The program may call {@code ints(n)}, which allocates exactly n numbers from 0 to 12, and
 * {@code show(a, n)} and {@code say(x)}, which print.
 */
final class Trap {
  private static final String PRELUDE =
      """
      #include <limits.h>
      #include <stdio.h>
      #include <stdlib.h>
      int *ints(int n) {
        int *a = (int *)malloc(n * sizeof *a), i, x = 1;
        for (i = 0; i < n; i++) a[i] = x = (x * 7 + 3) % 13;
        return a;
      }
      void say(long x) { printf("%ld\\n", x); }
      void show(const void *a, int n) {
        unsigned hash = 0;
        int i;
        for (i = 0; i < n; i++) hash = hash * 31 + ((const int *)a)[i];
        say(hash);
      }
      """;

  private final Program program;
  private final Map<Mode, Annotated> outputs = new EnumMap<>(Mode.class);
  private final Map<List<String>, String> references = new HashMap<>();

  Trap(String text) {
    this(Program.c(PRELUDE + text));
  }

  private Trap(Program program) {
    this.program = program;
  }

  static Trap cpp(String text) {
    return new Trap(Program.cpp(PRELUDE + text));
  }

  Annotated annotated(Mode mode) {
    return outputs.computeIfAbsent(mode, program::annotate);
  }

  Annotated annotated(Options options) {
    return program.annotate(options);
  }

  /** A {@code void} function of the output for {@code openmp-gpu}, up to the next. */
  String textOf(String function) {
    String text = annotated(Mode.OPENMP_GPU).output().text();
    int start = text.indexOf("void " + function + "(");
    int end = text.indexOf("\n}\n", start);
    int next = text.indexOf("void ", start + 1);
    return text.substring(start, next < 0 ? end : Math.min(end, next));
  }

  /** Keeps a test from passing only because nothing was annotated. */
  @CanIgnoreReturnValue
  Trap parallelizes(Mode mode, String... functions) {
    assertThat(annotated(mode).result().loops())
        .filteredOn(loop -> loop.action() == LoopResult.Action.ANNOTATED)
        .extracting(LoopResult::function)
        .as("functions with a directive for %s", mode)
        .contains(functions);
    return this;
  }

  @CanIgnoreReturnValue
  Trap leaves(Mode mode, String... functions) {
    assertThat(annotated(mode).result().loops())
        .filteredOn(loop -> List.of(functions).contains(loop.function()))
        .as("loops for %s", mode)
        .hasSizeGreaterThanOrEqualTo(functions.length)
        .allMatch(loop -> loop.action() == LoopResult.Action.LEFT && !loop.internalFault());
    return this;
  }

  @CanIgnoreReturnValue
  Trap holdsOnEveryTarget(String... flags) {
    return holdsOnThreads(flags).holdsOnDevices(flags);
  }

  @CanIgnoreReturnValue
  Trap holdsOnThreads(String... flags) {
    return holds(Mode.OPENMP, Build.GCC_OPENMP, flags)
        .holds(Mode.OPENMP, Build.CLANG_OPENMP, flags);
  }

  @CanIgnoreReturnValue
  Trap holdsOnDevices(String... flags) {
    return holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE.withFlags("-fno-crash-diagnostics"), flags)
        .holds(Mode.OPENACC, Build.GCC_OPENACC, flags);
  }

  /** The flags go to the builds of both input and output, and Heddle doesn't see them. */
  @CanIgnoreReturnValue
  Trap holds(Mode mode, Build build, String... flags) {
    Program output = annotated(mode).output();
    Build flagged = build.withFlags(flags);
    String expected =
        references.computeIfAbsent(
            List.of(flags), unused -> Build.REFERENCE.withFlags(flags).run(program).out());
    try {
      assertThat(output.strip().text()).as("the stripped output").isEqualTo(program.text());
      Run run = flagged.run(output);
      Results.assertSame(expected, run.out());
      if (!run.warnings().isEmpty()) {
        assertThat(run.warnings()).as("warnings").isSubsetOf(flagged.warnings(program));
      }
    } catch (AssertionError e) {
      throw new AssertionError(
          "%s under %s: %s%n%s".formatted(mode, flagged, e.getMessage(), output.text()), e);
    }
    return this;
  }
}
