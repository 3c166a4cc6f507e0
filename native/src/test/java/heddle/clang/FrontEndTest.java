package heddle.clang;

import static heddle.clang.Sources.c;
import static heddle.clang.Sources.code;
import static heddle.clang.Sources.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import heddle.ir.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrontEndTest {
  @Test
  void theSourceStandsInForTheFileAndNothingIsWritten(@TempDir Path directory) throws IOException {
    Path header = Files.writeString(directory.resolve("name.h"), "#define NAME given\n");
    Path file = Files.writeString(directory.resolve("a b.c"), "not C at all");
    byte[] source = "#include \"name.h\"\nvoid NAME(void) {}".getBytes(UTF_8);
    String output = directory.resolve("out").toString();

    for (Path path : List.of(file, directory.resolve("missing.c"))) {
      Unit unit = read(path, source, "-MD", "-MF", output, "-o", output, "-O3", "-fconserve-stack");
      assertThat(code(unit, "given"))
          .allMatch(instruction -> instruction.offset() > 0)
          .isNotEmpty();
    }
    assertThat(directory.toFile().listFiles())
        .containsExactlyInAnyOrder(header.toFile(), file.toFile());
  }

  @Test
  void errorsNameTheUsersPath() {
    byte[] source = "int f(void) {\n  return x;\n}".getBytes(UTF_8);
    assertThatThrownBy(() -> FrontEnd.read(Path.of("src/bad.c"), source, List.of()))
        .isInstanceOf(CompileException.class)
        .hasMessageStartingWith("src/bad.c:2:10: error: use of undeclared identifier 'x'");
  }

  @Test
  void oldCIsAccepted() {
    Unit unit = c("f(a, p) int *p; { int n = p; p = a; if (n) return; return g(n); }", "-Werror");
    assertThat(unit.routines()).containsOnlyKeys("f");
  }

  @Test
  void theRunTimeHeadersExist() {
    Unit unit =
        c(
            """
            #include <omp.h>
            #include <openacc.h>
            int f(void) { return omp_get_max_threads() + acc_get_num_devices(acc_device_host); }
            """);
    assertThat(unit.routines()).containsOnlyKeys("f");
  }

  @Test
  void aFlagChoosesTheLanguage() {
    assertThat(c("void f(int &x) {}", "-x", "c++").routines()).containsOnlyKeys("_Z1fRi");
  }

  @Test
  void anEmptyFileHasNothing() {
    assertThat(c("").syntax().functions()).isEmpty();
  }

  @Test
  void checkPlacesErrorsWhateverLineDirectivesSay() {
    String text =
        """
        #line 500 "other.y"
        void f(int n) {
        #pragma omp parallel for
          while (n--);
        }
        """;
    byte[] source = text.getBytes(UTF_8);
    assertThat(FrontEnd.check(Translation.of(Path.of("a.c"), source), List.of())).isEmpty();
    assertThat(FrontEnd.check(Translation.of(Path.of("a.c"), source), List.of("-fopenmp")))
        .containsExactly(
            new Problem(
                text.indexOf("while"),
                "statement after '#pragma omp parallel for' must be a for loop"));
  }

  @Test
  void precompiledHeadersChangeNoCheck(@TempDir Path root) throws Exception {
    String start = "#include <math.h>\n#include <stdio.h>\n";
    String text = start + "double f(void) { return M_PI + EOF; }\n";
    List<String> headers = List.of("<math.h>", "<stdio.h>");
    Path path = root.toRealPath().resolve("a.c");
    BiFunction<String, String, List<Problem>> check =
        (source, flag) ->
            FrontEnd.check(Translation.of(path, source.getBytes(UTF_8)), List.of(flag), headers);
    for (String flag : List.of("-fopenmp", Confinement.flagFor(root.toRealPath()))) {
      for (int time = 0; time < 3; time++) {
        assertThat(check.apply(text, flag)).isEmpty();
      }
      assertThat(check.apply(text.substring(start.length()), flag))
          .as("a text that gets its names from the precompiled headers alone")
          .isEmpty();
      assertThat(check.apply(text + "int printf;", flag))
          .extracting(Problem::offset)
          .containsExactly(text.length() + "int ".length());
    }
    for (int time = 0; time < 3; time++) {
      assertThat(check.apply(text, "-std=c99")).as("strict C has no M_PI").hasSize(1);
    }
  }

  @Test
  void deepCodeIsReadOrRefused() {
    assertThat(c(elseIfChain(500)).routines()).containsOnlyKeys("f");
    assertThatThrownBy(
            () -> FrontEnd.read(Path.of("a.c"), elseIfChain(30_000).getBytes(UTF_8), List.of()))
        .isInstanceOf(CompileException.class)
        .hasMessageContaining("nested too deeply");
  }

  private static String elseIfChain(int length) {
    return "int f(int x) {\n" + "if (x == 1) return 1; else\n".repeat(length) + "return 0; }";
  }

  @Test
  void threadsGetEqualResults() {
    String text = "#define N 9\nvoid f(int *a) { for (int i = 0; i < N; i++) a[i] = i; }";
    assertThat(IntStream.range(0, 4).parallel().mapToObj(i -> c(text).routines()).distinct())
        .hasSize(1);
  }
}
