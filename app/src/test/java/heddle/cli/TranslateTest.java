package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code heddle translate}, and the targets that no compiler builds. */
class TranslateTest extends Workspace {
  @Test
  void onlyDirectivesChange() throws IOException {
    String before =
        """
        void clear(int n, int *a) { /* café */
        \t#  pragma api data \\
        \t    copyout(a[0:n - 1]) {
        \t\t_Pragma("api parallel vector(64)") // all
        \t\tfor (int i = 0; i < n; i++) a[i] = 0;
        \t}
        \tfor (int i = 0; i < n; i++) a[i] += 1;
        }
        """;
    String after =
        """
        void clear(int n, int *a) { /* café */
        \t#pragma acc data copyout(a[0:n])
        \t{
        \t\t#pragma acc parallel loop gang vector vector_length(64) present(a[0:n]) // all
        \t\tfor (int i = 0; i < n; i++) a[i] = 0;
        \t}
        \tfor (int i = 0; i < n; i++) a[i] += 1;
        }
        """;
    Path source = file("a.c", before.replace("\n", "\r\n").getBytes(ISO_8859_1));
    Path report = directory.resolve("loops.csv");

    heddle("translate", source, "--target", "openacc", "--in-place", "--report", report)
        .succeeded();

    assertThat(Files.readString(source, ISO_8859_1)).isEqualTo(after.replace("\n", "\r\n"));
    assertThat(Files.readString(report)).contains("annotated", "unmarked");
    heddle("translate", source, "--target", "openacc", "--check").succeeded();
  }

  @Test
  void aMalformedDirectiveIsAnErrorAtItsPlace() throws IOException {
    Path source =
        file(
            "a.c",
            """
            void clear(int n, int *a) {
              #pragma acc parallel loop cpy(a[0:n])
              for (int i = 0; i < n; i++) a[i] = 0;
              #pragma api parallel
              a[0] = 1;
            }
            """);

    Execution run = heddle("translate", source);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .contains("a.c: error: line 2, column 29: OpenACC has no clause 'cpy'")
        .contains("line 4, column 3: 'api parallel' must be followed by a loop");
  }

  @Test
  void whatHeddleInsertedIsInsertedAnewForTheTarget() throws IOException {
    String portable = heddle(file("a.c", SOURCE), "--target=api", "--min-work=0").succeeded().out();
    assertThat(portable).contains("#pragma api compute copyin(in[0:n - 1]) copyout(out[0:n - 1])");

    String threads = heddle("translate", file("b.c", portable)).succeeded().out();

    assertThat(threads).contains(DIRECTIVE).doesNotContain("#pragma api");
    assertThat(heddle("strip", file("c.c", threads)).succeeded().out()).isEqualTo(SOURCE);
  }

  @Test
  void settingsAndTheLibraryRefuseTargetsThatTheyCannotServe() throws IOException {
    Path source = file("a.c", SOURCE);
    file("heddle.toml", "version = 1\ntarget = \"pgi\"\n");
    assertRefused(heddle(source), "heddle.toml:2: the target 'pgi' is only for 'heddle translate");

    file("heddle.toml", "version = 1\ntarget = \"api\"\n");
    assertRefused(
        heddle("cc", "gcc", "-c", source, "-o", directory.resolve("a.o")), "'api' is only for");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Heddle.annotate(source, Options.builder().target(Target.PGI).build()))
        .withMessageContaining("PGI");
  }
}
