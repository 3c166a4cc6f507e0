package heddle.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Measures a server over loopback; {@code scripts/bench-server} runs it from this one source file.
 *
 * <p>Every request has a constant of its own in the code, and every answer must be the command
 * line's output with that constant.
 */
public final class Benchmark {
  private static final String CONSTANT = "1000003";
  private static final int CLIENTS = 32;
  private static final int PARTS = 4;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicInteger serial = new AtomicInteger(Integer.parseInt(CONSTANT));
  private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
  private final ProcessHandle server;
  private final URI address;
  private final String source;
  private final String expected;

  private Benchmark(ProcessHandle server, URI address, String source, String expected) {
    this.server = server;
    this.address = address;
    this.source = source;
    this.expected = expected;
  }

  /** Takes the launcher, the C file and the number of requests under load. */
  public static void main(String[] arguments) throws Exception {
    String source = Files.readString(Path.of(arguments[1]));
    Process once =
        new ProcessBuilder(arguments[0], "--no-config", arguments[1])
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String expected = new String(once.getInputStream().readAllBytes(), UTF_8);
    if (once.waitFor() != 0 || !expected.contains("#pragma omp") || !source.contains(CONSTANT)) {
      throw new IllegalStateException("the file must get a directive, and hold " + CONSTANT);
    }
    Process server = new ProcessBuilder(arguments[0], "serve", "--port=0").start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
    BufferedReader log = server.errorReader(UTF_8);
    String first = log.readLine();
    new Thread(
            () -> log.lines().filter(line -> !line.contains(" POST ")).forEach(System.err::println))
        .start();
    URI address = URI.create(first.substring(first.indexOf("http")) + "api/v1/annotate");
    System.out.printf(
        "%d lines of C, %d cores%n",
        source.lines().count(), Runtime.getRuntime().availableProcessors());
    try {
      new Benchmark(server.toHandle(), address, source, expected)
          .run(Integer.parseInt(arguments[2]));
    } finally {
      server.toHandle().destroy();
      server.waitFor();
    }
  }

  private void run(int requests) throws Exception {
    phase("warming up", CLIENTS, requests / 10);
    phase("1 client", 1, requests / 10);
    for (int part = 1; part <= PARTS; part++) {
      phase(CLIENTS + " clients, part " + part, CLIENTS, requests / PARTS);
    }
    Thread killer = new Thread(this::killABusyWorker);
    killer.start();
    phase("a worker killed", CLIENTS, requests / 10);
    killer.join();
    phase("1 client again", 1, requests / 10);
    System.out.println("answers: " + outcomes);
    if (!outcomes.keySet().equals(Set.of("right"))) {
      throw new IllegalStateException("not every answer was right");
    }
  }

  private void killABusyWorker() {
    Optional<ProcessHandle> busy = Optional.empty();
    while (busy.isEmpty() && server.isAlive()) {
      busy = server.children().filter(worker -> worker.children().findAny().isPresent()).findAny();
    }
    busy.ifPresent(ProcessHandle::destroyForcibly);
  }

  private void phase(String name, int clients, int requests) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    try {
      for (Future<Double> time :
          threads.invokeAll(Collections.<Callable<Double>>nCopies(requests, this::request))) {
        times.add(time.get());
      }
    } finally {
      threads.shutdownNow();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    Collections.sort(times);
    System.out.printf(
        "%-19s %4d requests, %5.1f a second; median %4.0f ms, 95%% %4.0f ms; server %d MiB, workers %s MiB%n",
        name,
        requests,
        requests / seconds,
        times.get(requests / 2),
        times.get(requests * 95 / 100),
        residentMebibytes(server),
        server.children().map(Benchmark::residentMebibytes).toList());
  }

  /** Gives the milliseconds until the whole answer has come. */
  private double request() throws IOException, InterruptedException {
    String own = Integer.toString(serial.incrementAndGet());
    String body =
        "{\"target\":\"openmp\",\"files\":[{\"name\":\"a.c\"," + text(source, own) + "}]}";
    HttpRequest request =
        HttpRequest.newBuilder(address)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(body))
            .build();
    long start = System.nanoTime();
    HttpResponse<String> answer = http.send(request, BodyHandlers.ofString());
    double milliseconds = (System.nanoTime() - start) / 1e6;
    String verdict = answer.body().contains(text(expected, own)) ? "right" : "wrong";
    outcomes.merge(
        answer.statusCode() == 200 ? verdict : "status " + answer.statusCode(), 1, Integer::sum);
    return milliseconds;
  }

  private static String text(String code, String constant) {
    return "\"text\":\""
        + code.replace(CONSTANT, constant)
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
        + "\"";
  }

  private static long residentMebibytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
