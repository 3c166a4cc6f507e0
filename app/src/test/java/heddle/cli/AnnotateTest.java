package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnnotateTest extends Workspace {
  @Test
  void isTheDefaultAndPrintsSourceApartFromTheSummary() throws IOException {
    Path input = file("a.c", SOURCE);
    Execution run = heddle(input).succeeded();
    assertThat(run.out()).contains(DIRECTIVE).isEqualTo(heddle("annotate", input).out());
    assertThat(run.err()).isEqualTo("heddle: annotated 1 of 2 loops in 1 file\n");
    assertThat(input).hasContent(SOURCE);
  }

  @ParameterizedTest
  @CsvSource({
    "--target=openmp-gpu, --exact-float, omp target teams distribute parallel for",
    "--target=openacc, --exact-float, acc parallel loop",
    "--target=openacc, --acc-kernels, acc kernels"
  })
  void spellsEachTarget(String target, String option, String directive) throws IOException {
    assertThat(heddle(file("a.c", SOURCE), target, option, "--min-work", 0).succeeded().out())
        .contains(directive);
  }

  @Test
  void minWorkZeroAnnotatesATinyLoop() throws IOException {
    Path input = file("a.c", "void f(int *a) {\n  for (int i = 0; i < 4; i++) a[i] = i;\n}\n");
    assertThat(heddle(input).succeeded().out()).doesNotContain(DIRECTIVE);
    assertThat(heddle(input, "--min-work", 0).succeeded().out()).contains(DIRECTIVE);
  }

  @Test
  void exactFloatKeepsASumInOrder() throws IOException {
    Path input =
        file(
            "a.c",
            """
            double total(int n, const double *a) {
              double sum = 0;
              for (int i = 0; i < n; i++) sum += a[i];
              return sum;
            }
            """);
    assertThat(heddle(input).succeeded().out()).contains("reduction");
    assertThat(heddle(input, "--exact-float").succeeded().out()).doesNotContain(DIRECTIVE);
  }

  @Test
  void functionSelectsByGlob() throws IOException {
    Path input = file("a.c", SOURCE);
    assertThat(heddle(input, "--function", "scan").succeeded().out()).isEqualTo(SOURCE);
    assertThat(heddle(input, "--function", "scan", "--function", "tw*").succeeded().out())
        .contains(DIRECTIVE);
  }

  @Test
  void compilerFlagsReachClangInOrder() throws IOException {
    Path include = file("include/b.h", "#define FROM_HEADER\n").getParent();
    Path input =
        file(
            "a.c",
            """
            #include <b.h>
            #if A != 2 || defined B || !defined C || !defined FROM_HEADER || __STDC_VERSION__ != 199901L
            #error flags
            #endif
            """);
    Execution run =
        heddle(
            input,
            "-I",
            include,
            "-DA=1",
            "-UA",
            "-D",
            "A=2",
            "-DB",
            "-UB",
            "-std=c99",
            "--",
            "-DC");
    assertThat(run.status()).as(run.err()).isZero();
  }

  @Test
  void writesOneFileToAFileOrIntoADirectory() throws IOException {
    Path input = file("a.c", SOURCE);
    assertThat(heddle(input, "-o", directory.resolve("b.c")).succeeded().out()).isEmpty();
    heddle(input, "-o", directory.resolve("out") + "/").succeeded();
    assertThat(directory.resolve("b.c")).content().contains(DIRECTIVE);
    assertThat(directory.resolve("out/a.c")).hasSameBinaryContentAs(directory.resolve("b.c"));
  }

  @Test
  void outputsKeepTheirPathsBelowTheCommonDirectory() throws IOException {
    Path out = directory.resolve("out");
    heddle(file("src/x/a.c", SOURCE), file("src/y/a.c", "int unchanged;\n"), "-o", out).succeeded();
    assertThat(out.resolve("x/a.c")).content().contains(DIRECTIVE);
    assertThat(out.resolve("y/a.c")).hasContent("int unchanged;\n");
  }

  @Test
  void searchesDirectoriesInSortedOrderWhateverTheThreads() throws IOException {
    for (String name : List.of("d.cxx", "b/größe 1.c", "c.cc", "a.cpp", "e.h", "f.txt")) {
      file("src/" + name, SOURCE);
    }
    Path src = directory.resolve("src");
    Path one = directory.resolve("one.json");
    Path many = directory.resolve("many.json");
    heddle(src, src.resolve("a.cpp"), "-j", 1, "--report", one).succeeded();
    heddle(src, "-j4", "--report", many).succeeded();
    assertThat(new ObjectMapper().readTree(one.toFile()).findValuesAsText("path"))
        .map(path -> src.relativize(Path.of(path)).toString())
        .containsExactly("a.cpp", "b/größe 1.c", "c.cc", "d.cxx", "e.h");
    assertThat(many).hasSameBinaryContentAs(one);
  }

  @Test
  void inPlaceTouchesOnlyTheFilesThatChange() throws IOException {
    Path input = file("a.c", SOURCE);
    Files.createSymbolicLink(directory.resolve("link.c"), input);
    Path unchanged = Files.setLastModifiedTime(file("b.c", "int b;\n"), FileTime.fromMillis(0));
    heddle(directory, "--in-place").succeeded();
    assertThat(input).content().containsOnlyOnce(DIRECTIVE);
    assertThat(directory.resolve("link.c")).isSymbolicLink();
    assertThat(Files.getLastModifiedTime(unchanged).toMillis()).isZero();
  }

  @Test
  void theDiffTurnsTheInputIntoTheOutput() throws IOException {
    Path input = file("a.c", SOURCE).toRealPath();
    String output = heddle(input).succeeded().out();
    file("patch", heddle(input, "--diff").succeeded().out());
    Execution.of(directory, Map.of(), List.of("patch", "-p" + input.getNameCount(), "-i", "patch"))
        .succeeded();
    assertThat(input).content().isEqualTo(output).contains(DIRECTIVE);
    assertThat(heddle(input, "--diff").succeeded().out()).isEmpty();
  }

  @Test
  void statsCountLoopsAccessesAndInsertions() throws IOException {
    assertThat(heddle(file("a.c", SOURCE), "--stats").succeeded().err().replaceAll(" +", " "))
        .contains("loops 2\n", " guarded 1\n", " serial 1\n", "accesses seen 4\n")
        .contains("accesses bounded 4\n", "directives inserted 1\n", "guards inserted 1\n");
  }

  @Test
  void theReportListsEveryLoop() throws IOException {
    Path report = directory.resolve("report.json");
    heddle(file("a.c", SOURCE), "--report", report).succeeded();
    JsonNode loops = new ObjectMapper().readTree(report.toFile()).at("/files/0/loops");
    assertThat(loops.findValuesAsText("function")).containsExactly("twice", "scan");
    assertThat(loops.findValuesAsText("verdict")).containsExactly("guarded", "serial");
    assertThat(loops.findValuesAsText("action")).containsExactly("annotated", "left");
  }
}
