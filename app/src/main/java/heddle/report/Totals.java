package heddle.report;

import static heddle.report.Spelling.count;

import com.google.common.base.Strings;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Statistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The counts of some files. */
public final class Totals {
  private final int files;
  private final List<LoopResult> loops;
  private final Statistics statistics;

  public Totals(List<FileResult> files) {
    this(files, FileResult::loops, FileResult::statistics);
  }

  private <T> Totals(
      List<T> files, Function<T, List<LoopResult>> loops, Function<T, Statistics> statistics) {
    this.files = files.size();
    this.loops = files.stream().map(loops).flatMap(List::stream).toList();
    this.statistics = files.stream().map(statistics).reduce(Statistics.NONE, Statistics::plus);
  }

  /** Leaves out the files that failed. */
  public static Totals of(List<FileReport> files) {
    return new Totals(
        files.stream().filter(file -> file.failure().isEmpty()).toList(),
        FileReport::loops,
        FileReport::statistics);
  }

  public int loops() {
    return loops.size();
  }

  public long loops(LoopResult.Verdict verdict) {
    return loops.stream().filter(loop -> loop.verdict() == verdict).count();
  }

  public long loops(LoopResult.Action action) {
    return loops.stream().filter(loop -> loop.action() == action).count();
  }

  public Statistics statistics() {
    return statistics;
  }

  /** One line, such as "annotated 2 of 5 loops in 1 file; 1 error". */
  public String summary(int errors) {
    return ("annotated " + loops(LoopResult.Action.ANNOTATED) + " of " + count(loops(), "loop"))
        + (" in " + count(files, "file"))
        + (errors > 0 ? "; " + count(errors, "error") : "");
  }

  /** Loops by verdict, accesses seen and bounded, and directives and guards inserted. */
  public List<String> table() {
    return counts().entrySet().stream()
        .map(
            row ->
                Strings.padEnd(row.getKey(), 20, ' ')
                    + Strings.padStart(row.getValue().toString(), 7, ' '))
        .toList();
  }

  Map<String, Number> counts() {
    Map<String, Number> rows = new LinkedHashMap<>();
    rows.put("loops", loops());
    for (LoopResult.Verdict verdict : LoopResult.Verdict.values()) {
      rows.put("  " + Spelling.of(verdict), loops(verdict));
    }
    rows.put("accesses seen", statistics.accessesSeen());
    rows.put("accesses bounded", statistics.accessesBounded());
    rows.put("directives inserted", statistics.directivesInserted());
    rows.put("guards inserted", statistics.guardsInserted());
    return rows;
  }
}
