package heddle.server;

import com.google.common.primitives.Bytes;
import heddle.report.Format;
import heddle.report.RunReport;
import heddle.report.UnifiedDiff;
import java.io.IOException;

/** The files that a request may ask for beside the sources. */
enum Rendering {
  PATCH,
  HTML,
  SARIF,
  CSV;

  byte[] of(RunReport report) throws IOException {
    return switch (this) {
      case PATCH ->
          Bytes.concat(
              report.files().stream()
                  .map(
                      file ->
                          UnifiedDiff.of(file.path(), file.input().bytes(), file.output().bytes()))
                  .toArray(byte[][]::new));
      case HTML -> Format.HTML.render(report);
      case SARIF -> Format.SARIF.render(report);
      case CSV -> Format.CSV.render(report);
    };
  }
}
