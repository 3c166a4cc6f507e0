package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.races.Flaw;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The command {@code check}. {@link CheckTest} is about the option {@code --check}. */
class CheckDirectivesTest extends Workspace {
  private static final String TOTAL =
      """
      double total(int n, const double *a) {
        double sum = 0;
        #pragma omp parallel for shared(sum, a) // é
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
      }
      """;

  @Test
  void aFaultIsShownWithItsWitnessAndItsFix() throws IOException {
    Path path = file("a.c", TOTAL);
    Execution run = heddle("check", path, "--diff", "--report", directory.resolve("a.json"));
    assertThat(run.err().replace(path.toString(), "a.c"))
        .isEqualTo(
            """
            a.c:3:3: error: in `omp parallel for`, `sum` is a total, and no `reduction` combines its parts [missing-reduction]
                4 |   for (int i = 0; i < n; i++) sum += a[i];
                  |                               ^~~
            note: with n = 8, i = 0 in thread 0 writes `sum` while i = 1 in thread 1 reads it
            fix: put `reduction(+ : sum)` in place of `sum`
            heddle: checked 1 directive in 1 file: 0 safe, 1 faulty, 0 undecided; --fix mends 1 fault
            """);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("+  #pragma omp parallel for shared(a) reduction(+ : sum) // é");
    assertThat(path).hasContent(TOTAL);
    assertThat(heddle("report", directory.resolve("a.json")).succeeded().out())
        .contains("1 faulty");
  }

  @Test
  void aFixKeepsEveryOtherByteAlsoInAHeader() throws IOException {
    String text = "\357\273\277static " + TOTAL.replace("\n", "\r\n");
    Path header = file("total.h", text.getBytes(ISO_8859_1));
    file("use.c", "#include \"total.h\"\ndouble use(const double *a) { return total(9, a); }\n");
    Execution run = heddle("check", directory, "--fix");
    assertThat(run.err()).endsWith("; fixed 1 fault\n");
    assertThat(run.status()).isEqualTo(1);
    assertThat(Files.readString(header, ISO_8859_1))
        .isEqualTo(text.replace("(sum, a)", "(a) reduction(+ : sum)"));
  }

  @Test
  void anEditedLoopOutgrowsHeddlesGuard() throws IOException {
    String annotated = heddle(file("a.c", SOURCE), "--min-work", 0).succeeded().out();
    Execution run = heddle("check", file("a.c", annotated.replace("2 * in[i]", "2 * in[i + 1]")));
    assertThat(run.err()).contains("[weak-guard]", "annotating the file again renews it");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void whatIsUndecidedIsNoFaultAndOtherFilesDefineCallees() throws IOException {
    Path caller =
        file(
            "a.c",
            "void set(int *);\nvoid f(int n, int *a) {\n#pragma api parallel\nfor (int i = 0; i < n; i++) set(a + i);\n}\n");
    assertThat(heddle("check", caller).succeeded().err())
        .contains("a.c:3:1: remark: `api parallel` is undecided: it calls `set`");
    file("a.c", Files.readString(caller).replace("api parallel", "omp parallel for"));
    file("b.c", "void set(int *p) { *p = 1; }\n");
    assertThat(heddle("check", directory).succeeded().err())
        .isEqualTo("heddle: checked 1 directive in 2 files: 1 safe, 0 faulty, 0 undecided\n");
  }

  @Test
  void aMalformedDirectiveIsAnErrorWithItsPlace() throws IOException {
    assertRefused(
        heddle("check", file("a.c", TOTAL.replace("shared", "shard"))),
        "line 3, column 28: OpenMP has no clause 'shard'");
    assertRefused(
        heddle("check", file("a.c", TOTAL.replace("shared(sum, a)", "if (m)"))),
        "line 3, column 32: use of undeclared identifier 'm'");
    assertRefused(heddle("check", "a.c", "--fix", "--diff"), "give only one of --fix and --diff");
  }

  @Test
  void theManualListsEveryFault() throws IOException {
    assertThat(Files.readString(Path.of("../docs/check.md")))
        .contains(Stream.of(Flaw.values()).map(flaw -> "| `" + flaw.code() + "` |").toList());
  }
}
