package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExplainTest extends Workspace {
  @Test
  void remarksOnEveryLoop() throws IOException {
    Path input = file("a.c", SOURCE);
    assertThat(heddle("explain", input).succeeded().err())
        .containsSubsequence(
            input + ":2:3: remark: loop runs in parallel under a run-time guard",
            "condition: ",
            "bounds: writes out[0 .. n - 1]",
            input + ":7:3: remark: loop stays serial: ",
            "    8 |     sum[i] = sum[i - 1] + i;",
            "note: ");
  }

  @Test
  void aLineSelectsItsLoop() throws IOException {
    assertThat(heddle("explain", file("a.c", SOURCE) + ":2").succeeded().err())
        .containsOnlyOnce("remark")
        .contains("a.c:2:3");
  }

  @Test
  void aLineWithNoLoopNamesTheNearest() throws IOException {
    assertRefused(
        heddle("explain", file("a.c", SOURCE) + ":3"),
        "no loop starts on line 3; the nearest starts on line 2");
  }

  @Test
  void aFileWithNoLoopSaysSo() throws IOException {
    assertThat(heddle("explain", file("a.c", "")).succeeded().err()).contains("found no loop");
  }

  @Test
  void takesOnlyAFile() {
    assertRefused(heddle("explain", directory), "is a directory");
    assertRefused(heddle("explain", directory.resolve("a.c:3")), "a.c: error: no such file");
  }
}
