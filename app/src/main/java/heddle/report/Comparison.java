package heddle.report;

import com.google.common.base.Strings;
import heddle.api.LoopResult;
import heddle.api.LoopResult.Action;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What changed from one report to another, with losses first. */
public final class Comparison {
  private enum Change {
    LOST("no longer parallel"),
    GAINED("now parallel"),
    OTHER("another verdict or reason"),
    ADDED("new loops"),
    REMOVED("removed loops"),
    FILE("files");

    private final String title;

    Change(String title) {
      this.title = title;
    }
  }

  private final Map<Change, List<String>> changes = new EnumMap<>(Change.class);

  private Comparison() {}

  public static List<String> of(RunReport before, RunReport after) {
    Comparison comparison = new Comparison();
    Pairing.ofFiles(before.files(), after.files()).forEach(comparison::compareFile);

    List<String> lines = new ArrayList<>();
    lines.add(row("", "before", "after"));
    lines.add(row("target", Spelling.of(before.target()), Spelling.of(after.target())));
    Map<String, String> old = figures(before);
    Map<String, String> fresh = figures(after);
    old.forEach(
        (label, value) -> {
          String now = fresh.getOrDefault(label, "-");
          if (!value.equals("-") || !now.equals("-")) {
            lines.add(row(label, value, now));
          }
        });
    comparison.changes.forEach(
        (change, rows) -> {
          lines.addAll(List.of("", change.title + ":"));
          rows.forEach(row -> lines.add("  " + row));
        });
    if (comparison.changes.isEmpty()) {
      lines.addAll(List.of("", "every loop has the same verdict, action and cause"));
    }
    return lines;
  }

  private static Map<String, String> figures(RunReport report) {
    Map<String, String> figures = new LinkedHashMap<>();
    Totals totals = Totals.of(report.files());
    figures.put("files", Integer.toString(report.files().size()));
    figures.put("loops annotated", Long.toString(totals.loops(Action.ANNOTATED)));
    totals.counts().forEach((label, number) -> figures.put(label, number.toString()));
    Optional<Measurements> run = report.measurements();
    Optional<Measurements.Timing> timing = run.flatMap(Measurements::timing);
    figures.put("verification", run.flatMap(Measurements::outcome).map(Spelling::of).orElse("-"));
    figures.put(
        "outputs",
        run.flatMap(Measurements::outputsEqual)
            .map(equal -> equal ? "equal" : "differ")
            .orElse("-"));
    figures.put(
        "serial time", timing.map(each -> Figures.seconds(each.serialSeconds())).orElse("-"));
    figures.put(
        "parallel time", timing.map(each -> Figures.seconds(each.parallelSeconds())).orElse("-"));
    figures.put("speed-up", timing.map(each -> Figures.times(each.speedUp())).orElse("-"));
    figures.put(
        "parallel share",
        run.flatMap(Measurements::parallelShare).map(Figures::percent).orElse("-"));
    return figures;
  }

  private static String row(String label, String before, String after) {
    return Strings.padEnd(label, 20, ' ')
        + Strings.padStart(before, 12, ' ')
        + Strings.padStart(after, 12, ' ');
  }

  private void compareFile(Pairing.Pair<FileReport> pair) {
    if (pair.before().isEmpty() || pair.after().isEmpty()) {
      FileReport only = pair.after().or(pair::before).orElseThrow();
      add(
          Change.FILE,
          only.path() + (pair.before().isEmpty() ? ": new, " : ": removed, ") + stateOf(only));
      return;
    }
    FileReport before = pair.before().get();
    FileReport after = pair.after().get();
    if (before.failure().isPresent() != after.failure().isPresent()) {
      Change change =
          after.failure().isPresent() && Totals.of(List.of(before)).loops(Action.ANNOTATED) > 0
              ? Change.LOST
              : Change.FILE;
      add(change, after.path() + ": " + stateOf(before) + " -> " + stateOf(after));
      return;
    }
    for (Pairing.Pair<LoopResult> loops : Pairing.ofLoops(before, after)) {
      if (loops.before().isEmpty()) {
        LoopResult loop = loops.after().orElseThrow();
        add(Change.ADDED, placeOf(after, loop) + stateOf(loop));
      } else if (loops.after().isEmpty()) {
        add(Change.REMOVED, placeOf(before, loops.before().get()) + stateOf(loops.before().get()));
      } else {
        compareLoop(after, loops.before().get(), loops.after().get());
      }
    }
  }

  private void compareLoop(FileReport file, LoopResult before, LoopResult after) {
    if (stateOf(before).equals(stateOf(after))) {
      return;
    }
    boolean left = after.action() == Action.LEFT;
    Change change =
        left == (before.action() == Action.LEFT)
            ? Change.OTHER
            : left ? Change.LOST : Change.GAINED;
    add(
        change,
        (placeOf(file, after) + stateOf(before) + " -> " + stateOf(after))
            + after.reason().map(reason -> ": " + reason.message()).orElse(""));
  }

  private void add(Change change, String row) {
    changes.computeIfAbsent(change, key -> new ArrayList<>()).add(row);
  }

  private static String placeOf(FileReport file, LoopResult loop) {
    return file.path() + ":" + loop.line() + ":" + loop.column() + ": in " + loop.function() + ": ";
  }

  private static String stateOf(LoopResult loop) {
    return (Spelling.of(loop.verdict()) + ", " + Spelling.of(loop.action()))
        + loop.reason().map(reason -> " (" + reason.code() + ")").orElse("");
  }

  private static String stateOf(FileReport file) {
    return file.failure()
        .map(failure -> "no output: " + failure.message().lines().findFirst().orElse(""))
        .orElseGet(
            () ->
                Totals.of(List.of(file)).loops(Action.ANNOTATED)
                    + " of "
                    + Spelling.count(file.loops().size(), "loop")
                    + " annotated");
  }
}
