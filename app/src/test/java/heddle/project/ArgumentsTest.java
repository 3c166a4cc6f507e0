package heddle.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import heddle.api.ProjectException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArgumentsTest {
  @TempDir Path directory;

  @Test
  void aShellKeepsTheBackslashesThatAResponseFileDrops() throws ProjectException {
    String text = " a\\ b '\\n' \"\\n\\\"\" '' x'y z'\r\n";
    assertThat(Words.SHELL.split(text)).containsExactly("a b", "\\n", "\\n\"", "", "xy z");
    assertThat(Words.RESPONSE_FILE.split(text)).containsExactly("a b", "n", "n\"", "", "xy z");
    assertThatThrownBy(() -> Words.SHELL.split("a 'b")).hasMessageContaining("never closed");
  }

  @Test
  void pathsStartFromTheCompilersDirectory() throws IOException, ProjectException {
    Path root = directory.toRealPath();
    Files.createFile(Files.createDirectory(root.resolve("inc")).resolve("all.h"));
    String flags =
        "-Wp,-Iinc,-DA=b -isystemsys --sysroot=/r -I=/usr -Xclang -include -Xclang all.h"
            + " -imacros stdio.h -O2";
    assertThat(String.join(" ", Arguments.anchored(Words.SHELL.split(flags), root)))
        .isEqualTo(
            ("-I#/inc -DA=b -isystem #/sys --sysroot=/r -I=/usr -include #/inc/all.h"
                    + " -imacros stdio.h -O2")
                .replace("#", root.toString()));
  }

  @Test
  void aResponseFileThatIncludesItselfIsRefused() throws IOException {
    Files.writeString(directory.resolve("a"), "@a");
    assertThatThrownBy(() -> Arguments.expanded(List.of("@a"), directory))
        .hasMessageContaining("includes itself");
  }

  @Test
  void aCrossCompilersNameGivesItsLanguageAndTarget() {
    List<String> words = List.of("ccache", "/opt/riscv64-linux-gnu-g++-12", "-O2");
    assertThat(Invocation.of(words, directory, directory.resolve("a.c")).flags())
        .containsExactly("-xc++", "--target=riscv64-linux-gnu", "-O2");
  }
}
