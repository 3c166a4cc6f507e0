package heddle.report;

import static heddle.report.Spelling.count;

import com.google.common.base.Strings;
import heddle.api.LoopResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A stored report on one screen of a terminal. */
public final class Summary {
  private static final int HOTTEST_LOOPS = 10;

  private final List<String> lines = new ArrayList<>();

  private Summary() {}

  public static List<String> of(RunReport report) {
    Totals totals = Totals.of(report.files());
    Ranking ranking = new Ranking(report);
    List<String> failures =
        report.files().stream()
            .flatMap(
                file ->
                    file.failure().stream()
                        .map(
                            failure ->
                                file.path()
                                    + ": "
                                    + failure.message().lines().findFirst().orElse("")))
            .toList();
    Summary summary = new Summary();
    if (report.hasVerdicts()) {
      summary.lines.add(
          Verdicts.of(report.files())
              .summary(report.files().size() - failures.size(), failures.size()));
      summary.section(
          "faults", Checked.byUrgency(report).stream().flatMap(Summary::faults).toList());
      summary.section("files not checked", failures);
      return summary.lines;
    }
    summary.lines.add(Spelling.of(report.target()) + ": " + totals.summary(failures.size()));
    report.measurements().map(Figures::of).ifPresent(summary.lines::addAll);
    ranking
        .hottestRefusal()
        .ifPresent(hottest -> summary.section("hottest refusal", explain(hottest)));
    summary.section(
        "loops by time",
        ranking.seenRunning().stream().limit(HOTTEST_LOOPS).map(Summary::timed).toList());
    summary.section("totals", totals.table());
    summary.section("refusals by cause", ranking.causes().stream().map(Summary::counted).toList());
    summary.section(
        "assumed",
        ranking.inInputOrder().stream()
            .flatMap(
                entry -> entry.loop().assumed().stream().map(fact -> entry.place() + ": " + fact))
            .toList());
    summary.section("files with no output", failures);
    return summary.lines;
  }

  private void section(String title, List<String> rows) {
    if (!rows.isEmpty()) {
      lines.addAll(List.of("", title + ":"));
      rows.forEach(row -> lines.add("  " + row));
    }
  }

  private static Stream<String> faults(Checked checked) {
    return checked.construct().findings().stream()
        .map(finding -> checked.place() + ": " + Diagnostic.summary(checked.construct(), finding));
  }

  private static List<String> explain(Entry hottest) {
    LoopResult.Reason reason = hottest.refusal().orElseThrow();
    List<String> rows = new ArrayList<>();
    rows.add(
        hottest.place()
            + " keeps "
            + Figures.percent(hottest.cost().orElseThrow())
            + " of the run serial: "
            + reason.message());
    reason.advice().ifPresent(advice -> rows.add("to unblock it, " + advice));
    return rows;
  }

  private static String timed(Entry entry) {
    return Strings.padStart(entry.share().map(Figures::percent).orElse(""), 6, ' ')
        + ("  " + entry.place() + ": " + Remark.outcome(entry.loop()))
        + entry.guard().map(guard -> "; guard " + Figures.of(guard)).orElse("");
  }

  private static String counted(Ranking.Cause cause) {
    return Strings.padEnd(cause.code(), 24, ' ')
        + count(cause.loops().size(), "loop")
        + cause.cost().map(cost -> ", up to " + Figures.percent(cost) + " of the run").orElse("");
  }
}
