package heddle.cc;

import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Statistics;
import heddle.api.Target;
import heddle.report.JsonReport;
import heddle.report.RunReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The JSON report of one source. */
final class Reports {
  static final Pattern NAME = Pattern.compile("(?s).+-[0-9a-f]{12}\\.json");

  private Reports() {}

  static byte[] of(Target target, FileResult result) throws IOException {
    return JsonReport.of(RunReport.of(target, List.of(result), Optional.empty()));
  }

  /** For a source whose loops aren't listed. If it is compiled as it is, that is its failure. */
  static byte[] of(Target target, Path source, Finding finding) throws IOException {
    byte[] none = new byte[0];
    return of(
        target,
        finding.refusal().isEmpty()
            ? FileResult.annotated(
                source, none, none, List.of(finding.remark()), List.of(), Statistics.NONE)
            : FileResult.failed(source, none, failureOf(finding)));
  }

  private static Failure failureOf(Finding finding) {
    return finding.refusal().startsWith(Finding.INTERNAL_ERROR)
        ? Failure.internal(finding.remark())
        : Failure.badInput(finding.remark());
  }

  /** Where a directory of reports has that of a source. */
  static Path placeIn(Path directory, Path source) {
    String hash = new Key().add(source.toString()).finish();
    return directory.resolve(source.getFileName() + "-" + hash.substring(0, 12) + ".json");
  }
}
