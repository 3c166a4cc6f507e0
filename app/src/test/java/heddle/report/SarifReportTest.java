package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SarifReportTest {
  @Test
  void theStandardsSchemaAcceptsIt() throws IOException {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(
                Resources.toString(Resources.getResource("schema/sarif-schema-2.1.0.json"), UTF_8));
    for (RunReport report :
        List.of(
            Samples.of(),
            Samples.checked("{0}"),
            Samples.full("a b:é {0}"),
            Samples.of(Samples.file("/x/a.c", Samples.DIRECTIVE + "a;", "a;")))) {
      JsonNode log = JsonReport.MAPPER.readTree(Format.SARIF.render(report));
      assertThat(schema.validate(log)).isEmpty();
      ((ObjectNode) log.at("/runs/0/tool")).remove("driver");
      assertThat(schema.validate(log)).hasSize(1);
    }
  }

  @Test
  void theHottestRefusalComesFirstWithItsAdviceAndItsWitness() throws IOException {
    JsonNode run = run(Samples.full("a b:é {0}"));
    assertThat(run.get("results").findValuesAsText("ruleId"))
        .containsExactly("dependence", "uncounted", "parallel", "uncounted", "annotate");
    for (JsonNode result : run.get("results")) {
      assertThat(run.at("/tool/driver/rules/" + result.get("ruleIndex") + "/id"))
          .isEqualTo(result.get("ruleId"));
    }
    assertThat(run.at("/results/0/message/text").asText())
        .contains("é {{0}}", "time: 30.0% of the serial run", "advice: mend the dependence");
    JsonNode witness = run.at("/results/0/relatedLocations/0/physicalLocation");
    assertThat(witness.at("/artifactLocation/uri").asText())
        .isEqualTo("a%20b%3A%C3%A9%20%7B0%7D.c");
    // It starts at byte 16, after a character of two bytes.
    assertThat(witness.get("region"))
        .hasToString("{\"startLine\":3,\"startColumn\":15,\"endLine\":3,\"endColumn\":19}");
  }

  @Test
  void aFailedFileAndTheTimingsBelongToTheRun() throws IOException {
    JsonNode run = run(Samples.full("a"));
    assertThat(run.at("/invocations/0/executionSuccessful")).hasToString("false");
    assertThat(run.at("/invocations/0").findValuesAsText("level")).containsExactly("note", "error");
    assertThat(run.at("/properties/measurements/timing/speedUp").asDouble()).isEqualTo(2);
  }

  @Test
  void aFixTurnsTheInputIntoTheOutputInAnyEncoding() throws IOException {
    String input = Samples.DIRECTIVE + "a; /* \351 */\r\nb;";
    String output = "a; /* \351 */\r\n#if \351 /* heddle */\r\nb;";
    JsonNode change =
        run(Samples.of(Samples.file("/x/a.c", input, output)))
            .at("/results/0/fixes/0/artifactChanges/0");
    assertThat(change.at("/artifactLocation/uri").asText()).isEqualTo("file:///x/a.c");
    StringBuilder fixed = new StringBuilder(input);
    for (int i = change.get("replacements").size() - 1; i >= 0; i--) {
      JsonNode replacement = change.at("/replacements/" + i);
      int start = replacement.at("/deletedRegion/byteOffset").asInt();
      fixed.replace(
          start,
          start + replacement.at("/deletedRegion/byteLength").asInt(),
          new String(replacement.at("/insertedContent/binary").binaryValue(), ISO_8859_1));
    }
    assertThat(fixed).hasToString(output);
    assertThat(change.findValuesAsText("endLine")).containsExactly("2", "3");
  }

  @Test
  void eachFaultHasItsWitnessAndTheFixOfItsOwnDirective() throws IOException {
    JsonNode results = run(Samples.checked("a")).get("results");
    assertThat(results.findValuesAsText("ruleId")).containsExactly("race", "race", "undecided");
    assertThat(results.findValuesAsText("level")).containsExactly("error", "error", "note");
    assertThat(results.at("/0/message/text").asText()).contains("note: i = 1 a", "fix: add a");
    assertThat(results.at("/0/relatedLocations/0/physicalLocation/region/startLine").asInt())
        .isEqualTo(5);
    assertThat(results.at("/0/fixes/0/artifactChanges").findValuesAsText("text"))
        .containsExactly(" x");
    assertThat(results.at("/1/fixes/0/artifactChanges").findValuesAsText("text"))
        .containsExactly(" y");
  }

  private static JsonNode run(RunReport report) throws IOException {
    return JsonReport.MAPPER.readTree(Format.SARIF.render(report)).at("/runs/0");
  }
}
