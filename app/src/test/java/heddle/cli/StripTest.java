package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StripTest extends Workspace {
  @Test
  void givesBackTheOriginalThroughEachOutputOption() throws IOException {
    Path input = file("src/a.c", SOURCE);
    heddle(input, "--in-place").succeeded();
    assertThat(heddle("strip", input).succeeded().out()).isEqualTo(SOURCE);
    assertThat(heddle("strip", input, "--diff").succeeded().out())
        .containsPattern("\n- *" + DIRECTIVE);
    heddle("strip", input.getParent(), "-o", directory.resolve("out")).succeeded();
    assertThat(directory.resolve("out/a.c")).content().isEqualTo(SOURCE);
    heddle("strip", input, "--in-place").succeeded();
    assertThat(input).content().isEqualTo(SOURCE);
  }

  @Test
  void refusesAnEditedCopy() throws IOException {
    // On a device, a guard always comes with a copy of the loop.
    String output =
        heddle(file("a.c", SOURCE), "--target", "openmp-gpu", "--min-work", 0).succeeded().out();
    String edited = output.replaceFirst("2 \\* in", "3 * in");
    Path input = file("b.c", edited);
    assertRefused(heddle("strip", input, "--in-place"), "edited");
    assertThat(input).content().isEqualTo(edited);
  }

  @Test
  void neverOverwritesAnInputUnasked() throws IOException {
    Path input = file("a.c", SOURCE);
    assertRefused(heddle("strip", input, "-o", input), "would overwrite the input");
    assertRefused(heddle("strip", directory), "need -o DIR, --in-place or --diff");
  }
}
