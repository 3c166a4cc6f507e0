package heddle.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReportTest {
  @ParameterizedTest
  @ValueSource(strings = {"=SUM(1,2)", "+1", "-1", "@a", "\t1", " =\"a\""})
  void aNameThatLooksLikeAFormulaStaysText(String name) throws IOException {
    List<JsonNode> rows = rows(Samples.full(name));
    assertThat(rows.get(0).get("path").asText()).isEqualTo("'" + name + ".c");
    assertThat(rows.stream().flatMap(JsonNode::valueStream).map(JsonNode::asText))
        .noneMatch(cell -> cell.startsWith(name));
  }

  @Test
  void theHottestRefusalComesFirstThenLoopsByTimeThenFailures() throws IOException {
    List<JsonNode> rows = rows(Samples.full("a"));
    assertThat(rows).map(row -> row.get("line").asText()).containsExactly("3", "2", "1", "4", "");
    assertThat(rows.get(0).get("advice").asText()).isEqualTo("mend the dependence");
    assertThat(rows.get(2).get("guard_taken").asText()).isEqualTo("7");
    assertThat(rows.get(2).get("assumed").asText()).isEqualTo("a is pure");
    assertThat(rows.get(2).get("run_speed_up").asText()).isEqualTo("2.0");
    assertThat(rows.get(4).get("code").asText()).isEqualTo("bad-input");
  }

  @Test
  void aRunWithNoLoopsStillHasItsHeadings() throws IOException {
    assertThat(Samples.render(Format.CSV, Samples.of())).startsWith("path,line,").hasLineCount(1);
  }

  private static List<JsonNode> rows(RunReport report) throws IOException {
    return new CsvMapper()
        .readerFor(JsonNode.class)
        .with(CsvSchema.emptySchema().withHeader())
        .<JsonNode>readValues(Format.CSV.render(report))
        .readAll();
  }
}
