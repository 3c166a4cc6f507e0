package heddle.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.WriterOutput;
import heddle.report.RunReport;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** The report for people. */
public final class HtmlReport {
  private HtmlReport() {}

  public static byte[] of(RunReport report) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Writer writer = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
      TemplateEngine.createPrecompiled(ContentType.Html)
          .render("page.jte", new Page(report), new WriterOutput(writer));
    }
    return bytes.toByteArray();
  }
}
