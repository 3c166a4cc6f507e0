package heddle.report;

import static heddle.report.Spelling.count;

import com.google.common.base.Strings;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Statistics;
import java.util.ArrayList;
import java.util.List;

/** The counts of a whole run. */
public final class Totals {
  private final List<FileResult> files;
  private final List<LoopResult> loops;

  public Totals(List<FileResult> files) {
    this.files = List.copyOf(files);
    this.loops = files.stream().flatMap(file -> file.loops().stream()).toList();
  }

  /** One line, such as "annotated 2 of 5 loops in 1 file; 1 error". */
  public String summary(int errors) {
    long annotated = loops.stream().filter(l -> l.action() == LoopResult.Action.ANNOTATED).count();
    return ("annotated " + annotated + " of " + count(loops.size(), "loop"))
        + (" in " + count(files.size(), "file"))
        + (errors > 0 ? "; " + count(errors, "error") : "");
  }

  /** Loops by verdict, accesses seen and bounded, and directives and guards inserted. */
  public List<String> table() {
    List<String> rows = new ArrayList<>();
    rows.add(row("loops", loops.size()));
    for (LoopResult.Verdict verdict : LoopResult.Verdict.values()) {
      long number = loops.stream().filter(loop -> loop.verdict() == verdict).count();
      rows.add(row("  " + Spelling.of(verdict), number));
    }
    Statistics sum =
        files.stream().map(FileResult::statistics).reduce(Statistics.NONE, Statistics::plus);
    rows.add(row("accesses seen", sum.accessesSeen()));
    rows.add(row("accesses bounded", sum.accessesBounded()));
    rows.add(row("directives inserted", sum.directivesInserted()));
    rows.add(row("guards inserted", sum.guardsInserted()));
    return rows;
  }

  private static String row(String label, long number) {
    return Strings.padEnd(label, 20, ' ') + Strings.padStart(Long.toString(number), 7, ' ');
  }
}
