package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources as people really save them get the verdicts of clean ones, and keep their bytes. */
class SavedFilesTest extends Workspace {
  /** Has a clause, a copy, a refusal, comments to Heddle and a macro of two lines. */
  private static final String CLEAN =
      """
      // heddle: pure -- NOTE
      double weight(double x);
      #define LIMIT \\
        100000
      void twice(int n, double *out, const double *in) { /* NOTE */
        for (int i = 0; i < n; i++) // NOTE
          out[i] = weight(in[i]) + in[i];
      }
      void scan(int *sum) {
        /* NOTE */ for (int i = 1; i < LIMIT; i++) sum[i] = sum[i - 1] + i;
        // heddle: off
        for (int i = 0; i < LIMIT; i++) sum[i] = i;
      }
      void add(int n, int *total, const int *v) {
        for (int i = 0; i < n; i++) {
          *total += v[i]; /* NOTE */
        } }
      """;

  /** One char is one byte. */
  private static final String MARK = "\u00ef\u00bb\u00bf";

  private static final Map<String, UnaryOperator<String>> WAYS =
      Map.ofEntries(
          entry("crlf.c", text -> text.replace("\n", "\r\n")),
          entry("bom.c", text -> MARK + text),
          entry("latin-1.c", text -> text.replace("NOTE", "größe ÿ")),
          entry("no final newline.c", String::stripTrailing),
          entry(
              "mes données/größe 1.c",
              text -> MARK + text.stripTrailing().replace("NOTE", "é").replace("\n", "\r\n")));

  @ParameterizedTest
  @ValueSource(strings = {"openmp", "openacc"})
  void giveTheSameVerdictsAndKeepTheirBytes(String target) throws IOException {
    Path clean = file("src/clean.c", CLEAN);
    for (String name : WAYS.keySet()) {
      file("src/" + name, WAYS.get(name).apply(CLEAN).getBytes(ISO_8859_1));
    }
    Path src = clean.getParent();
    Path report = directory.resolve("report.json");
    heddle(src, "--in-place", "--min-work=0", "--target", target, "--report", report).succeeded();

    Map<Path, List<String>> verdicts = new HashMap<>();
    for (JsonNode file : new ObjectMapper().readTree(report.toFile()).get("files")) {
      verdicts.put(
          Path.of(file.get("path").asText()),
          Stream.of("verdict", "action", "code", "line")
              .flatMap(field -> file.get("loops").findValuesAsText(field).stream())
              .toList());
    }
    assertThat(verdicts).hasSize(WAYS.size() + 1);
    assertThat(verdicts.get(clean)).contains("guarded", "serial", "annotated", "dependence");
    assertThat(Set.copyOf(verdicts.values())).containsExactly(verdicts.get(clean));
    // A copy's hash is that of its bytes.
    String hash = "copy [0-9a-f]+";
    String output = bytesOf(clean).replaceAll(hash, "copy");
    assertThat(output).contains("heddle copy");
    for (String name : WAYS.keySet()) {
      assertThat(bytesOf(src.resolve(name)).replaceAll(hash, "copy"))
          .as(name)
          .isEqualTo(WAYS.get(name).apply(output));
    }

    heddle(src, "--check", "--min-work=0", "--target", target).succeeded();
    heddle("strip", src, "--in-place").succeeded();
    for (String name : WAYS.keySet()) {
      assertThat(bytesOf(src.resolve(name))).as(name).isEqualTo(WAYS.get(name).apply(CLEAN));
    }
  }

  private static String bytesOf(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1);
  }
}
