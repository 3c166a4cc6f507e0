package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Heddle;
import heddle.api.Options;
import heddle.testing.Execution;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code --check}, and the progress bar. */
class CheckTest extends Workspace {
  @Test
  void checkFailsUntilAFileIsAnnotatedAndAgainOnceItsLoopIsEdited() throws IOException {
    Path source = file("a.c", SOURCE);
    Execution fresh = heddle(source, "--check");
    assertThat(fresh.status()).isEqualTo(1);
    assertThat(fresh.out()).isEmpty();
    assertThat(source).hasContent(SOURCE);

    heddle(source, "--in-place");
    assertThat(heddle(directory, "--check").status()).isZero();

    file("a.c", Files.readString(source).replace("2 * in[i]", "out[i + 1]"));
    Execution stale = heddle(directory, "--check", "--diff");
    assertThat(stale.status()).isEqualTo(1);
    assertThat(stale.err()).contains("a.c:1: annotating would change", "1 of 1 file");
    assertThat(stale.out()).contains("-  " + DIRECTIVE);
  }

  @Test
  void anErrorOutranksAChange() throws IOException {
    file("a.c", SOURCE);
    file("bad.c", "int");
    assertThat(heddle(directory, "--check").status()).isEqualTo(2);
    assertRefused(heddle(directory, "--check", "--in-place"), "--check writes no source");
  }

  @Test
  void progressReachesTheEndThoughFilesFail() throws IOException {
    List<Path> paths =
        List.of(file("a.c", SOURCE), file("bad.c", "int"), directory.resolve("no.c"));
    List<Double> shares = new ArrayList<>();
    Heddle.annotateAll(
        paths, Options.builder().build(), 2, (done, total) -> shares.add(1.0 * done / total));
    assertThat(shares).isSorted().doesNotHaveDuplicates().endsWith(1.0);
  }

  @Test
  void onlyATerminalGetsABarAndItsLineIsWiped() {
    for (boolean interactive : List.of(true, false)) {
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      new Terminal(OutputStream.nullOutputStream(), err, interactive)
          .withProgress(
              4,
              progress -> {
                progress.advanced(4, 8);
                return "";
              });
      assertThat(err.toString(UTF_8)).matches(interactive ? "(?s).*50%.*2/4.*\r +\r" : "");
    }
  }
}
