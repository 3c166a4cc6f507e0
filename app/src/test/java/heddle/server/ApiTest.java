package heddle.server;

import static heddle.server.Client.TWICE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import heddle.api.Target;
import heddle.report.Spelling;
import heddle.server.Client.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiTest {
  private static final Hosted SERVER = new Hosted();
  private static final Client CLIENT = SERVER.client();
  private static final JsonNode OPENAPI = CLIENT.get("api/v1/openapi.json").json();

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void theDocumentsExampleIsAnsweredAsTheDocumentSays() {
    JsonNode example =
        OPENAPI.at("/paths/~1annotate/post/requestBody/content/application~1json/example");
    assertFits("Request", example);
    Reply reply = CLIENT.annotate(example);
    reply.assertAnnotated();
    assertFits("Answer", reply.json());
    assertThat(reply.json().at("/files/0/name").textValue()).isEqualTo("twice.c");
    assertThat(reply.json().at("/report/files/0/path").textValue()).isEqualTo("twice.c");
    assertThat(reply.json().at("/report/files/0/loops/0/verdict").textValue())
        .isEqualTo("parallel");
    assertFits("Health", CLIENT.get("api/v1/health").json());
    assertFits("Problem", CLIENT.annotate("a.c", "int a = ;").json());
  }

  @Test
  void theDocumentAndThePageListWhatTheServerTakes() {
    JsonNode schemas = OPENAPI.at("/components/schemas");
    JsonNode fields = schemas.at("/Request/properties");
    assertSpells(fields.at("/target/enum").valueStream(), Target.values());
    assertSpells(fields.at("/render/items/enum").valueStream(), Rendering.values());
    assertSpells(schemas.at("/Problem/properties/code/enum").valueStream(), Problem.Code.values());
    assertThat(
            CLIENT
                .annotate(Client.request("a.c", "").put("x", 1))
                .json()
                .path("detail")
                .textValue())
        .endsWith("choose from " + String.join(", ", ImmutableList.copyOf(fields.fieldNames())));
    OPENAPI.path("paths").properties().stream()
        .filter(path -> path.getValue().has("get"))
        .forEach(path -> assertThat(CLIENT.get("api/v1" + path.getKey()).status()).isEqualTo(200));

    JsonNode menu = CLIENT.get("menu.json").json();
    assertSpells(menu.path("targets").findValues("value").stream(), Target.values());
    assertSpells(menu.path("commands").findValues("value").stream(), Command.values());
    assertSpells(
        menu.at("/commands/0/targets").valueStream(),
        Stream.of(Target.values()).filter(Target::isAnnotatable).toArray(Target[]::new));
    assertSpells(menu.at("/commands/2/targets").valueStream(), Target.values());
    assertThat(menu.path("options").findValuesAsText("field")).isNotEmpty().allMatch(fields::has);
  }

  @Test
  void checkAndTranslateAnswerTheirExamples() {
    JsonNode checked = exampleOf("check").json();
    assertFits("Answer", checked);
    assertThat(checked.at("/report/files/0/constructs/0/verdict").textValue()).isEqualTo("faulty");
    assertThat(checked.at("/files/0/text").textValue()).contains("reduction(+ : s)");
    assertThat(exampleOf("translate").text()).contains("#pragma acc").doesNotContain("#pragma omp");
  }

  private static Client.Reply exampleOf(String command) {
    return CLIENT.run(
        command,
        OPENAPI.at("/paths/~1" + command + "/post/requestBody/content/application~1json/example"));
  }

  @Test
  void aCommandRefusesWhatIsNotForIt() {
    ObjectNode request = Client.request("a.c", "").put("target", "pgi");
    CLIENT.annotate(request).assertProblem(400, "bad-request", "only for translate");
    CLIENT.run("check", request).assertProblem(400, "bad-request", "unknown field");
    CLIENT
        .run("check", Client.request("a.c", "void f(void) {\n#pragma omp parallel private(\n{}\n}"))
        .assertProblem(422, "bad-input", "line 2, column");
  }

  @Test
  void codeletsComeWithTheirPlugInsAndTheRunTime() throws IOException {
    String source =
        """
        #pragma hmpp f codelet, target=SSE
        void f(int *y) { *y = 1; }
        void g(int *y) {
          #pragma hmpp f callsite
          f(y);
        }
        """;
    ObjectNode request = Client.request("src/a.c", source).put("target", "codelet");
    request.putArray("render").add("zip");

    Client.Reply reply = CLIENT.run("translate", request);

    assertThat(reply.text()).contains("#line 1 \"src/a.c\"", "heddle_call_f(HEDDLE_CALL");
    List<String> names = new ArrayList<>();
    try (ZipInputStream zip =
        new ZipInputStream(
            new ByteArrayInputStream(reply.json().at("/rendered/zip").binaryValue()))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        names.add(entry.getName());
      }
    }
    assertThat(names).contains("src/a.c", "src/codelets/a.f.openmp.c", "src/codelets/Makefile");
  }

  @Test
  void everyExampleAndLanguageOfThePageCompiles() {
    JsonNode menu = CLIENT.get("menu.json").json();
    for (JsonNode example : menu.path("examples")) {
      String text =
          CLIENT
              .run(
                  example.path("command").asText("annotate"),
                  example.<ObjectNode>deepCopy().retain("files", "target"))
              .text();
      String title = example.path("title").textValue();
      assertThat(text.contains("#pragma")).as(title).isEqualTo(!title.equals("Refusals"));
    }
    for (JsonNode language : menu.path("languages")) {
      assertThat(
              CLIENT
                  .annotate(Client.request("a.c", "int a;").set("flags", language.get("flags")))
                  .text())
          .isEqualTo("int a;");
    }
  }

  @Test
  void aFileThatDoesNotCompileIsRefusedUnlessTheClientKeepsGoing() {
    ObjectNode request =
        Client.request("bad.c", "int a;\nint b = ;\n", "good.c", TWICE, "notes.txt", "x");
    Reply refused = CLIENT.annotate(request);
    refused.assertProblem(422, "bad-input", "bad.c:2:9: error: expected expression");
    Reply kept = CLIENT.annotate(request.put("keepGoing", true));
    kept.assertAnnotated();
    assertThat(kept.json().path("files").findValuesAsText("name"))
        .containsExactly("good.c", "notes.txt");
    assertThat(kept.json().at("/report/files/0/failure/kind").textValue()).isEqualTo("bad-input");
    assertThat(refused.json().get("report")).isEqualTo(kept.json().get("report"));
  }

  @Test
  void aFileAsPeopleSaveItKeepsItsBytes() throws IOException {
    String saved = "\uFEFF/* Größe 😀 */\r\n" + TWICE.replace("\n", "\r\n").strip();
    assertThat(CLIENT.annotate("größe 1.c", saved).text().replaceAll(" *#pragma.*\r\n", ""))
        .isEqualTo(saved);

    ObjectNode latin = Client.request();
    latin
        .withArray("files")
        .addObject()
        .put("name", "a.c")
        .put("base64", ("/* Größe */\n" + TWICE).getBytes(ISO_8859_1));
    assertThat(
            new String(
                CLIENT.annotate(latin).json().at("/files/0/base64").binaryValue(), ISO_8859_1))
        .startsWith("/* Größe */\n")
        .contains("#pragma omp");
  }

  @Test
  void rendersFilesUnderTheClientsNames() throws IOException {
    ObjectNode request = Client.request("src/a.c", TWICE);
    request.putArray("render").add("patch").add("zip").add("html").add("csv").add("sarif");
    Reply reply = CLIENT.annotate(request);
    JsonNode rendered = reply.json().path("rendered");
    for (String format : List.of("patch", "html", "csv", "sarif")) {
      assertThat(new String(rendered.get(format).binaryValue(), UTF_8))
          .contains("a.c")
          .doesNotContain("heddle-request");
    }
    try (ZipInputStream zip =
        new ZipInputStream(new ByteArrayInputStream(rendered.get("zip").binaryValue()))) {
      assertThat(zip.getNextEntry().getName()).isEqualTo("src/a.c");
      assertThat(new String(zip.readAllBytes(), UTF_8)).isEqualTo(reply.text());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                                                  | must be a JSON object
          {"files": [                                         | not valid JSON at line 1
          {"target": "openmp", "target": "openacc"}           | not valid JSON
          {}                                                  | files needs a file
          {"files": [{"name": "a.txt", "text": ""}]}          | whose name ends in one of .c
          {"files": "a.c"}                                    | files must be a list of objects
          {"files": [{"text": ""}]}                           | files[0].name is missing
          {"files": [{"name": "a.c"}]}                        | files[0].text or base64
          {"files": [{"name": "a.c", "text": 1}]}             | files[0].text must be a string
          {"files": [{"name": "a.c", "text": "\\ud800"}]}     | surrogate
          {"files": [{"name": "a.c", "base64": "?"}]}         | not valid base64
          {"files": [{"name": "a.c", "code": ""}]}            | unknown field 'files[0].code'
          {"files": [A, A]}                                   | two files are named 'a.c'
          {"files": [A, {"name": "a.c/b.c", "text": ""}]}     | make a file a directory
          {"files": [A], "target": "fortran"}                 | choose from openmp, openmp-gpu
          {"files": [A], "accKernels": true}                  | needs the target openacc
          {"files": [A], "minWork": -1}                       | minWork must be a whole number
          {"files": [A], "exactFloat": "yes"}                 | true or false
          {"files": [A], "render": ["pdf"]}                   | render can't be 'pdf'
          """)
  void aWrongRequestIsToldItsFault(String body, String cause) {
    String json = body.replace("A", "{\"name\": \"a.c\", \"text\": \"\"}");
    CLIENT
        .send(CLIENT.post(BodyPublishers.ofString(json)))
        .join()
        .assertProblem(400, "bad-request", cause);
  }

  @Test
  void wrongRoutesMethodsAndTypesAreProblemsToo() {
    CLIENT.get("api/v1/nothing").assertProblem(404, "not-found", "openapi.json");
    CLIENT.get("ace/js/").assertProblem(404, "not-found", "");
    CLIENT.get("%2e%2e/openapi.json").assertProblem(400, "bad-request", "not a valid HTTP request");
    Reply wrongMethod = CLIENT.get("api/v1/annotate");
    wrongMethod.assertProblem(405, "wrong-method", "POST");
    assertThat(wrongMethod.header("Allow")).isEqualTo("POST");
    CLIENT
        .send(CLIENT.post(BodyPublishers.ofString("{}")).setHeader("Content-Type", "text/plain"))
        .join()
        .assertProblem(415, "not-json", "application/json");
  }

  @Test
  void aClientsTextReachesNoHeaderLogOrMetric() {
    List<Reply> replies =
        List.of(
            CLIENT.annotate("<b>quince.c", "#error quince\u001b[2J\n"),
            CLIENT.annotate("quince\r\nSet-Cookie: a.c", ""),
            CLIENT.get("quince%0d%0aSet-Cookie:a?quince"));
    Client.await(
        () -> SERVER.log().stream().anyMatch(line -> line.contains("/api/v1/annotate 422")));
    String metrics = CLIENT.get("api/v1/metrics").body();
    assertThat(metrics)
        .contains(
            "heddle_requests_total{route=\"/api/v1/annotate\",status=\"422\"}",
            "heddle_request_seconds_bucket");
    assertThat(metrics + SERVER.log() + Lists.transform(replies, reply -> reply.headers().map()))
        .doesNotContain("quince");
  }

  @Test
  void thePageComesUnderAStrictPolicyAndIsCached() {
    Reply page = CLIENT.get("");
    assertThat(page.header("Content-Security-Policy"))
        .startsWith("default-src 'none'; script-src 'self'; style-src 'self';")
        .doesNotContain("unsafe", "data:", "*");
    assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
    assertThat(
            CLIENT.send(CLIENT.to("").header("If-None-Match", page.header("ETag"))).join().status())
        .isEqualTo(304);
  }

  private static void assertSpells(Stream<JsonNode> words, Enum<?>[] constants) {
    assertThat(words.map(JsonNode::textValue))
        .containsExactlyElementsOf(Stream.of(constants).map(Spelling::of).toList());
  }

  /** The validator follows the document's reference to the report's schema, on this server. */
  private static void assertFits(String schema, JsonNode value) {
    SchemaLocation place =
        SchemaLocation.of(SERVER.address() + "api/v1/openapi.json#/components/schemas/" + schema);
    assertThat(
            JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                .getSchema(place)
                .validate(value))
        .isEmpty();
  }
}
