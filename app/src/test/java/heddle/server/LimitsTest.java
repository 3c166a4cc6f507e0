package heddle.server;

import static heddle.server.Client.TWICE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.server.Client.Reply;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A request past a limit is refused, and costs the others nothing. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
  @Test
  void bombsNestingAndSizeAreRefusedWhileOthersAreAnswered() {
    try (Hosted server = new Hosted()) {
      Client client = server.client();
      CompletableFuture<Reply> bomb =
          client.start(
              Client.request(
                  "bomb.c", Stall.doubling("1,", 40) + "#define ID(x) x\nint a[] = {ID(A40)};\n"));
      client.annotate("a.c", TWICE).assertAnnotated();
      client
          .annotate("deep.c", "void f(void) " + "{".repeat(10_000) + "}".repeat(10_000))
          .assertProblem(422, "limit", "nesting");
      client
          .annotate("large.c", " ".repeat(Hosted.BODY_BYTES))
          .assertProblem(413, "too-large", "256 KiB");
      client.annotate("a.c", TWICE).assertAnnotated();
      bomb.join().assertProblem(422, "limit", "memory limit of 400 MiB");
    }
  }

  @Test
  void aBodyThatHidesItsSizeOrSwellsIsRefused() {
    try (Hosted server = new Hosted()) {
      Client client = server.client();
      byte[] blanks = " ".repeat(Hosted.BODY_BYTES + 1).getBytes(UTF_8);
      client
          .send(client.post(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(blanks))))
          .join()
          .assertProblem(413, "too-large", "256 KiB");
      for (String body : List.of("[".repeat(5000), "[" + "[],".repeat(50_000) + "0]")) {
        client
            .send(client.post(BodyPublishers.ofString(body)))
            .join()
            .assertProblem(413, "too-large", "too many values");
      }
      String[] many = IntStream.range(0, 130).mapToObj(i -> i + ".c").toArray(String[]::new);
      client.annotate(Client.request(many)).assertProblem(413, "too-large", "64 files");
    }
  }

  @Test
  void aStuckRequestHoldsUpNobodyAndAFullQueueRefusesAtOnce() {
    try (Hosted server = new Hosted(2, 1, Hosted.AMPLE)) {
      Client client = server.client();
      Stall first = Stall.on(client);
      client.annotate("a.c", TWICE).assertAnnotated();
      Stall second = Stall.on(client);
      CompletableFuture<Reply> queued = client.start(Client.request("a.c", TWICE));
      client.awaitWaiting(1);

      Reply refused = client.annotate("a.c", TWICE);
      refused.assertProblem(429, "busy", "queue");
      assertThat(refused.header("Retry-After")).isEqualTo("1");
      assertThat(client.get("api/v1/metrics").body())
          .contains("heddle_requests_running 2.0", "heddle_requests_waiting 1.0");
      assertThat(client.get("").status()).isEqualTo(200);

      first.release();
      queued.join().assertAnnotated();
      second.release();
    }
  }

  @Test
  void aRequestThatOverrunsIsRefusedAndLeavesNoProcess() {
    try (Hosted server = new Hosted(1, 0, Duration.ofSeconds(1))) {
      server
          .client()
          .annotate("endless.c", Stall.ENDLESS)
          .assertProblem(422, "limit", "time limit of 1 s");
    }
    assertThat(
            ProcessHandle.current().descendants().map(each -> each.info().commandLine().orElse("")))
        .noneMatch(command -> command.endsWith("endless.c"));
  }

  @Test
  void aDeadWorkerIsReplacedAndItsRequestGetsOneMoreTry() {
    try (Hosted server = new Hosted(1, 0, Hosted.AMPLE)) {
      Client client = server.client();
      Stall stall = Stall.on(client);
      stall.killWorker().kill();
      stall.reply().join().assertProblem(500, "internal", "log");
      assertThat(stall.file().getParent()).doesNotExist();
      client.annotate("a.c", TWICE).assertAnnotated();
      assertThat(client.get("api/v1/metrics").body()).contains("heddle_faults_total 2.0");
      assertThat(server.log()).anyMatch(line -> line.contains("killed (signal 9)"));
    }
  }
}
