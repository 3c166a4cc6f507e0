package heddle.server;

import com.google.common.primitives.Bytes;
import heddle.report.FileReport;
import heddle.report.Format;
import heddle.report.RunReport;
import heddle.report.UnifiedDiff;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The files that a request may ask for beside the sources. */
enum Rendering {
  ZIP,
  PATCH,
  JSON,
  HTML,
  SARIF,
  CSV;

  byte[] of(RunReport report) throws IOException {
    return switch (this) {
      case ZIP -> zip(report);
      case JSON -> Format.JSON.render(report);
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

  private static byte[] zip(RunReport report) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (FileReport file : report.files()) {
        if (file.failure().isEmpty()) {
          zip.putNextEntry(new ZipEntry(file.path()));
          zip.write(file.output().bytes());
        }
      }
    }
    return bytes.toByteArray();
  }
}
