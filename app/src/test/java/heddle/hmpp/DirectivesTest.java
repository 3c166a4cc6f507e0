package heddle.hmpp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.ConstructResult;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What Heddle says of HMPP directives, and what it makes of them in other dialects. */
class DirectivesTest {
  private static final Program FAULTY =
      Program.c(
          """
          #include <stdio.h>
          int total;
          #pragma hmpp add codelet, target=SSE
          void add(int n, int *y) { for (int i = 0; i < n; i++) total += y[i]; }
          #pragma Hmpp copy CODELET, target=SSE, args[2-2].io=in, args[x].size={n - 1}
          void copy(int n, const int *x, int *y) {
            #pragma hmppcg parallel
            for (int i = 0; i < n; i++) y[i] = x[i];
          }
          #pragma hmpp bump codelet, target=SSE, output=y
          void bump(int n, int *y) { for (int i = 0; i < n; i++) y[i] += 1; }
          int main(void) {
            int x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8];
            #pragma hmpp copy callsite
            copy(8, x, y);
            #pragma hmpp bump callsite
            bump(8, y);
            #pragma hmpp add callsite
            add(8, y);
            printf("%d %d\\n", total, y[7]);
          }
          """);

  @Test
  void checkFindsWhatContradictsTheCode() {
    Program program = FAULTY.withText(FAULTY.text().replace("add callsite", "sum callsite"));

    assertThat(program.check().constructs())
        .flatMap(
            each ->
                each.findings().stream().map(found -> each.line() + " " + found.code()).toList())
        .containsExactly(
            "3 impure-codelet",
            "5 short-section",
            "5 wrong-direction",
            "10 wrong-direction",
            "18 missing-codelet");
  }

  @Test
  void aTranslationWarnsOfItAndMovesWhatTheCodeNeeds() {
    Annotated translated = FAULTY.translate(Target.CODELET);

    assertThat(translated.result().notes())
        .satisfiesExactly(
            note -> assertThat(note).startsWith("line 3: warning: `add` isn't pure"),
            note -> assertThat(note).startsWith("line 5: warning:").contains("`x[n - 1]`"),
            note ->
                assertThat(note).startsWith("line 5: warning: `y` is stated to be only an input"),
            note ->
                assertThat(note)
                    .startsWith("line 10: warning: `y` is stated to be only an output"));
    assertThat(translated.output().text())
        .contains(
            "{\"y\", 1, HEDDLE_WRITTEN,",
            "{\"y\", 0, HEDDLE_NEEDED | HEDDLE_WRITTEN,",
            "  add(8, y);");
  }

  @Test
  void aCodeletOfAHeaderIsNoFault(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("f.h"), "#pragma hmpp f codelet\nvoid f(int *y);\n");
    String text = "#include \"f.h\"\nvoid g(int *y) {\n#pragma hmpp f callsite\nf(y);\n}\n";
    Program program = Program.read(Files.writeString(directory.resolve("g.c"), text));

    assertThat(program.check().constructs())
        .map(ConstructResult::verdict)
        .containsExactly(ConstructResult.Verdict.UNDECIDED);
    FileResult result = program.translate(Target.CODELET).result();
    assertThat(result.changed()).isFalse();
    assertThat(result.notes()).singleElement().asString().contains("a header declares `f`");
  }

  @Test
  void aLiteralInAnotherEncodingGetsNoPlugIn() {
    String text =
        """
        #pragma hmpp f codelet
        void f(int *y) { *y = sizeof "é"; }
        void g(int *y) {
          #pragma hmpp f callsite
          f(y);
        }
        """;

    FileResult result =
        Heddle.translate(
            Path.of("latin.c"),
            text.getBytes(ISO_8859_1),
            Options.builder().target(Target.CODELET).build());

    assertThat(result.notes())
        .containsExactly("line 1: `f` gets no plug-in: it needs a literal that isn't ASCII");
  }

  @Test
  void mistakesHaveTheirLines() {
    Program program =
        Program.c(
            """
            #pragma hmpp f codelet
            void f(int *y) { *y = 1; }
            #pragma hmpp g codelet, target=FPGA
            void g(int *y) {
              #pragma hmpp h callsite
              f(y);
              #pragma hmpp f callsite
              *y = 2;
            }
            #pragma hmpp f synchronize
            """);

    FileResult result =
        Heddle.translate(
            program.path(), program.bytes(), Options.builder().target(Target.CODELET).build());

    assertThat(result.failure().orElseThrow().message().lines())
        .containsExactly(
            "line 3, column 32: HMPP has no target 'FPGA'",
            "line 5, column 3: no codelet in this file has the label `h`",
            "line 7, column 3: 'hmpp callsite' must be followed by a call of 'f'",
            "line 10, column 1: 'hmpp synchronize' must be inside a function");
  }

  /** Only the first call, and the last in `passes`, surely store before the host needs them. */
  @Test
  void resultsStayAwayOnlyIfEveryWayStoresThem() {
    Annotated translated =
        Program.c(
                """
                #pragma hmpp f codelet, target=SSE, args[y].transfer=manual
                void f(int k, int *y) { *y += k; }
                void use(int *);
                void right(int n, int *y) { for (int i = 0; i < n; i++) { CALL f(i, y); if (i % 9) { STORE use(y); } } STORE }
                void returns(int n, int *y) { CALL f(1, y); if (n) return; STORE }
                void breaks(int n, int *y) { while (n--) { CALL f(1, y); if (n == 3) break; STORE } use(y); }
                void tests(int *y) { while (*y < 9) CALL f(1, y); STORE }
                void passes(int *y) { CALL f(y[0], y); CALL f(y[0], y); STORE }
                void cases(int n, int *y) { CALL f(1, y); switch (n) { case 0: ; STORE case 1: use(y); } STORE }
                void jumps(int n, int *y) { CALL f(1, y); if (n) goto out; STORE out: use(y); }
                void local(void) { int y[1] = {0}; CALL f(1, y); }
                """
                    .replace("CALL", "\n#pragma hmpp f callsite\n")
                    .replace("STORE", "\n#pragma hmpp f delegatedstore\n"))
            .translate(Target.CODELET);

    assertThat(
            Pattern.compile("HEDDLE_CALL, 0x2u, (0x.)u")
                .matcher(translated.output().text())
                .results())
        .map(call -> call.group(1).equals("0x2"))
        .containsExactly(true, false, false, false, false, true, false, false, false);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPENMP", "OPENMP_GPU", "OPENACC"})
  void otherDialectsTakeItsPlace(Target target) {
    Annotated translated = FAULTY.translate(target);

    assertThat(translated.output().text()).doesNotContainIgnoringCase("hmpp");
    assertThat(translated.parallelLoops()).isEqualTo(3);
    translated.assertSameResults(Build.checking(target));
  }
}
