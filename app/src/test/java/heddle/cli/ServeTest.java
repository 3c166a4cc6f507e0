package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import heddle.api.Target;
import heddle.files.Inputs;
import heddle.report.Spelling;
import heddle.server.Client;
import heddle.server.Hosted;
import heddle.testing.Signal;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The server gives what the command line gives.
 *
 * <p>By default a sample of the cases is compared, each for one target. With {@code
 * -Dheddle.cases=TEXT}, those whose {@code folder/name} contains the text are, for every target.
 */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeTest extends Workspace {
  private static final Path CASES = Path.of("src/test/resources/cases");
  private static final String FILTER = System.getProperty("heddle.cases", "");
  private static final int ONE_IN = 11;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Hosted SERVER = new Hosted();

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  static List<Arguments> cases() {
    List<Path> files =
        Inputs.find(List.of(CASES), (path, cause) -> Assertions.fail(cause)).files().stream()
            .filter(
                path ->
                    !Inputs.isHeader(path) && CASES.relativize(path).toString().contains(FILTER))
            .toList();
    Target[] targets =
        Stream.of(Target.values()).filter(Target::isAnnotatable).toArray(Target[]::new);
    List<Arguments> chosen = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      for (int t = 0; t < targets.length; t++) {
        if (!FILTER.isEmpty() || (i % ONE_IN == 0 && i / ONE_IN % targets.length == t)) {
          chosen.add(Arguments.of(files.get(i), Spelling.of(targets[t])));
        }
      }
    }
    return chosen;
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("cases")
  void aCaseGivesTheSameBytesAndReport(Path source, String target) throws IOException {
    List<Path> files = new ArrayList<>(List.of(source));
    String text = Files.readString(source);
    Inputs.find(List.of(source.getParent()), (path, cause) -> Assertions.fail(cause))
        .files()
        .stream()
        .filter(path -> Inputs.isHeader(path) && text.contains(path.getFileName().toString()))
        .forEach(files::add);
    assertSame(files, Client.request().put("target", target), "--target", target);
  }

  @Test
  void severalFilesAndEveryOptionGiveTheSame() throws IOException {
    List<Path> files =
        List.of(
            file(
                "a.c",
                """
                #include "scale.h"
                double k_sum(int n, double *a) {
                  double s = 0;
                  for (int i = 0; i < n; i++) s += a[i];
                  for (int i = 0; i < N; i++) a[i] = FACTOR * a[i];
                  return s;
                }
                """
                    + SOURCE),
            file(
                "scale.h",
                "static void k_zero(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n"));
    ObjectNode request =
        Client.request()
            .put("target", "openacc")
            .put("accKernels", true)
            .put("exactFloat", true)
            .put("wholeProgram", true)
            .put("minWork", 0);
    request.putArray("functions").add("k_*");
    request
        .putArray("flags")
        .add("-DN=10")
        .add("-D")
        .add("FACTOR=(1 + 2)")
        .add("-std=c99")
        .add("-O2");
    assertSame(
        files,
        request,
        "--target=openacc",
        "--acc-kernels",
        "--exact-float",
        "--whole-program",
        "--min-work=0",
        "--function=k_*",
        "-DN=10",
        "-DFACTOR=(1 + 2)",
        "-std=c99");
    assertThat(directory.resolve("out/a.c")).content().containsOnlyOnce("#pragma acc kernels");
  }

  private void assertSame(List<Path> files, ObjectNode request, String... options)
      throws IOException {
    Path out = directory.resolve("out");
    Path report = directory.resolve("report.json");
    heddle(
            Stream.of(
                    files,
                    List.of(options),
                    List.of("--no-config", "-o", out + "/", "--report", report))
                .flatMap(List::stream)
                .toArray())
        .succeeded();
    for (Path file : files) {
      request
          .withArray("files")
          .addObject()
          .put("name", file.getFileName().toString())
          .put("text", Files.readString(file));
    }
    Client.Reply reply = SERVER.client().annotate(request);
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    assertThat(reply.json().path("files")).hasSameSizeAs(files);
    for (JsonNode file : reply.json().path("files")) {
      assertThat(out.resolve(file.path("name").textValue()))
          .hasBinaryContent(file.path("text").textValue().getBytes(UTF_8));
    }
    assertThat(reply.json().path("report"))
        .isEqualTo(
            JSON.readTree(Files.readString(report).replace(files.get(0).getParent() + "/", "")));
  }

  @Test
  void listensOnLoopbackAndLetsRequestsFinishWhenItIsToldToStop() throws Exception {
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--port=0",
                "--workers=1",
                "--max-time=180")
            .start();
    try (BufferedReader log = server.errorReader(UTF_8)) {
      String first = log.readLine();
      assertThat(first).matches("heddle: serving http://127\\.0\\.0\\.1:\\d+/");
      Client client = new Client(URI.create(first.substring(first.indexOf("http"))));
      Client.await(() -> server.children().findAny().isPresent());
      ProcessHandle worker = server.children().findAny().orElseThrow();
      Signal.STOP.sendTo(worker);
      CompletableFuture<Client.Reply> reply = client.start(Client.request("a.c", Client.TWICE));
      client.awaitWaiting(1);

      Signal.TERM.sendTo(server.toHandle());
      Client.await(
          () ->
              client
                  .send(client.to("api/v1/health"))
                  .handle((health, refusal) -> health == null || health.status() == 503)
                  .join());
      assertThat(reply).isNotDone();
      Signal.CONT.sendTo(worker);
      reply.join().assertAnnotated();
      assertThat(log.lines()).singleElement().asString().contains("POST /api/v1/annotate 200");
      server.waitFor();
      Client.await(() -> directory.toFile().list().length == 0);
    } finally {
      server.descendants().forEach(ProcessHandle::destroyForcibly);
      server.destroyForcibly();
    }
  }

  @Test
  void aTakenPortOrAWrongLimitIsOneLine() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          heddle("serve", "--port", taken.getLocalPort()),
          "cannot listen on 127.0.0.1, port " + taken.getLocalPort());
    }
    assertRefused(heddle("serve", "--workers", "0"), "--workers must be from 1");
    assertRefused(heddle("serve", "--", "-DN=1"), "no compiler flags");
  }
}
