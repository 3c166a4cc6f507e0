package heddle.bench;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import heddle.bench.Results.Cell;
import heddle.bench.Results.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code runs.tsv}. A line is a note, {@code # KEY VALUE}, or one run: size, program, variant
 * and status, and after the status {@code ran} the fields that {@code probe.c} writes.
 */
final class RunLog {
  private static final ImmutableMap<String, Outcome> MISHAPS =
      ImmutableMap.of(
          "capped", Outcome.CAPPED, "failed", Outcome.FAILED, "unbuilt", Outcome.UNBUILT);

  private record Run(Outcome outcome, double seconds, double error, Results.@Nullable Gpu gpu) {}

  private final double tolerance;
  private final Map<String, String> setup = new LinkedHashMap<>();
  private final Map<List<String>, List<Run>> runs = new LinkedHashMap<>();

  private RunLog(double tolerance) {
    this.tolerance = tolerance;
  }

  /** The baseline is the first variant that ran, unless one is named. */
  static Results read(Path file, Optional<String> baseline, double tolerance) throws IOException {
    List<String> lines = Files.readAllLines(file);
    if (lines.isEmpty() || !lines.get(0).equals("#\tversion\t" + Results.VERSION)) {
      throw new BenchException(file + " is no log of runs in version " + Results.VERSION);
    }
    RunLog log = new RunLog(tolerance);
    for (int i = 1; i < lines.size(); i++) {
      try {
        log.add(Splitter.on('\t').splitToList(lines.get(i)));
      } catch (IllegalArgumentException e) {
        throw new BenchException(file + ":" + (i + 1) + ": " + e.getMessage());
      }
    }
    List<Cell> cells =
        log.runs.entrySet().stream()
            .map(each -> cellOf(each.getKey(), each.getValue()))
            .sorted(Comparator.comparing(cell -> cell.outcome() == Outcome.UNBUILT))
            .toList();
    if (cells.isEmpty()) {
      throw new BenchException(file + " holds no runs");
    }
    String first = baseline.orElse(cells.get(0).variant());
    if (cells.stream().noneMatch(cell -> cell.variant().equals(first))) {
      throw new BenchException(file + " holds no runs of the baseline, " + first);
    }
    return Results.of(log.setup, cells, first, tolerance);
  }

  private void add(List<String> fields) {
    if (fields.size() == 3 && fields.get(0).equals("#")) {
      setup.put(fields.get(1), fields.get(2));
      return;
    }
    Outcome mishap = fields.size() == 4 ? MISHAPS.get(fields.get(3)) : null;
    checkArgument(
        mishap != null || (fields.size() == 12 && fields.get(3).equals("ran")), "not a run");
    List<String> key = fields.subList(0, 3).stream().map(Suite::checkedName).toList();
    runs.computeIfAbsent(key, unused -> new ArrayList<>())
        .add(mishap != null ? new Run(mishap, 0, 0, null) : runOf(fields.subList(4, 12)));
  }

  private Run runOf(List<String> fields) {
    double error = Double.parseDouble(fields.get(1));
    Results.Gpu gpu =
        new Results.Gpu(
            Double.parseDouble(fields.get(3)),
            Long.parseLong(fields.get(4)),
            Long.parseLong(fields.get(5)),
            Long.parseLong(fields.get(6)),
            Double.parseDouble(fields.get(7)));
    return new Run(
        error <= tolerance ? Outcome.RIGHT : Outcome.WRONG,
        Double.parseDouble(fields.get(0)),
        error,
        fields.get(2).equals("1") ? gpu : null);
  }

  /** One bad run spoils the cell. */
  private static Cell cellOf(List<String> key, List<Run> runs) {
    Run fastest = Collections.min(runs, Comparator.comparingDouble(Run::seconds));
    return new Cell(
        key.get(0),
        key.get(1),
        key.get(2),
        Collections.max(Lists.transform(runs, Run::outcome)),
        runs.size(),
        fastest.seconds(),
        Collections.max(Lists.transform(runs, Run::error)),
        null,
        false,
        fastest.gpu());
  }
}
