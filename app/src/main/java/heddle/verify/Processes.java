package heddle.verify;

import com.google.common.collect.ImmutableMap;
import heddle.files.UserLocale;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/**
 * Runs commands within limits on time and output, and ends whatever they started.
 *
 * <p>{@code timeout} gives each a process group of its own, and enforces the limit even if Heddle
 * is killed outright.
 */
final class Processes {
  private static final long MAX_OUTPUT_MIB = 512;
  private static final long POLL_MILLISECONDS = 100;
  private static final Path NO_INPUT = Path.of("/dev/null");

  /** A shell, and Java, give 128 and the number of the signal that ended a process. */
  private static final ImmutableMap<Integer, String> SIGNALS =
      ImmutableMap.of(
          132, "SIGILL", 134, "SIGABRT", 135, "SIGBUS", 136, "SIGFPE", 137, "SIGKILL", 139,
          "SIGSEGV");

  private final Scratch scratch;
  private final Duration limit;
  private final Path temporaries;

  Processes(Scratch scratch, Duration limit) throws IOException {
    this.scratch = scratch;
    this.limit = limit;
    this.temporaries = Files.createDirectory(scratch.fresh("-tmp"));
  }

  /** Runs a tool that needs none of the user's files. */
  Exit run(List<String> command) throws IOException {
    return run(command, scratch.path(), Map.of());
  }

  Exit run(List<String> command, Path directory, Map<String, String> environment)
      throws IOException {
    BigDecimal seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros();
    List<String> words = new ArrayList<>(List.of("timeout", "-s", "KILL", seconds.toPlainString()));
    words.addAll(command);
    Path out = scratch.fresh(".out");
    Path err = scratch.fresh(".err");
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(directory.toFile())
            .redirectInput(NO_INPUT.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    UserLocale.restore(builder.environment());
    builder.environment().put("PWD", directory.toString());
    builder.environment().put("TMPDIR", temporaries.toString());
    builder.environment().putAll(environment);
    Scratch.checkInterrupt();
    long start = System.nanoTime();
    Process process = builder.start();
    try {
      boolean ended = await(process, out, err);
      Duration taken = Duration.ofNanos(System.nanoTime() - start);
      Optional<String> failure;
      if (!ended) {
        failure = Optional.of("prints more than " + MAX_OUTPUT_MIB + " MiB");
      } else if (process.exitValue() != 0 && taken.compareTo(limit) >= 0) {
        failure = Optional.of("takes more than " + seconds.toPlainString() + " s (see --timeout)");
      } else {
        failure = failureOf(process.exitValue());
      }
      return new Exit(failure, taken.toNanos() / 1e9, out, err);
    } finally {
      end(process);
    }
  }

  private static Optional<String> failureOf(int status) {
    if (SIGNALS.containsKey(status)) {
      return Optional.of("is ended by " + SIGNALS.get(status));
    }
    return status == 0 ? Optional.empty() : Optional.of("exits with status " + status);
  }

  /** Whether it ended before it had printed too much. */
  private static boolean await(Process process, Path out, Path err) throws IOException {
    try {
      while (!process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
        if (Files.size(out) + Files.size(err) > MAX_OUTPUT_MIB << 20) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  /** The group holds orphans, and the descendants include those that have left the group. */
  private static void end(Process process) throws IOException {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    new ProcessBuilder("sh", "-c", "kill -s KILL -- -" + process.pid())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start()
        .onExit()
        .join();
  }
}
