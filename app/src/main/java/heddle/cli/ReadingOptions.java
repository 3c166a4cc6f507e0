package heddle.cli;

import static java.util.Objects.requireNonNullElse;

import heddle.api.Limits;
import heddle.api.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how sources are read, and within which limits. */
final class ReadingOptions {
  @Option(
      names = "--function",
      paramLabel = "GLOB",
      description = "Only functions whose names match. May be repeated.")
  List<String> functions = new ArrayList<>();

  @Option(
      names = "--whole-program",
      negatable = true,
      description = "Promise that no other code calls the functions of these files.")
  @Nullable Boolean wholeProgram;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "Give up on a file that takes longer. The default is 600.")
  @Nullable Integer timeLimit;

  @Option(
      names = "--memory-limit",
      paramLabel = "MIB",
      description = "Give up on a file that takes more memory. The default is 4096.")
  @Nullable Integer memoryLimit;

  /** One list, because the order of -D and -U matters. */
  private final List<String> flags = new ArrayList<>();

  @Option(names = "-I", paramLabel = "DIR", description = "Search a directory for headers.")
  void include(String directory) {
    flags.add("-I" + directory);
  }

  @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a macro.")
  void define(String macro) {
    flags.add("-D" + macro);
  }

  @Option(names = "-U", paramLabel = "NAME", description = "Undefine a macro.")
  void undefine(String macro) {
    flags.add("-U" + macro);
  }

  @Option(
      names = "-std",
      paramLabel = "STANDARD",
      description = "The language standard, such as c99.")
  void standard(String standard) {
    flags.add("-std=" + standard);
  }

  /** Some options, with those of the command line in their place. */
  Options.Builder over(Options defaults, List<String> moreFlags) {
    // A bare -I would swallow the argument that follows it on Clang's command line.
    for (String bare : List.of("-I", "-D", "-U")) {
      if (flags.contains(bare)) {
        throw new UsageException(bare + " needs a value");
      }
    }
    return defaults.toBuilder()
        .wholeProgram(requireNonNullElse(wholeProgram, defaults.wholeProgram()))
        .limits(limitsOver(defaults.limits()))
        .functions(functions.isEmpty() ? defaults.functions() : functions)
        .overridingFlags(Stream.concat(flags.stream(), moreFlags.stream()).toList());
  }

  private Limits limitsOver(Limits defaults) {
    return new Limits(
        timeLimit == null
            ? defaults.time()
            : Duration.ofSeconds(positive("--time-limit", timeLimit)),
        memoryLimit == null
            ? defaults.memoryBytes()
            : positive("--memory-limit", memoryLimit) << 20);
  }

  private static long positive(String option, int value) {
    if (value < 1) {
      throw new UsageException(option + " must be 1 or more");
    }
    return value;
  }
}
