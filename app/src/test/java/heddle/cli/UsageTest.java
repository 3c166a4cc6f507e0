package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest extends Workspace {
  @Test
  void helpListsCommandsAndTheirOptions() {
    assertThat(heddle("--help").succeeded().out()).contains("annotate", "explain", "strip");
    assertThat(heddle("annotate", "--help").succeeded().out())
        .contains("heddle annotate", "--target", "--report");
    assertThat(heddle("explain", "-h").succeeded().out()).contains("FILE[:LINE]");
    assertThat(heddle("strip", "--help").succeeded().out()).contains("--in-place");
  }

  @Test
  void versionIsOneLine() {
    assertThat(heddle("--version").succeeded().out()).matches("heddle \\S+\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          annotate                  | PATH
          a.c --frobnicate          | --frobnicate
          a.c --target fpga         | choose from openmp, openmp-gpu, openacc
          a.c --target pgi          | 'pgi' is only for translate
          verify a.c --target api   | 'api' is only for annotate and translate
          a.c --acc-kernels         | needs --target openacc
          a.c --min-work -1         | 0 or more
          a.c --min-work many       | --min-work
          a.c -j 0                  | 1 or more
          a.c --report a.txt        | must end in .json
          a.c --diff --in-place     | only one of
          a.c b.c                   | need -o DIR, --in-place or --diff
          a.c b.c -o pom.xml        | must name a directory
          a.c -o r.json --report r.json | two outputs
          strip a.c -- -DN          | no compiler flags
          explain a.c b.c           | b.c
          """)
  void badUsageIsOneLine(String arguments, String cause) {
    assertRefused(heddle((Object[]) arguments.split(" ")), cause);
  }

  @Test
  void emptyArgumentsAreRefused() {
    assertRefused(heddle(), "no input files");
    assertRefused(heddle("", "--diff"), "a path is empty");
    assertRefused(heddle("a.c", "-I", ""), "-I needs a value");
  }

  @Test
  void aDirectoryWithNoSourceIsRefused() throws IOException {
    file("notes.txt", "");
    assertRefused(heddle(directory, "--diff"), "found no file that ends in .c");
  }
}
