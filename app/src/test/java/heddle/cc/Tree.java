package heddle.cc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.ProjectException;
import heddle.testing.Execution;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A directory of sources, in which the launcher runs in this process with the cost model off. */
abstract class Tree {
  static final String TWICE =
      """
      void twice(int n, double *out, const double *in) {
        for (int i = 0; i < n; i++)
          out[i] = 2 * in[i];
      }
      """;

  /** Prints 14. */
  static final String MAIN =
      """
      #include <stdio.h>
      void twice(int n, double *out, const double *in);
      int main(void) {
        double in[8] = {0, 1, 2, 3, 4, 5, 6, 7}, out[8] = {0};
        twice(8, out, in);
        printf("%g\\n", out[7]);
        return 0;
      }
      """;

  @TempDir Path directory;
  @TempDir Path caches;

  @CanIgnoreReturnValue
  Path file(String name, String text) throws IOException {
    Path path = directory.resolve(name);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text);
  }

  void script(String name, String text) throws IOException {
    assertThat(file(name, "#!/bin/sh\n" + text + "\n").toFile().setExecutable(true)).isTrue();
  }

  String textOf(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  /** Words are separated by spaces, and {@code ~} is a space in one. */
  static List<String> words(String line) {
    return Splitter.on(' ').splitToStream(line).map(word -> word.replace('~', ' ')).toList();
  }

  /** Runs {@code heddle cc}, which must succeed, and gives what it wrote to standard error. */
  @CanIgnoreReturnValue
  String cc(String line) throws ProjectException {
    Configuration configuration =
        new Configuration(
            Request.of(words(line)).orElseThrow(),
            defaults -> defaults.toBuilder().minWork(0).build());
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        new Launcher(configuration, directory, caches, new PrintStream(err, true, UTF_8), false)
            .run();
    assertThat(status).as(err.toString(UTF_8)).isZero();
    return err.toString(UTF_8);
  }

  @CanIgnoreReturnValue
  Execution run(String line) {
    return Execution.of(directory, Map.of(), words(line)).succeeded();
  }

  /** What a program prints, which must start a second thread. */
  String outputOnThreads(String program) {
    Execution run = withThreadsShown(program);
    assertThat(run.out() + run.err()).contains("[thread 1]");
    return run.out().replaceAll("\\[thread \\d]\n", "");
  }

  /** What a program prints, which must start none. */
  String serialOutput(String program) {
    Execution run = withThreadsShown(program);
    assertThat(run.out() + run.err()).doesNotContain("[thread 1]");
    return run.out();
  }

  private Execution withThreadsShown(String program) {
    Map<String, String> environment =
        Map.of(
            "OMP_NUM_THREADS", "2",
            "OMP_DISPLAY_AFFINITY", "true",
            "OMP_AFFINITY_FORMAT", "[thread %n]");
    return Execution.of(directory, environment, List.of(directory.resolve(program).toString()))
        .succeeded();
  }
}
