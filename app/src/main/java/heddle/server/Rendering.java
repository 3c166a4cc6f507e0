package heddle.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import heddle.report.FileReport;
import heddle.report.Format;
import heddle.report.RunReport;
import heddle.report.UnifiedDiff;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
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
      case PATCH -> patch(report);
      case HTML -> Format.HTML.render(report);
      case SARIF -> Format.SARIF.render(report);
      case CSV -> Format.CSV.render(report);
    };
  }

  private static byte[] patch(RunReport report) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (FileReport file : report.files()) {
      bytes.writeBytes(UnifiedDiff.of(file.path(), file.input().bytes(), file.output().bytes()));
      for (FileReport.Beside more : file.beside()) {
        bytes.writeBytes(
            UnifiedDiff.of(more.path(), new byte[0], more.text().getBytes(ISO_8859_1)));
      }
    }
    report
        .runtimeFiles()
        .forEach((path, text) -> bytes.writeBytes(UnifiedDiff.of(path, new byte[0], text)));
    return bytes.toByteArray();
  }

  private static byte[] zip(RunReport report) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Set<String> names = new HashSet<>();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (FileReport file : report.files()) {
        if (file.failure().isEmpty()) {
          add(zip, file.outputPath().orElse(file.path()), file.output().bytes(), names);
          for (FileReport.Beside more : file.beside()) {
            add(zip, more.path(), more.text().getBytes(ISO_8859_1), names);
          }
        }
      }
      for (Map.Entry<String, byte[]> file : report.runtimeFiles().entrySet()) {
        add(zip, file.getKey(), file.getValue(), names);
      }
    }
    return bytes.toByteArray();
  }

  private static void add(ZipOutputStream zip, String name, byte[] contents, Set<String> names)
      throws IOException {
    if (!names.add(name)) {
      throw Problem.badRequest("two of the files would both become " + name);
    }
    zip.putNextEntry(new ZipEntry(name));
    zip.write(contents);
  }
}
