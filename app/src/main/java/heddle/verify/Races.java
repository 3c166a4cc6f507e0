package heddle.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import heddle.api.Target;
import heddle.api.Verification.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the output under ThreadSanitizer. */
final class Races {
  private static final String LOG = "tsan";
  private static final String WARNING = "WARNING: ThreadSanitizer: ";
  private static final String STARTED = "Running under ThreadSanitizer";
  private static final int SHOWN_LINES = 16;

  private Races() {}

  /**
   * GCC's OpenMP library hides its barriers from the sanitizer, so every loop would seem to race.
   */
  static void checkTools(Workshop workshop, Target target) throws IOException, Halt {
    if (target != Target.OPENMP) {
      throw Halt.unverifiable("ThreadSanitizer needs the target openmp");
    }
    List<String> compiler = workshop.recipe().compiler();
    Exit version =
        workshop.processes().run(Stream.concat(compiler.stream(), Stream.of("--version")).toList());
    if (!Files.readString(version.out(), ISO_8859_1).contains("clang")) {
      throw Halt.unverifiable(
          "ThreadSanitizer understands only Clang's OpenMP, and `"
              + String.join(" ", compiler)
              + "` is not Clang; name one with --cc");
    }
  }

  /** The first thing that it reports. */
  static Optional<Problem> in(Workshop workshop, List<String> flags) throws IOException, Halt {
    Workshop.Program program =
        workshop.build(
            "the output under ThreadSanitizer",
            source -> source.result().output(),
            Stream.concat(flags.stream(), Stream.of("-g", "-fsanitize=thread")).toList(),
            Problem.Kind.UNVERIFIABLE);
    Path logs = Files.createDirectory(workshop.scratch().fresh("-logs"));
    // The user's own options, such as suppressions, come first so that these hold.
    String settings =
        requireNonNullElse(System.getenv("TSAN_OPTIONS"), "")
            + " ignore_noninstrumented_modules=1 halt_on_error=1 verbosity=1 log_path='"
            + logs.resolve(LOG)
            + "'";
    Exit exit = workshop.attempt(program, Map.of("TSAN_OPTIONS", settings));
    List<String> log = new ArrayList<>();
    for (Path file : MoreFiles.listFiles(logs)) {
      Lines.decode(Files.readString(file, ISO_8859_1)).lines().forEach(log::add);
    }
    String report =
        log.stream()
            .dropWhile(line -> !line.startsWith(WARNING))
            .filter(line -> !line.isBlank())
            .limit(SHOWN_LINES)
            .map(line -> "\n" + line.replace(workshop.scratch().stage() + "/", ""))
            .collect(joining());
    if (!report.isEmpty()) {
      return Optional.of(
          new Problem(
              Problem.Kind.RACE,
              "ThreadSanitizer finds a fault, at these lines of the output" + report));
    }
    if (exit.failure().isPresent()) {
      String errors =
          log.stream()
              .filter(line -> line.contains("ERROR: ") || line.contains("FATAL: "))
              .map(line -> "\n" + line)
              .collect(joining());
      throw Halt.unverifiable(
          program.name() + " " + exit.failure().get() + errors + exit.lastWords());
    }
    if (log.stream().noneMatch(line -> line.contains(STARTED))) {
      throw Halt.unverifiable(
          "ThreadSanitizer never started; the build must use $CC, $CXX or $HEDDLE_FLAGS");
    }
    return Optional.empty();
  }
}
