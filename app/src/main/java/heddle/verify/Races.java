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
  private static final String ARCHER = "libarcher.so";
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
    if (!askCompiler(workshop, "--version").contains("clang")) {
      throw Halt.unverifiable(
          "ThreadSanitizer understands only Clang's OpenMP, and `"
              + String.join(" ", compiler)
              + "` is not Clang; name one with --cc");
    }
  }

  /**
   * Archer tells the sanitizer of the barriers in Clang's OpenMP library. That library looks for it
   * only where the linker does, which on Debian is not where it lies.
   */
  private static String archer(Workshop workshop) throws IOException, Halt {
    String path = askCompiler(workshop, "-print-file-name=" + ARCHER);
    if (!path.startsWith("/")) {
      throw Halt.unverifiable(
          "ThreadSanitizer needs "
              + ARCHER
              + " of Clang's OpenMP, and `"
              + String.join(" ", workshop.recipe().compiler())
              + "` has none");
    }
    return path;
  }

  private static String askCompiler(Workshop workshop, String flag) throws IOException {
    List<String> command =
        Stream.concat(workshop.recipe().compiler().stream(), Stream.of(flag)).toList();
    return Lines.decode(Files.readString(workshop.processes().run(command).out(), ISO_8859_1))
        .strip();
  }

  /** The first thing that it reports. */
  static Optional<Problem> in(Workshop workshop, List<String> flags) throws IOException, Halt {
    String archer = archer(workshop);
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
    Exit exit =
        workshop.attempt(
            program,
            Map.of("TSAN_OPTIONS", settings, "OMP_TOOL", "enabled", "OMP_TOOL_LIBRARIES", archer));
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
