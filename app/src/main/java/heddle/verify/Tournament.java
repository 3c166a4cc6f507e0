package heddle.verify;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Tuning;
import heddle.api.Verification.Problem;
import heddle.api.VerifyOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/** Tries each function's candidates in turn, beside the winners of the functions before it. */
public final class Tournament {
  /** The source's own order, and then edges of tiles. */
  private static final List<Integer> TILES = List.of(0, 8, 16, 32, 64);

  /** What a candidate must leave of the time, as two runs of one program differ too. */
  private static final double CLEARLY_FASTER = 0.97;

  private final List<Path> files;
  private final Options options;
  private final VerifyOptions how;
  private final Consumer<String> steps;
  private final Map<String, Integer> tiles = new LinkedHashMap<>();
  private final Set<HashCode> tried = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();
  private final List<Tuning.Winner> winners = new ArrayList<>();

  public Tournament(List<Path> files, Options options, VerifyOptions how, Consumer<String> steps) {
    this.files = files;
    this.options = options.toBuilder().restructure(true).build();
    this.how = how;
    this.steps = steps;
  }

  public Tuning run() {
    List<FileResult> first = annotate(Map.of());
    Trial.inWorkshop(first, options, how, workshop -> hold(workshop, first))
        .ifPresent(problems::add);
    return new Tuning(problems, winners);
  }

  private void hold(Workshop workshop, List<FileResult> first) throws IOException, Halt {
    List<String> functions =
        annotate(Map.of("*", TILES.get(1))).stream()
            .flatMap(file -> file.loops().stream())
            .filter(loop -> !loop.restructured().isEmpty())
            .map(LoopResult::function)
            .distinct()
            .toList();
    if (functions.isEmpty()) {
      return;
    }
    steps.accept("running the original");
    Workshop.Results expected =
        workshop.results(workshop.buildOriginal(), Problem.Kind.UNVERIFIABLE);
    tried.add(hashOf(first));
    double least = secondsOf("the cost model's choice", first, workshop, expected);
    for (String function : functions) {
      Tuning.Winner best = new Tuning.Winner(function, OptionalInt.empty(), least, least);
      for (int tile : TILES) {
        Optional<Double> seconds = attempt(function, tile, workshop, expected);
        if (seconds.isPresent() && seconds.get() < CLEARLY_FASTER * best.secondsAfter()) {
          best = new Tuning.Winner(function, OptionalInt.of(tile), least, seconds.get());
        }
      }
      best.tile().ifPresent(tile -> tiles.put(function, tile));
      winners.add(best);
      least = best.secondsAfter();
    }
  }

  /** The time of a candidate, unless it is an earlier one's text or is faulty. */
  private Optional<Double> attempt(
      String function, int tile, Workshop workshop, Workshop.Results expected) throws IOException {
    List<FileResult> results =
        annotate(
            ImmutableMap.<String, Integer>builder()
                .putAll(tiles)
                .put(function, tile)
                .buildOrThrow());
    if (!tried.add(hashOf(results))) {
      return Optional.empty();
    }
    String name = "`" + function + (tile == 0 ? "` in its own order" : "` in tiles of " + tile);
    try {
      return Optional.of(secondsOf(name, results, workshop, expected));
    } catch (Halt halt) {
      problems.add(halt.problem());
      return Optional.empty();
    }
  }

  /** The least time of some runs, all with the right results. */
  private double secondsOf(
      String name, List<FileResult> results, Workshop workshop, Workshop.Results expected)
      throws IOException, Halt {
    steps.accept("timing " + name);
    Map<Path, FileResult> byPath = Maps.uniqueIndex(results, FileResult::path);
    workshop.clear();
    Workshop.Program program =
        workshop.build(
            name,
            source -> byPath.getOrDefault(source.result().path(), source.result()).output(),
            Trial.parallelFlags(options, how),
            Problem.Kind.BUILD);
    double least = Double.MAX_VALUE;
    for (int run = 0; run < how.runs(); run++) {
      Workshop.Results actual = workshop.results(program, Problem.Kind.CRASH);
      Optional<Comparison.Difference> difference =
          new Comparison(how).between(expected.streams(), actual.streams());
      actual.discard();
      if (difference.isPresent()) {
        throw new Halt(
            Problem.Kind.DIFFERENCE,
            ("with " + name + ", the results differ at ")
                + difference.get().describe("original: ", "output:   ")
                + "\nleave out lines such as timings with --ignore");
      }
      least = Math.min(least, actual.seconds());
    }
    return least;
  }

  private List<FileResult> annotate(Map<String, Integer> chosen) {
    return Heddle.annotateAll(files, options.toBuilder().tiles(chosen).build());
  }

  private static HashCode hashOf(List<FileResult> results) {
    Hasher hasher = Hashing.sha256().newHasher();
    results.forEach(file -> hasher.putBytes(file.output()));
    return hasher.hash();
  }
}
