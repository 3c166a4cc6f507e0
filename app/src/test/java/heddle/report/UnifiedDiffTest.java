package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UnifiedDiffTest {
  @TempDir Path directory;

  static Stream<Arguments> changes() {
    String gap = "same\n".repeat(20);
    return Stream.of(
        arguments("crlf.c", "a\r\nb\r\n", "a\r\nnew\r\nb\r\n"),
        arguments("lone-cr.c", "a\rb\r", "a\rnew\rb\r"),
        arguments("latin1.c", "caf\351 \205\nb\n", "caf\351 \205\nnew\nb\n"),
        arguments("bom.c", "\357\273\277a\n", "\357\273\277new\na\n"),
        arguments("open-context.c", "a\nb", "a\nnew\nb"),
        arguments("open-change.c", "a\nb", "a\nnew b"),
        arguments("hunks.c", "@@\n" + gap + "-- z\n", "new\n@@\n" + gap + "new\n-- z\n"),
        arguments("two words.c", "a\n", "new\na\n"),
        arguments("größe\t\"1\".c", "a\n", "new\na\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("changes")
  void bothToolsReproduceTheBytes(String name, String before, String after) throws IOException {
    for (List<String> tool :
        List.of(List.of("patch", "-p1", "-i", "diff"), List.of("git", "apply", "diff"))) {
      Path file = Files.writeString(directory.resolve(name), before, ISO_8859_1);
      Files.write(
          directory.resolve("diff"),
          UnifiedDiff.of(name, before.getBytes(ISO_8859_1), after.getBytes(ISO_8859_1)));
      Execution.of(directory, Map.of(), tool).succeeded();
      assertThat(file).as("after %s", tool).content(ISO_8859_1).isEqualTo(after);
    }
  }
}
