package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.report.FileReport;
import heddle.report.JsonReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest extends Workspace {
  private static final List<String> FORMATS = List.of("json", "html", "sarif", "csv");

  @Test
  void aStoredReportHoldsAllThatTheRunShowed() throws Exception {
    Path input = file("größe 1.c", (SOURCE + "/* é */").replace("\n", "\r\n").getBytes(ISO_8859_1));
    Path output = directory.resolve("out.c");
    List<Object> arguments =
        new ArrayList<>(List.of(input, "-o", output, "--target", "openacc", "--min-work", 0));
    FORMATS.forEach(
        format -> arguments.addAll(List.of("--report", directory.resolve("run." + format))));
    heddle(arguments.toArray()).succeeded();
    Files.delete(input);

    Path stored = directory.resolve("run.json");
    for (String format : FORMATS) {
      Path again = directory.resolve("again." + format);
      heddle("report", stored, "-o", again).succeeded();
      assertThat(again).hasSameBinaryContentAs(directory.resolve("run." + format));
    }
    FileReport file = JsonReport.read(Files.readAllBytes(stored)).files().get(0);
    assertThat(output).hasBinaryContent(file.output().bytes());
    assertThat(file.edits()).isNotEmpty().allMatch(edit -> edit.length() == 0);
    assertThat(file.loops().get(0).transfers())
        .contains(new LoopResult.Transfer("in[0:n]", LoopResult.Direction.IN, "n * sizeof(in[0])"));
    assertThat(file.loops().get(1).reason().flatMap(LoopResult.Reason::advice).orElseThrow())
        .contains("second array");
    assertThat(heddle("report", stored).succeeded().out())
        .startsWith("openacc: annotated 1 of 2 loops");
    assertThat(heddle("report", stored, stored).succeeded().out()).contains("the same verdict");
  }

  @Test
  void aReportThatCannotBeReadIsNamedAndNothingIsWritten() throws IOException {
    Path page = directory.resolve("page.html");
    assertRefused(
        heddle("report", file("r.json", "{\"version\": 7}"), "--report", page),
        "r.json: error: the report has version 7");
    assertRefused(heddle("report", file("empty.json", ""), "-o", page), "not a report");
    assertRefused(heddle("report", directory.resolve("none.json")), "no such file");
    assertThat(page).doesNotExist();
  }

  @Test
  void theSchemaIsPrinted() {
    assertThat(heddle("report", "--schema").succeeded().out()).contains("\"$defs\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          report                        | one JSON report, or two
          report a.json b.json c.json   | one JSON report, or two
          report a.json -o a.pdf        | .json, .html, .sarif or .csv
          report a.json -o a.json       | would overwrite the input
          report a.json b.json -o c.csv | goes to standard output
          report a.json --schema        | no other arguments
          report a.json -- -DN          | no compiler flags
          """)
  void badUsageIsOneLine(String arguments, String cause) {
    assertRefused(heddle((Object[]) arguments.split(" ")), cause);
  }
}
