package heddle.verify;

import com.google.common.collect.Multiset;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Target;
import heddle.api.Verification;
import heddle.api.Verification.Problem;
import heddle.api.VerifyOptions;
import heddle.files.Cause;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One verification. The programs that are compared and timed are the original and the output, byte
 * for byte. Counting guards, looking for races and profiling each take a build of their own.
 */
public final class Trial {
  /** Below this, starting a process weighs as much as the loops do. */
  private static final double SHORT_SECONDS = 0.1;

  /** With fewer, a share may be off by ten points. */
  private static final int FEW_SAMPLES = 100;

  private final Options options;
  private final VerifyOptions how;
  private final Consumer<String> steps;
  private final List<Problem> problems = new ArrayList<>();
  private final List<String> gaps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private Optional<Verification.Match> match = Optional.empty();
  private Optional<Verification.Timing> timing = Optional.empty();
  private Optional<Counts> counts = Optional.empty();
  private Optional<Verification.Profile> profile = Optional.empty();

  public Trial(Options options, VerifyOptions how, Consumer<String> steps) {
    this.options = options;
    this.how = how;
    this.steps = steps;
  }

  /** What is done in a workshop. */
  interface Work {
    void in(Workshop workshop) throws IOException, Halt;
  }

  /** Does some work in temporary copies of a program, and gives the problem that ended it early. */
  static Optional<Problem> inWorkshop(
      List<FileResult> files, Options options, VerifyOptions how, Work work) {
    try (Scratch scratch = new Scratch()) {
      work.in(new Workshop(scratch, files, options, how));
      return Optional.empty();
    } catch (Halt halt) {
      return Optional.of(halt.problem());
    } catch (IOException e) {
      // An interrupt closes the file that is being read.
      Scratch.checkInterrupt();
      String file = e instanceof FileSystemException system ? system.getFile() + ": " : "";
      return Optional.of(
          new Problem(
              Problem.Kind.UNVERIFIABLE,
              "cannot work in a temporary copy (set TMPDIR to move it): " + file + Cause.of(e)));
    }
  }

  public Verification run(List<FileResult> files) {
    inWorkshop(files, options, how, this::check).ifPresent(problems::add);
    List<Verification.Region> regions =
        counts
            .filter(Counts::directivesOn)
            .map(each -> List.copyOf(each.regions().values()))
            .orElse(List.of());
    return new Verification(problems, gaps, notes, match, timing, regions, profile);
  }

  private void check(Workshop workshop) throws IOException, Halt {
    if (how.threadSanitizer()) {
      Races.checkTools(workshop, options.target());
    }
    steps.accept("building the original");
    Workshop.Program original = workshop.buildOriginal();
    steps.accept("building the output");
    compare(workshop, original, buildOutput(workshop));
    workshop.clear();
    count(workshop);
    workshop.clear();
    if (how.threadSanitizer()) {
      steps.accept("running under ThreadSanitizer");
      Races.in(workshop, parallelFlags())
          .ifPresentOrElse(problems::add, () -> notes.add("ThreadSanitizer found no race"));
      workshop.clear();
    }
    if (how.profile()) {
      steps.accept("profiling the original");
      profile(workshop);
    }
  }

  private List<String> parallelFlags() {
    return parallelFlags(options, how);
  }

  static List<String> parallelFlags(Options options, VerifyOptions how) {
    return how.parallelFlags().isEmpty()
        ? List.of(options.target() == Target.OPENACC ? "-fopenacc" : "-fopenmp")
        : how.parallelFlags();
  }

  private Workshop.Program buildOutput(Workshop workshop) throws IOException, Halt {
    try {
      return workshop.build(
          "the output", source -> source.result().output(), parallelFlags(), Problem.Kind.BUILD);
    } catch (Halt halt) {
      // If this fails too, the compiler or the flags are at fault and the output isn't.
      workshop.build(
          "with " + String.join(" ", parallelFlags()) + ", even the original",
          source -> source.original().bytes(),
          parallelFlags(),
          Problem.Kind.UNVERIFIABLE);
      throw halt;
    }
  }

  private void compare(Workshop workshop, Workshop.Program original, Workshop.Program output)
      throws IOException, Halt {
    List<Double> originalSeconds = new ArrayList<>();
    List<Double> outputSeconds = new ArrayList<>();
    List<Verification.Match> matches = new ArrayList<>();
    for (int run = 1; run <= how.runs(); run++) {
      steps.accept("running both, " + run + " of " + how.runs());
      Workshop.Results expected = workshop.results(original, Problem.Kind.UNVERIFIABLE);
      Workshop.Results actual = workshop.results(output, Problem.Kind.CRASH);
      Comparison comparison = new Comparison(how);
      Optional<Comparison.Difference> difference =
          comparison.between(expected.streams(), actual.streams());
      if (difference.isPresent()) {
        checkSteady(
            expected, workshop.results(original, Problem.Kind.UNVERIFIABLE), difference.get());
        problems.add(
            new Problem(
                Problem.Kind.DIFFERENCE,
                "the results differ at " + difference.get().describe("original: ", "output:   ")));
        return;
      }
      matches.add(comparison.match());
      originalSeconds.add(expected.seconds());
      outputSeconds.add(actual.seconds());
      expected.discard();
      actual.discard();
    }
    conclude(matches, new Verification.Timing(originalSeconds, outputSeconds));
  }

  /** The output isn't to blame for a line that the original itself doesn't repeat. */
  private void checkSteady(
      Workshop.Results first, Workshop.Results second, Comparison.Difference found)
      throws IOException, Halt {
    Optional<Comparison.Difference> own =
        new Comparison(how).between(first.streams(), second.streams()).filter(found::isAt);
    if (own.isPresent()) {
      throw Halt.unverifiable(
          "two runs of the original differ at "
              + own.get().describe("first:  ", "second: ")
              + "\nleave out such lines with --ignore");
    }
  }

  private void conclude(List<Verification.Match> matches, Verification.Timing times) {
    long lines = matches.get(0).lines();
    match =
        Optional.of(
            new Verification.Match(
                lines,
                matches.stream().mapToLong(Verification.Match::inexact).max().orElseThrow(),
                matches.stream()
                    .mapToDouble(Verification.Match::largestError)
                    .max()
                    .orElseThrow()));
    timing = Optional.of(times);
    if (lines == 0) {
      gaps.add(
          "nothing was compared: the program printed nothing"
              + (how.ignored().isEmpty() ? "" : " but ignored lines")
              + "; name the files that it writes with --compare");
    }
    if (times.originalMedian() < SHORT_SECONDS) {
      notes.add("the run is too short for its times to mean much; give it a larger input");
    }
  }

  private void count(Workshop workshop) throws IOException {
    if (workshop.sources().stream()
        .allMatch(each -> each.result().statistics().directivesInserted() == 0)) {
      notParallel("no loop got a directive");
      return;
    }
    steps.accept("counting guards");
    try {
      Counts found = Counts.of(workshop, options.target(), parallelFlags());
      counts = Optional.of(found);
      whyNotParallel(found).ifPresent(this::notParallel);
    } catch (Halt halt) {
      gaps.add("it is unknown whether anything ran in parallel, as " + halt.getMessage());
    }
  }

  private void notParallel(String reason) {
    gaps.add(
        "nothing ran "
            + (options.target() == Target.OPENMP ? "in parallel: " : "on a device: ")
            + reason);
  }

  private Optional<String> whyNotParallel(Counts found) {
    Collection<Verification.Region> regions = found.regions().values();
    if (!found.directivesOn()) {
      return Optional.of(
          "no annotated file that ran was built with directives on"
              + (how.build().isPresent() ? "; the build must use $CC, $CXX or $HEDDLE_FLAGS" : ""));
    }
    if (regions.stream().allMatch(region -> region.taken() == 0)) {
      return Optional.of(
          regions.stream().allMatch(region -> region.failed() == 0)
              ? "the run reached no annotated loop"
              : "every guard failed; if the input is small, try a larger one or --min-work 0");
    }
    if (!found.workers()) {
      return Optional.of(
          options.target() == Target.OPENMP
              ? "there was one thread; see --threads"
              : "the program found none");
    }
    return Optional.empty();
  }

  private void profile(Workshop workshop) throws IOException, Halt {
    Multiset<Set<Sampler.Line>> samples = new Sampler(workshop).samples(how.cc());
    if (samples.isEmpty()) {
      notes.add(
          "the profile has no samples: the run is too short, or the program is linked statically");
      return;
    }
    Verification.Profile shares =
        Shares.of(
            samples,
            workshop.sources(),
            (source, loop) -> counts.filter(each -> each.ranInParallel(source, loop)).isPresent());
    profile = Optional.of(shares);
    if (samples.size() < FEW_SAMPLES) {
      notes.add(
          "the profile is rough, with under "
              + FEW_SAMPLES
              + " samples; give the run a larger input");
    } else if (shares.loops().isEmpty()) {
      notes.add(
          "no sample is in a loop of these files; the build must use $CC, $CXX or $HEDDLE_FLAGS, and keep debug information");
    }
  }
}
