package heddle.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import heddle.api.VerifyOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how {@code verify} builds, runs and compares. */
final class TrialOptions {
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  /** The last word of a C compiler's name, before any version. */
  private static final Pattern C_COMPILER = Pattern.compile("\\b(gcc|clang|cc)(?=(-[\\d.]+)?$)");

  private static final ImmutableMap<String, String> CPP_COMPILERS =
      ImmutableMap.of("gcc", "g++", "clang", "clang++", "cc", "c++");

  @Option(
      names = "--cc",
      paramLabel = "COMPILER",
      description = "The C compiler. Default: $CC, or cc.")
  @Nullable String cc;

  @Option(
      names = "--cxx",
      paramLabel = "COMPILER",
      description = "The C++ compiler. Default: the one that goes with --cc, or $CXX.")
  @Nullable String cxx;

  @Option(
      names = "--flags",
      paramLabel = "FLAGS",
      description = "Flags and libraries for the compiler alone. Default: -O2.")
  @Nullable String flags;

  @Option(
      names = "--parallel-flags",
      paramLabel = "FLAGS",
      description = "What switches directives on. Default: -fopenmp or -fopenacc.")
  String parallelFlags = "";

  @Option(
      names = "--build",
      paramLabel = "COMMAND",
      description = "Build with this shell command. It must use $CC, $CXX or $HEDDLE_FLAGS.")
  @Nullable String build;

  @Option(
      names = "--run",
      paramLabel = "COMMAND",
      description = "Run this shell command. A program that Heddle built is $HEDDLE_PROGRAM.")
  @Nullable String run;

  @Option(
      names = "--arg",
      paramLabel = "WORD",
      description = "An argument for the program. May be repeated.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "The directory to copy, and to build and run in. Default: the current one.")
  @Nullable Path root;

  @Option(
      names = "--compare",
      paramLabel = "FILE",
      description = "Also compare a file that the program writes. May be repeated.")
  List<Path> compared = new ArrayList<>();

  @Option(
      names = "--ignore",
      paramLabel = "REGEX",
      description = "Leave out the lines that hold a match, such as timings. May be repeated.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--tolerance",
      paramLabel = "X",
      description = "The relative difference that floating-point numbers may have. Default: 1e-6.")
  @Nullable Double tolerance;

  @Option(
      names = "--absolute-tolerance",
      paramLabel = "X",
      description = "The difference that they may have on top of that. Default: 0.")
  @Nullable Double absoluteTolerance;

  @Option(names = "--runs", paramLabel = "N", description = "Run each program N times. Default: 3.")
  @Nullable Integer runs;

  @Option(names = "--threads", paramLabel = "N", description = "Set OMP_NUM_THREADS.")
  @Nullable Integer threads;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The limit on each build and run. Default: 600.")
  @Nullable Double timeout;

  @Option(names = "--tsan", description = "Also run the output under ThreadSanitizer. Needs Clang.")
  boolean threadSanitizer;

  @Option(names = "--profile", description = "Measure the original's time by loop.")
  boolean profile;

  VerifyOptions toOptions() {
    if (build != null && flags != null) {
      throw new UsageException("with --build, the flags belong in that command and not in --flags");
    }
    try {
      VerifyOptions.Builder how =
          VerifyOptions.builder()
              .cc(cCompiler(cc))
              .cxx(WORDS.splitToList(cppCompiler()))
              .parallelFlags(WORDS.splitToList(parallelFlags))
              .arguments(arguments)
              .compared(compared)
              .ignored(ignored.stream().map(Pattern::compile).toList())
              .threadSanitizer(threadSanitizer)
              .profile(profile);
      Optional.ofNullable(flags).map(WORDS::splitToList).ifPresent(how::flags);
      Optional.ofNullable(build).ifPresent(how::buildCommand);
      Optional.ofNullable(run).ifPresent(how::runCommand);
      Optional.ofNullable(root).ifPresent(how::root);
      Optional.ofNullable(tolerance).ifPresent(how::tolerance);
      Optional.ofNullable(absoluteTolerance).ifPresent(how::absoluteTolerance);
      Optional.ofNullable(runs).ifPresent(how::runs);
      Optional.ofNullable(threads).ifPresent(how::threads);
      Optional.ofNullable(timeout)
          .ifPresent(seconds -> how.timeout(Duration.ofMillis(Math.round(1000 * seconds))));
      return how.build();
    } catch (PatternSyntaxException e) {
      throw new UsageException(
          "--ignore '" + e.getPattern() + "' is not a regular expression: " + e.getDescription());
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /** The words of the C compiler, given what {@code --cc} says. */
  static List<String> cCompiler(@Nullable String chosen) {
    return WORDS.splitToList(chosen != null ? chosen : variable("CC").orElse("cc"));
  }

  private String cppCompiler() {
    if (cxx != null) {
      return cxx;
    }
    String partner =
        C_COMPILER
            .matcher(String.join(" ", cCompiler(cc)))
            .replaceFirst(name -> requireNonNull(CPP_COMPILERS.get(name.group())));
    return cc != null ? partner : variable("CXX").orElse(partner);
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
  }
}
