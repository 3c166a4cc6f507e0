package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import heddle.api.ConstructResult;
import heddle.api.Failure;
import heddle.api.LoopResult;
import heddle.api.Target;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonReportTest {
  private static final RunReport FULL = Samples.full("größe");

  @Test
  void theSchemaAcceptsAReportAndDescribesItsEveryField() throws IOException {
    JsonNode closed = JsonReport.MAPPER.readTree(JsonReport.schema());
    close(closed);
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012).getSchema(closed);
    JsonNode report = JsonReport.MAPPER.readTree(JsonReport.of(FULL));
    assertThat(schema.validate(report)).isEmpty();
    assertThat(schema.validate(JsonReport.MAPPER.readTree(JsonReport.of(Samples.checked("a")))))
        .isEmpty();

    ((ObjectNode) report.at("/files/0/loops/0")).put("verdict", "maybe").put("colour", "red");
    assertThat(schema.validate(report)).hasSize(2);
  }

  /** The published schema lets later releases add fields; this one doesn't. */
  private static void close(JsonNode schema) {
    schema.forEach(JsonReportTest::close);
    if (schema.has("properties")) {
      ((ObjectNode) schema).put("additionalProperties", false);
    }
  }

  @Test
  void theSchemaListsEveryConstant() throws IOException {
    List<String> listed =
        JsonReport.MAPPER.readTree(JsonReport.schema()).findValues("enum").stream()
            .flatMap(JsonNode::valueStream)
            .map(JsonNode::asText)
            .toList();
    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Stream.<Enum<?>[]>of(
                    Target.values(),
                    Failure.Kind.values(),
                    LoopResult.Verdict.values(),
                    LoopResult.Action.values(),
                    ConstructResult.Verdict.values(),
                    LoopResult.Direction.values(),
                    Measurements.Outcome.values())
                .flatMap(Stream::of)
                .map(Spelling::of)
                .toList());
  }

  @Test
  void aReportReadsBackAsItWas() throws Exception {
    assertThat(JsonReport.read(JsonReport.of(FULL))).isEqualTo(FULL);
    assertThat(JsonReport.read(JsonReport.of(Samples.checked("a"))))
        .isEqualTo(Samples.checked("a"));
  }

  @Test
  void anyBytesSurviveAndOnlyWhatChangedIsAnEdit() throws Exception {
    String kept = "\357\273\277/* \351\377 */\r\n" + Samples.DIRECTIVE + "a;\r\n";
    String input = kept + Samples.DIRECTIVE + "b;\r\nc;";
    String output = kept + "b;\r\n" + Samples.DIRECTIVE + "c;";
    FileReport file =
        JsonReport.read(JsonReport.of(Samples.of(Samples.file("a.c", input, output))))
            .files()
            .get(0);
    assertThat(file.input().bytes()).isEqualTo(input.getBytes(ISO_8859_1));
    assertThat(file.output().bytes()).isEqualTo(output.getBytes(ISO_8859_1));
    assertThat(file.edits())
        .containsExactly(
            new Edit(kept.length(), Samples.DIRECTIVE.length(), ""),
            new Edit(input.length() - 2, 0, Samples.DIRECTIVE));
  }

  @Test
  void aChangeOutsideTheMarkersIsKeptToo() {
    assertThat(FileReport.of(Samples.file("a.c", "a;", "b;")).edits())
        .containsExactly(new Edit(0, 1, "b"));
  }

  @Test
  void aReportWithoutSourcesAndWithUnknownFieldsRendersInEveryFormat() throws Exception {
    JsonNode tree = JsonReport.MAPPER.readTree(JsonReport.of(FULL));
    tree.get("files")
        .forEach(file -> ((ObjectNode) file).put("later", 1).remove(List.of("source", "edits")));
    tree.at("/files/0/loops")
        .forEach(loop -> ((ObjectNode) loop).remove(List.of("assumed", "transfers")));
    RunReport report = JsonReport.read(tree.toString().getBytes(UTF_8));
    for (Format format : Format.values()) {
      assertThat(Samples.render(format, report)).contains("mend the dependence");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version" : 1        | "version" : 2       | has version 2, and this Heddle reads version 1
          "version" : 1        | "version" : "2.1.0" | it has no version number
          "files" :            | "runs" :            | it has no list of files
          "version" : 1,       | "version" : 1,,     | not valid JSON at line 2
          "guarded"            | "maybe"             | at /files/0/loops/0/verdict: the schema doesn't allow
          "function" :         | "other" :           | at /files/0/loops/0/function: the value is missing
          "offset" : 0         | "offset" : 999      | at /files/0: the edit at offset 999
          "line" : 4           | "line" : 99         | at /files/0: the source has no line 99
          "serialSeconds" : 4.0 | "serialSeconds" : "NaN" | at /measurements/timing: a time must be a finite number
          """)
  void aDamagedReportIsRefusedWithItsCause(String good, String bad, String cause)
      throws IOException {
    byte[] damaged = Samples.render(Format.JSON, FULL).replace(good, bad).getBytes(UTF_8);
    assertThatThrownBy(() -> JsonReport.read(damaged))
        .isInstanceOf(JsonReport.UnreadableException.class)
        .hasMessageContaining(cause);
  }
}
