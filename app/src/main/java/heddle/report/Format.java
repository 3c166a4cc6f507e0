package heddle.report;

import heddle.report.html.HtmlReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The kinds of report file, each named as its extension. */
public enum Format {
  JSON,
  HTML,
  SARIF,
  CSV;

  public static Optional<Format> of(Path file) {
    return Arrays.stream(values())
        .filter(format -> file.toString().endsWith("." + Spelling.of(format)))
        .findFirst();
  }

  public byte[] render(RunReport report) throws IOException {
    return switch (this) {
      case JSON -> JsonReport.of(report);
      case HTML -> HtmlReport.of(report);
      case SARIF -> SarifReport.of(report);
      case CSV -> CsvReport.of(report);
    };
  }
}
