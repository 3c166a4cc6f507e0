package heddle.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import heddle.server.Client.Reply;
import heddle.testing.Signal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A request that never ends by itself. Its Clang is stopped, so that it takes no processor. */
record Stall(CompletableFuture<Reply> reply, ProcessHandle clang, Path file) {
  /** Macros that double sixty times, and then leave nothing. */
  static final String ENDLESS = doubling("", 60) + "A60\n";

  static String doubling(String seed, int times) {
    return IntStream.rangeClosed(1, times)
        .mapToObj(i -> "#define A" + i + " A" + (i - 1) + " A" + (i - 1) + "\n")
        .collect(joining("", "#define A0 " + seed + "\n", ""));
  }

  /** The request also brings the files that are given as name, text and so on. */
  static Stall on(Client client, String... more) {
    String name = UUID.randomUUID() + ".c";
    // With three files no thread is spare, on which libclang would read this one meanwhile.
    Stream<String> own = Stream.of(name, ENDLESS, "idle1.h", "", "idle2.h", "");
    CompletableFuture<Reply> reply =
        client.start(Client.request(Stream.concat(own, Stream.of(more)).toArray(String[]::new)));
    ProcessHandle clang = awaitClang(name, reply);
    Path file = Path.of(Iterables.getLast(arguments(clang)));
    Signal.STOP.sendTo(clang);
    return new Stall(reply, clang, file);
  }

  private static ProcessHandle awaitClang(String name, CompletableFuture<Reply> reply) {
    List<ProcessHandle> found = new ArrayList<>();
    Client.await(
        () -> {
          assertThat(reply).isNotDone();
          ProcessHandle.current()
              .descendants()
              .filter(each -> each.info().command().orElse("").endsWith("/clang"))
              .filter(each -> Iterables.getLast(arguments(each), "").endsWith(name))
              .forEach(found::add);
          return !found.isEmpty();
        });
    return found.get(0);
  }

  private static List<String> arguments(ProcessHandle process) {
    return process.info().arguments().map(List::of).orElse(List.of());
  }

  ProcessHandle worker() {
    return clang.parent().orElseThrow();
  }

  /** Kills the worker, and gives the server's second try. */
  Stall killWorker() {
    kill();
    Client.await(() -> clang.info().command().isEmpty());
    return new Stall(reply, awaitClang(file.getFileName().toString(), reply), file);
  }

  void kill() {
    worker().destroyForcibly();
  }

  /** Ends the request, and spares its worker. */
  void release() {
    clang.destroyForcibly();
    assertThat(reply.join().status()).isEqualTo(422);
  }
}
