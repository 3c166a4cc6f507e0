package heddle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that ran to its end: its exit status, standard output and standard error. */
public record Execution(List<String> command, int status, String out, String err) {
  /** Only there to end a program that hangs. */
  private static final int PATIENCE_MINUTES = 3;

  /** Runs a command in a directory. A program that isn't installed fails the test. */
  public static Execution of(
      Path directory, Map<String, String> environment, List<String> command) {
    try (Scratch streams = Scratch.create()) {
      Path out = streams.path().resolve("out");
      Path err = streams.path().resolve("err");
      ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
      builder.environment().putAll(environment);
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES))
            .as("%s ends", command)
            .isTrue();
      } finally {
        process.destroyForcibly();
      }
      return new Execution(command, process.exitValue(), text(out), text(err));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot run " + command + "; see scripts/test", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** This execution, if its status is 0; otherwise the test fails and shows standard error. */
  @CanIgnoreReturnValue
  public Execution succeeded() {
    assertThat(status).as("status of %s, which said:%n%s", String.join(" ", command), err).isZero();
    return this;
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
