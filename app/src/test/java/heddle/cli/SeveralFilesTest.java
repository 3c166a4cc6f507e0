package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Calls between the files of one run. */
class SeveralFilesTest extends Workspace {
  private static final String CALLER =
      """
      int shade(int);
      void paint(int n, long *a) {
        for (int i = 0; i < n; i++) a[i] = shade(i);
      }
      """;

  private String annotated(String caller, String... others) throws IOException {
    file("in/caller.c", caller);
    for (int i = 0; i < others.length; i++) {
      file("in/other" + i + ".c", others[i]);
    }
    Path out = directory.resolve("out");
    assertThat(heddle(directory.resolve("in"), "-o", out, "--min-work", 0).status()).isZero();
    return Files.readString(out.resolve("caller.c"));
  }

  @Test
  void aPureFunctionOfAnotherFileIsFollowed() throws IOException {
    String other =
        "static int twice(int x) { return 2 * x; } int shade(int x) { return twice(x); }";
    assertThat(annotated(CALLER, other)).contains(DIRECTIVE);
  }

  @Test
  void itsStateIsSeen() throws IOException {
    String other = "static int last; int shade(int x) { return last = last / 2 + x; }";
    assertThat(annotated(CALLER, other)).isEqualTo(CALLER);
  }

  @Test
  void aStaticFunctionOfThatNameIsAnotherFunction() throws IOException {
    assertThat(annotated(CALLER, "static int shade(int x) { return x; }")).isEqualTo(CALLER);
  }

  @Test
  void aWeakDefinitionMayNotBeTheOneThatLinks() throws IOException {
    String weak = "__attribute__((weak)) int shade(int x) { return x; }";
    assertThat(annotated(CALLER, weak)).isEqualTo(CALLER);
  }

  @Test
  void twoDefinitionsLinkToNeither() throws IOException {
    String other = "int shade(int x) { return x; }";
    assertThat(annotated(CALLER, other, other)).isEqualTo(CALLER);
  }

  @Test
  void twoProgramsDoNotLink() throws IOException {
    String main = "int main(void) { return 0; }\n";
    assertThat(annotated(CALLER + main, "int shade(int x) { return x; }\n" + main))
        .isEqualTo(CALLER + main);
  }

  @Test
  void aTypeOfCIsThatTypeInCpp() throws IOException {
    file("in/at.c", "_Bool at(const _Bool *p, int i) { return p[i]; }");
    Path caller =
        file(
            "in/mark.cpp",
            """
            extern "C" bool at(const bool *p, int i);
            void mark(bool *out, const bool *in, int n) { for (int i = 0; i < n; i++) out[i] = !at(in, i + 1); }
            """);
    assertThat(heddle(directory.resolve("in"), "--in-place", "--min-work", 0).status()).isZero();
    assertThat(caller).content().contains("HEDDLE_APART(in, 1,");
  }

  @Test
  void aGlobalIsTheSameVariableInBothFiles() throws IOException {
    String caller =
        """
        int table[1000], shade(int);
        void paint(void) {
          for (int i = 1; i < 1000; i++) table[i] = shade(i);
        }
        """;
    String other = "extern int table[]; int shade(int x) { return table[x - 1] + 1; }";
    assertThat(annotated(caller, other)).isEqualTo(caller);
  }

  @Test
  void aStaticFunctionOfTheCallerDoesNotCaptureAnotherFilesCall() throws IOException {
    String caller =
        "static int tone(int x) { return x; } int use(void) { return tone(1); }\n" + CALLER;
    String other = "int tone(int); int shade(int x) { return tone(x); }";
    assertThat(annotated(caller, other)).isEqualTo(caller);
  }
}
