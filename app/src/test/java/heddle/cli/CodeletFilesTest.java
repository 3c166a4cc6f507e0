package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CodeletFilesTest extends Workspace {
  @Test
  void aPlugInThatTheUserWroteIsKept() throws IOException {
    Path source =
        file(
            "a.c",
            """
            #pragma hmpp f codelet, target=SSE
            void f(int *y) { *y = 1; }
            void g(int *y) {
              #pragma hmpp f callsite
              f(y);
            }
            """);
    Object[] words = {"translate", source, "--target", "codelet", "-o", directory + "/out/"};
    heddle(words).succeeded();
    heddle(words).succeeded();
    Path own = file("out/codelets/a.f.openmp.c", "mine");

    assertRefused(heddle(words), "a.f.openmp.c is in the way");
    assertThat(own).hasContent("mine");
  }
}
