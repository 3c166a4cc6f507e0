package heddle.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.LoopResult.Bounds;
import heddle.api.LoopResult.Place;
import heddle.api.Statistics;
import heddle.api.Target;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** One loop, as people and as programs see it. */
class LoopFormatsTest {
  private static final Path PATH = Path.of("blur.c");
  private static final SourceText SOURCE =
      source("  for (int i = 1; i < n; i++)\n    sum[i] = sum[i - 1] + row[at[i]];\n");
  private static final LoopResult LOOP =
      new LoopResult(
          1,
          3,
          "blur",
          LoopResult.Verdict.SERIAL,
          LoopResult.Action.LEFT,
          Optional.of(
              new LoopResult.Reason(
                  "flow", "each iteration reads what the one before wrote", Optional.empty())),
          List.of(new Place(2, 5, 6), new Place(2, 14, 10)),
          List.of("i = 1 writes sum[1] and i = 2 reads it"),
          List.of("n > 0"),
          List.of("private(j)"),
          List.of(
              new Bounds("sum", Optional.of("sum[0 .. n - 1]"), true, true),
              new Bounds("row", Optional.empty(), true, false)),
          4,
          3,
          false);

  @Test
  void aRemarkReadsLikeACompilers() {
    assertThat(String.join("\n", Remark.lines(PATH, SOURCE, LOOP)))
        .isEqualTo(
            """
            blur.c:1:3: remark: loop stays serial: each iteration reads what the one before wrote
                2 |     sum[i] = sum[i - 1] + row[at[i]];
                  |     ^~~~~~   ~~~~~~~~~~
            note: i = 1 writes sum[1] and i = 2 reads it
            condition: n > 0
            clauses: private(j)
            bounds: reads and writes sum[0 .. n - 1]
            bounds: reads row, with no known bounds\
            """);
  }

  @Test
  void underlinesStayInPlaceAfterTabsAccentsAndControlCharacters() {
    assertThat(Excerpt.of(source("\t/*é\033*/ a[i\r\n];"), List.of(new Place(1, 10, 6))))
        .containsExactly("    1 |         /*é<U+001B>*/ a[i", "      |                       ^~~");
  }

  @Test
  void aHugeLineIsCutAroundItsPlaces() {
    String filler = "x;".repeat(5000);
    assertThat(Excerpt.of(source(filler + "a[i]" + filler), List.of(new Place(1, 10001, 4))).get(0))
        .contains("a[i]")
        .hasSizeLessThan(300);
  }

  @Test
  void theJsonReportKeepsItsPublishedFields() throws IOException {
    FileResult file =
        FileResult.annotated(
            PATH,
            SOURCE.bytes(),
            SOURCE.bytes(),
            List.of("a note"),
            List.of(LOOP),
            new Statistics(4, 3, 2, 1));
    ObjectMapper json = new ObjectMapper();
    assertThat(
            json.readTree(
                JsonReport.of(RunReport.of(Target.OPENMP_GPU, List.of(file), Optional.empty()))))
        .isEqualTo(
            json.readTree(
                """
                {"version": 1, "target": "openmp-gpu", "files": [{
                  "path": "blur.c", "changed": false, "notes": ["a note"], "edits": [],
                  "source": "  for (int i = 1; i < n; i++)\\n    sum[i] = sum[i - 1] + row[at[i]];\\n",
                  "statistics": {"accessesSeen": 4, "accessesBounded": 3,
                                 "directivesInserted": 2, "guardsInserted": 1},
                  "loops": [{
                    "line": 1, "column": 3, "function": "blur", "verdict": "serial", "action": "left",
                    "reason": {"code": "flow",
                               "message": "each iteration reads what the one before wrote"},
                    "places": [{"line": 2, "column": 5, "length": 6},
                               {"line": 2, "column": 14, "length": 10}],
                    "notes": ["i = 1 writes sum[1] and i = 2 reads it"],
                    "conditions": ["n > 0"], "clauses": ["private(j)"],
                    "bounds": [{"name": "sum", "range": "sum[0 .. n - 1]", "read": true, "written": true},
                               {"name": "row", "read": true, "written": false}],
                    "accessesSeen": 4, "accessesBounded": 3, "internalFault": false,
                    "assumed": [], "transfers": [], "restructured": []}]}]}
                """));
  }

  private static SourceText source(String text) {
    return new SourceText(text.getBytes(UTF_8));
  }
}
