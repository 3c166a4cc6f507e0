package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.testing.Execution;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A directory of files, and the command line run in this process. */
abstract class Workspace {
  /** A parallel loop on line 2, and a serial one on line 7. */
  static final String SOURCE =
      """
      void twice(int n, double *out, const double *in) {
        for (int i = 0; i < n; i++)
          out[i] = 2 * in[i];
      }

      void scan(int n, int *sum) {
        for (int i = 1; i < n; i++)
          sum[i] = sum[i - 1] + i;
      }
      """;

  static final String DIRECTIVE = "#pragma omp parallel for";

  @TempDir Path directory;

  @CanIgnoreReturnValue
  Path file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  @CanIgnoreReturnValue
  Path file(String name, byte[] bytes) throws IOException {
    Path path = directory.resolve(name);
    Files.createDirectories(path.getParent());
    return Files.write(path, bytes);
  }

  static Execution heddle(Object... arguments) {
    List<String> words = Stream.of(arguments).map(Object::toString).toList();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.run(words, out, err);
    return new Execution(words, status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Checks for status 2, no output, and one line that names the cause. */
  static void assertRefused(Execution run, String cause) {
    assertThat(run.err()).hasLineCount(1).contains(cause).doesNotContain("Exception");
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(2);
  }
}
