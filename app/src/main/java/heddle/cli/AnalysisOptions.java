package heddle.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ForwardingCollection;
import com.google.common.collect.Maps;
import heddle.api.Limits;
import heddle.api.Machine;
import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.api.Target;
import heddle.report.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that decide what is inserted. */
final class AnalysisOptions {
  @Option(
      names = "--target",
      paramLabel = "TARGET",
      completionCandidates = Targets.class,
      description =
          "openmp (the default), openmp-gpu or openacc; api to annotate or translate; pgi to translate.")
  @Nullable String target;

  @Option(
      names = "--acc-kernels",
      negatable = true,
      description = "Spell OpenACC with 'kernels' instead of 'parallel loop'.")
  @Nullable Boolean accKernels;

  @Option(
      names = "--function",
      paramLabel = "GLOB",
      description = "Only functions whose names match. May be repeated.")
  List<String> functions = new ArrayList<>();

  @Option(
      names = "--min-work",
      paramLabel = "N",
      description = "The least work worth a directive. 0 annotates whatever is safe.")
  @Nullable Long minWork;

  @Option(
      names = "--machine",
      paramLabel = "FILE",
      description = "Weigh loops by a profile from 'heddle calibrate'.")
  @Nullable Path machine;

  @Option(
      names = "--exact-float",
      negatable = true,
      description = "Never reorder a floating-point reduction.")
  @Nullable Boolean exactFloat;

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

  /** What a shell offers for {@code --target}. */
  static final class Targets extends ForwardingCollection<String> {
    @Override
    protected Collection<String> delegate() {
      return Stream.of(Target.values()).map(Spelling::of).toList();
    }
  }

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

  /** Some defaults, with the options of the command line in their place. */
  Options toOptions(List<String> moreFlags, Options defaults, Predicate<Target> taken) {
    Target chosen = targetNamed(target == null ? Spelling.of(defaults.target()) : target, taken);
    boolean kernels =
        requireNonNullElse(accKernels, defaults.accKernels() && chosen == Target.OPENACC);
    if (kernels && chosen != Target.OPENACC) {
      throw new UsageException("--acc-kernels needs --target openacc");
    }
    // A bare -I would swallow the argument that follows it on Clang's command line.
    for (String bare : List.of("-I", "-D", "-U")) {
      if (flags.contains(bare)) {
        throw new UsageException(bare + " needs a value");
      }
    }
    Options.Builder options =
        defaults.toBuilder()
            .target(chosen)
            .accKernels(kernels)
            .exactFloat(requireNonNullElse(exactFloat, defaults.exactFloat()))
            .wholeProgram(requireNonNullElse(wholeProgram, defaults.wholeProgram()))
            .limits(limitsOver(defaults.limits()))
            .functions(functions.isEmpty() ? defaults.functions() : functions)
            .overridingFlags(Stream.concat(flags.stream(), moreFlags.stream()).toList());
    if (minWork != null) {
      if (minWork < 0) {
        throw new UsageException("--min-work must be 0 or more");
      }
      options.minWork(minWork);
    }
    if (machine != null) {
      try {
        options.machine(Machine.read(machine));
      } catch (ProjectException e) {
        throw new UsageException(String.valueOf(e.getMessage()));
      }
    }
    return options.build();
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

  static Target targetNamed(String name, Predicate<Target> taken) {
    Map<String, Target> targets = Maps.uniqueIndex(List.of(Target.values()), Spelling::of);
    Target chosen = targets.get(name);
    if (chosen == null || !taken.test(chosen)) {
      throw new UsageException(
          (chosen == null
                  ? "unknown target '" + name + "'"
                  : "the target '"
                      + name
                      + "' is only for "
                      + (chosen.isAnnotatable() ? "annotate and translate" : "translate"))
              + "; choose from "
              + String.join(", ", Maps.filterValues(targets, taken::test).keySet()));
    }
    return chosen;
  }
}
