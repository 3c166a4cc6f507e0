package heddle.cc;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.ProjectException;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CodeletBuildTest extends Tree {
  private static final String PROGRAM =
      """
      #include <stdio.h>
      #pragma hmpp twice codelet, target=CUDA
      %s
      int main(void) {
        double in[8] = {0, 1, 2, 3, 4, 5, 6, 7}, out[8] = {0};
        #pragma hmpp twice callsite
        twice(8, out, in);
        printf("%%g\\n", out[7]);
        return 0;
      }
      """
          .formatted(TWICE);

  private Execution traced() {
    Map<String, String> environment = Map.of("HEDDLE_TRACE", "1", "CUDA_VISIBLE_DEVICES", "");
    return Execution.of(directory, environment, List.of("./program")).succeeded();
  }

  /** The plug-in is that of the manual, with a mark to know it by. */
  @Test
  void aProgramCarriesItsPlugInsAndAFileReplacesOne() throws IOException, ProjectException {
    file("program.c", PROGRAM);
    assertThat(cc("--target codelet --verbose gcc -Wall -Wextra -c program.c").lines())
        .containsExactly(
            "heddle: program.c: embeds program.twice.cuda.so",
            "heddle: program.c: embeds program.twice.openmp.so");
    // The run time is C whatever links it, and the compiler's path goes through Make and a shell.
    script("it's$(c++)", "exec g++ \"$@\"");
    assertThat(cc("--target codelet ./it's$(c++) program.o -o program")).isEmpty();

    assertThat(outputOnThreads("program")).isEqualTo("14\n");
    assertThat(traced().err())
        .contains("program.twice on cuda: no device", "twice: runs on openmp 0");

    String manual = Files.readString(Path.of("../docs/codelets.md"));
    int start = manual.indexOf("#include \"heddle_plugin.h\"");
    file(
        "own.c", manual.substring(start, manual.indexOf("```", start)).replace("2 * in", "3 * in"));
    run(
        "gcc -shared -fPIC own.c -o program.twice.openmp.so -I"
            + Path.of("../runtime").toAbsolutePath());
    assertThat(traced().out()).isEqualTo("21\n");
  }

  @Test
  void aSourceWithAMistakeIsCompiledAsItIs() throws IOException, ProjectException {
    file("program.c", PROGRAM.replace("twice callsite", "thrice callsite"));

    assertThat(cc("--target codelet gcc -c program.c"))
        .contains(
            "program.c is compiled as it is", "no codelet in this file has the label `thrice`");
    run("gcc program.o -o program");
    assertThat(traced().out()).isEqualTo("14\n");
  }
}
