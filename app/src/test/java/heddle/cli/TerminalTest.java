package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.api.Statistics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Troubles that no input can be relied on to cause. */
class TerminalTest extends Workspace {
  private static final byte[] NOTHING = {};

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Terminal terminal = new Terminal(OutputStream.nullOutputStream(), err);

  @Test
  void aFaultInHeddleOutranksBadInput() {
    terminal.troubles(FileResult.failed(Path.of("a.c"), NOTHING, Failure.internal("lost")));
    terminal.troubles(FileResult.failed(Path.of("b.c"), NOTHING, Failure.badInput("bad")));
    assertThat(terminal.status()).isEqualTo(3);
    assertThat(err.toString(UTF_8)).isEqualTo("a.c: internal error: lost\nb.c: error: bad\n");
  }

  @Test
  void aFaultInOneLoopIsNamed() {
    LoopResult loop =
        new LoopResult(
            4,
            2,
            "f",
            LoopResult.Verdict.UNKNOWN,
            LoopResult.Action.LEFT,
            Optional.empty(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            0,
            0,
            true);
    terminal.troubles(
        FileResult.annotated(
            Path.of("a.c"), NOTHING, NOTHING, List.of(), List.of(loop), Statistics.NONE));
    assertThat(terminal.status()).isEqualTo(3);
    assertThat(err.toString(UTF_8)).startsWith("a.c:4:2: internal error: ");
  }

  @Test
  void anEditMadeDuringTheRunSurvives() throws IOException {
    Path path = file("a.c", "edited");
    new Destination.InPlace()
        .deliver(FileResult.stripped(path, "old".getBytes(UTF_8), "new".getBytes(UTF_8)), terminal);
    assertThat(path).hasContent("edited");
    assertThat(err.toString(UTF_8)).contains("the file changed");
  }
}
