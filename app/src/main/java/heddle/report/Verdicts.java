package heddle.report;

import static java.util.stream.Collectors.joining;

import heddle.api.ConstructResult;
import heddle.api.ConstructResult.Verdict;
import java.util.List;
import java.util.stream.Stream;

/** The counts of some directives that were checked. */
public record Verdicts(List<ConstructResult> constructs) {
  public static Verdicts of(List<FileReport> files) {
    return new Verdicts(files.stream().flatMap(file -> file.constructs().stream()).toList());
  }

  public long count(Verdict verdict) {
    return constructs.stream().filter(each -> each.verdict() == verdict).count();
  }

  /** How many faults have a fix. */
  public long fixes() {
    return constructs.stream()
        .flatMap(each -> each.findings().stream())
        .filter(each -> each.fix().isPresent())
        .count();
  }

  /** One line, such as "checked 3 directives in 1 file: 2 safe, 1 faulty, 0 undecided". */
  public String summary(long files, int errors) {
    return ("checked "
            + Spelling.count(constructs.size(), "directive")
            + " in "
            + Spelling.count(files, "file"))
        + (constructs.isEmpty()
            ? ""
            : Stream.of(Verdict.values())
                .map(each -> count(each) + " " + Spelling.of(each))
                .collect(joining(", ", ": ", "")))
        + (errors > 0 ? "; " + Spelling.count(errors, "error") : "");
  }
}
