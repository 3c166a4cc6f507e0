package heddle.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Talks to a server that a test has started. */
public final class Client {
  /** A parallel loop on line 2. */
  public static final String TWICE =
      """
      void twice(int n, double *a) {
        for (int i = 0; i < n; i++) a[i] *= 2;
      }
      """;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI address;

  public Client(URI address) {
    this.address = address;
  }

  /** What came back. */
  public record Reply(int status, HttpHeaders headers, String body) {
    public JsonNode json() {
      try {
        return Json.MAPPER.readTree(body);
      } catch (IOException e) {
        throw new AssertionError(body, e);
      }
    }

    public String header(String name) {
      return headers.firstValue(name).orElse("");
    }

    /** The first file of an answer that must have succeeded. */
    public String text() {
      assertThat(status).as(body).isEqualTo(200);
      return json().at("/files/0/text").textValue();
    }

    public void assertAnnotated() {
      assertThat(text()).contains("#pragma omp parallel for");
    }

    public void assertProblem(int expected, String code, String cause) {
      assertThat(status).as(body).isEqualTo(expected);
      assertThat(header("Content-Type")).startsWith(Problem.MEDIA_TYPE);
      assertThat(json().path("status").intValue()).isEqualTo(expected);
      assertThat(json().path("code").textValue()).isEqualTo(code);
      assertThat(json().path("detail").textValue()).contains(cause);
    }
  }

  /** A request for files given as name, text, name, text and so on. */
  public static ObjectNode request(String... namesAndTexts) {
    ObjectNode request = Json.MAPPER.createObjectNode();
    ArrayNode files = request.putArray("files");
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      files.addObject().put("name", namesAndTexts[i]).put("text", namesAndTexts[i + 1]);
    }
    return request;
  }

  public Reply annotate(String name, String text) {
    return annotate(request(name, text));
  }

  public Reply annotate(JsonNode request) {
    return start(request).join();
  }

  public Reply run(String command, JsonNode request) {
    return send(post(command, BodyPublishers.ofString(request.toString()))).join();
  }

  public CompletableFuture<Reply> start(JsonNode request) {
    return send(post(BodyPublishers.ofString(request.toString())));
  }

  public HttpRequest.Builder post(HttpRequest.BodyPublisher body) {
    return post("annotate", body);
  }

  private HttpRequest.Builder post(String command, HttpRequest.BodyPublisher body) {
    return to("api/v1/" + command).header("Content-Type", Json.MEDIA_TYPE).POST(body);
  }

  public Reply get(String path) {
    return send(to(path)).join();
  }

  public HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create(address + path));
  }

  public CompletableFuture<Reply> send(HttpRequest.Builder request) {
    return http.sendAsync(request.build(), BodyHandlers.ofString())
        .thenApply(reply -> new Reply(reply.statusCode(), reply.headers(), reply.body()));
  }

  public void awaitWaiting(int requests) {
    await(() -> get("api/v1/health").json().path("waiting").intValue() == requests);
  }

  /** The test's own timeout ends a wait that is in vain. */
  public static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.currentThread().isInterrupted()).as("timed out").isFalse();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(30));
    }
  }
}
