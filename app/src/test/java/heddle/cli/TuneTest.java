package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Tuner;
import heddle.api.Tuning;
import heddle.testing.Execution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class TuneTest extends Workspace {
  private static final String PROGRAM =
      """
      #include <stdio.h>
      #include <unistd.h>
      static int a[200][200];
      static void sweep(int n) {
        for (int i = 1; i < n; i++)
          for (int j = 1; j < n; j++) a[i][j] = (a[i - 1][j] + a[i][j - 1] + i) % 1000;
      }
      int main(void) {
        sweep(200);
        printf("%d\\n", RESULT);
      }
      """;

  private Execution tune(String result) throws Exception {
    Path source = file("sweep.c", PROGRAM.replace("RESULT", result));
    return heddle(
        "tune", source, "--root", directory, "--cc", "gcc", "--flags", "-O0", "--runs", 1);
  }

  @Test
  void everyCandidateIsTimedAndTheSettingsThenRestructure() throws Exception {
    assertThat(tune("a[199][199]").succeeded().err())
        .contains("timing `sweep` in tiles of 8", "timing `sweep` in tiles of 64", "\nsweep: ");
    assertThat(directory.resolve("heddle.toml"))
        .content()
        .contains("restructure = true", "version = 1");
  }

  @Test
  void aRunWhoseResultsDifferStoresNothing() throws Exception {
    Execution run = tune("(int)getpid()");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("the results differ", "--ignore", "nothing is stored");
    assertThat(directory.resolve("heddle.toml")).doesNotExist();
  }

  @Test
  void storingKeepsTheRestOfTheSettings() throws Exception {
    String start = "version = 1 # déjà\r\nrestructure = false\r\n";
    String machine =
        "[machine]\r\noperations-per-nanosecond = 4\r\nthreads = 2\r\nthreads-pay-from-microseconds = 9";
    Path settings =
        file(
            "heddle.toml",
            (start + "[tiles]\r\nf = 8\r\ng = 16\r\n" + machine).getBytes(ISO_8859_1));
    List<Tuning.Winner> winners =
        List.of(
            new Tuning.Winner("f", OptionalInt.empty(), 1, 1),
            new Tuning.Winner("operator\"\"", OptionalInt.of(0), 2, 1));
    Tuner.store(new Tuning(List.of(), winners), settings);
    assertThat(Files.readString(settings, ISO_8859_1))
        .isEqualTo(start + machine + "\r\n[tiles]\r\n\"g\" = 16\r\n\"operator\\\"\\\"\" = 0\r\n");
  }

  @Test
  void storedTilesAreUsed() throws Exception {
    Path source = file("sweep.c", PROGRAM.replace("RESULT", "a[9][9]"));
    file(
        "heddle.toml",
        "version = 1\nrestructure = true\nmin-work = 0\n[tiles]\n\"*\" = 0\nsweep = 16\n");
    assertThat(heddle(source).succeeded().out()).containsPattern("tiles of (16 x 128|128 x 16)");
    assertThat(heddle(source, "--no-restructure").succeeded().out()).doesNotContain("tiles");
    file("heddle.toml", "version = 1\n[tiles]\nsweep = 1\n");
    assertRefused(heddle(source), "heddle.toml:2: the tile of 'sweep' must be 0, or from 2 to 256");
  }
}
