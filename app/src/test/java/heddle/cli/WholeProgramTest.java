package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only {@code --whole-program} lets an external function take facts from its callers. */
class WholeProgramTest extends Workspace {
  private static final String SCAN = "heddle_widen";
  private static final String KERNEL =
      """
      void gather(int n, double *y, const double *x, const int *at) {
        for (int i = 0; i < n; i++) y[i] = x[at[i]];
      }
      """;
  private static final String DECLARATIONS =
      """
      void gather(int n, double *y, const double *x, const int *at);
      static double a[9], b[9];
      static int at[9];
      """;
  private static final String MAIN = DECLARATIONS + "int main(void) { gather(9, a, b, at); }\n";

  private String annotated(boolean whole, String kernel, String... others) throws IOException {
    file("in/kernel.c", kernel);
    for (int i = 0; i < others.length; i++) {
      file("in/other" + i + ".c", others[i]);
    }
    Path out = directory.resolve("out");
    List<Object> arguments =
        new ArrayList<>(List.of(directory.resolve("in"), "-o", out, "--min-work", 0));
    if (whole) {
      arguments.add("--whole-program");
    }
    assertThat(heddle(arguments.toArray()).status()).isZero();
    return Files.readString(out.resolve("kernel.c"));
  }

  @Test
  void callersInOtherFilesCountOnlyWithTheOption() throws IOException {
    assertThat(annotated(false, KERNEL, MAIN)).contains(SCAN);
    assertThat(annotated(true, KERNEL, MAIN)).contains("#pragma omp").doesNotContain(SCAN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "void more(void) { gather(9, a, a, at); }",
        "void *table[] = {(void *)gather};",
        "#ifdef MORE\nvoid more(void) { gather(9, a, a, at); }\n#endif",
        "void more(void) {\ndouble *p = b;\n#ifdef SAME\np = a;\n#endif\ngather(9, a, p, at); }"
      })
  void anyOtherFileMaySpoilThem(String other) throws IOException {
    assertThat(annotated(true, KERNEL, MAIN, DECLARATIONS + other + "\n")).contains(SCAN);
  }

  @Test
  void aFileThatIncludesAnotherMayCallItsStaticFunctions() throws IOException {
    String kernel =
        "static "
            + KERNEL
            + "double p[9], q[9]; int k[9];\nvoid run(void) { gather(9, p, q, k); }\n";
    String includer = "#include \"kernel.c\"\nint main(void) { gather(9, p, p, k); }\n";
    assertThat(annotated(false, kernel, includer)).contains(SCAN);
  }
}
