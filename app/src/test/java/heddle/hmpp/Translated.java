package heddle.hmpp;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Build;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A directory with the translation of a program, whose original is {@code original.c} there. */
record Translated(Path directory, List<String> notes) {
  static final Path SOURCES = Path.of("src/test/resources/hmpp").toAbsolutePath();

  static Translated of(String name, Path directory) throws IOException {
    FileResult result =
        Heddle.translate(
            SOURCES.resolve(name), Options.builder().target(Target.CODELET).minWork(0).build());
    assertThat(result.failure()).isEmpty();
    Files.createDirectories(directory.resolve("codelets"));
    Files.write(directory.resolve(name), result.output());
    Files.write(directory.resolve("original.c"), result.input());
    for (Map.Entry<String, byte[]> file : result.companions().entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
    return new Translated(directory, result.notes());
  }

  /** Runs a line of the shell, in which {@code $SOURCES} has the tests' files. */
  Execution attempt(String line) {
    Map<String, String> environment = new HashMap<>(Build.REFERENCE.environment());
    environment.put("SOURCES", SOURCES.toString());
    return Execution.of(directory, environment, List.of("sh", "-ec", line));
  }

  @CanIgnoreReturnValue
  Execution run(String line) {
    return attempt(line).succeeded();
  }

  /** The lines of a trace, without the word that starts each. */
  static List<String> traceOf(Execution run) {
    return Splitter.on('\n')
        .splitToStream(run.err())
        .filter(line -> line.startsWith("heddle: "))
        .map(line -> line.substring("heddle: ".length()))
        .toList();
  }
}
