package heddle.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ForwardingCollection;
import com.google.common.collect.Maps;
import heddle.api.CudaTuning;
import heddle.api.Machine;
import heddle.api.Options;
import heddle.api.ProjectException;
import heddle.api.Target;
import heddle.report.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that decide what is inserted. */
final class AnalysisOptions {
  @Option(
      names = "--target",
      paramLabel = "TARGET",
      completionCandidates = Targets.class,
      description =
          "openmp (the default), openmp-gpu or openacc; cuda or api to annotate or translate; pgi to translate; codelet to translate or compile HMPP.")
  @Nullable String target;

  @Option(
      names = "--acc-kernels",
      negatable = true,
      description = "Spell OpenACC with 'kernels' instead of 'parallel loop'.")
  @Nullable Boolean accKernels;

  @Option(
      names = "--cuda-without",
      split = ",",
      paramLabel = "TUNING",
      description =
          "Switch off swap, collapse, reorder, tiles, persistent, read-only, pitch, unroll, transpose or shapes.")
  List<String> cudaWithout = new ArrayList<>();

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
      names = "--restructure",
      negatable = true,
      description = "Reorder, tile and skew loop nests where that is faster.")
  @Nullable Boolean restructure;

  @Mixin ReadingOptions reading = new ReadingOptions();

  /** What a shell offers for {@code --target}. */
  static final class Targets extends ForwardingCollection<String> {
    @Override
    protected Collection<String> delegate() {
      return Stream.of(Target.values()).map(Spelling::of).toList();
    }
  }

  /** Some defaults, with the options of the command line in their place. */
  Options toOptions(List<String> moreFlags, Options defaults, Predicate<Target> taken) {
    Target chosen = targetNamed(target == null ? Spelling.of(defaults.target()) : target, taken);
    boolean kernels =
        requireNonNullElse(accKernels, defaults.accKernels() && chosen == Target.OPENACC);
    if (kernels && chosen != Target.OPENACC) {
      throw new UsageException("--acc-kernels needs --target openacc");
    }
    if (!cudaWithout.isEmpty() && chosen != Target.CUDA) {
      throw new UsageException("--cuda-without needs --target cuda");
    }
    Options.Builder options =
        reading
            .over(defaults, moreFlags)
            .target(chosen)
            .accKernels(kernels)
            .cudaWithout(cudaWithout.stream().map(AnalysisOptions::tuningNamed).collect(toSet()))
            .exactFloat(requireNonNullElse(exactFloat, defaults.exactFloat()));
    if (restructure != null) {
      options.restructure(restructure);
    }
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

  private static CudaTuning tuningNamed(String name) {
    Map<String, CudaTuning> all = Maps.uniqueIndex(List.of(CudaTuning.values()), Spelling::of);
    CudaTuning chosen = all.get(name);
    if (chosen == null) {
      throw new UsageException(
          "unknown tuning '" + name + "'; choose from " + String.join(", ", all.keySet()));
    }
    return chosen;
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
