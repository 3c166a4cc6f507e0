package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code heddle:} comments. */
class HintsTest extends Workspace {
  private FileResult annotate(String name, String source, Target target) throws IOException {
    Options options = Options.builder().target(target).minWork(0).build();
    FileResult result = Heddle.annotate(file(name, source), options);
    assertThat(result.failure()).isEmpty();
    return result;
  }

  /** For each loop, the code of its refusal, or its verdict with what that assumes. */
  private List<String> outcomes(String name, String source) throws IOException {
    return annotate(name, source, Target.OPENMP).loops().stream().map(HintsTest::outcome).toList();
  }

  private static String outcome(LoopResult loop) {
    return loop.reason().map(LoopResult.Reason::code).orElse(loop.verdict() + " " + loop.assumed());
  }

  @Test
  void aLineOfALongerCommentCounts() throws IOException {
    String source =
        """
        /** The opacity.
         * heddle: pure
         * heddle: the tool that reads this
         */
        double opacity(double t);
        void f(int n, double *a) {
          for (int i = 0; i < n; i++) a[i] = opacity(i);
          /* This loop is cold.
             heddle: off */
          for (int i = 0; i < n; i++) a[i] = i;
        }
        """;
    assertThat(outcomes("a.c", source)).containsExactly("PARALLEL [`opacity` is pure]", "spared");
  }

  @Test
  void offSparesALoopWithThoseInAndAroundItOrAWholeFunction() throws IOException {
    String source =
        """
        double a[99][99];
        const char *text = "// heddle: of"; // Heddle: a tool
        void f(int n) {
          for (int i = 0; i < n; i++) {
            // heddle: off -- tuned by hand
            #pragma GCC unroll 2
            for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) a[i][j] += k;
            for (int j = 0; j < n; j++) a[i][j] = 1;
          }
        #if 0
          // heddle: of
        #endif
        }
        /* heddle: off */
        static void g(int n) { for (int i = 0; i < n; i++) a[i][0] = 0; }
        """;
    assertThat(outcomes("a.c", source))
        .containsExactly("spared", "spared", "spared", "PARALLEL []", "spared");
  }

  @Test
  void apartTakesThePlaceOfAGuardOnlyWhereItIsStated() throws IOException {
    String source =
        """
        struct grid { double *cells; };
        void f(int n, double *a, double *b, double *c) {
          // heddle: apart(a, b)
          for (int i = 0; i < n; i++) a[i] = b[i + 1];
          for (int i = 0; i < n; i++) a[i] = b[i + 1];
          // heddle: apart(a, b)
          for (int i = 0; i < n; i++) a[i] = b[i + 1] + c[i + 1];
          double *next = a + 1;
          // heddle: apart(a, next)
          for (int i = 0; i < n; i++) next[i] = a[i];
        }
        // heddle: apart(out, g->cells)
        void gather(int n, double *out, const struct grid *g) {
          for (int i = 0; i < n; i++) out[i] = g->cells[(int)out[i]];
        }
        """;
    assertThat(outcomes("a.c", source))
        .containsExactly(
            "PARALLEL [`b` and `a` are apart]",
            "GUARDED []",
            "GUARDED [`b` and `a` are apart]",
            "dependence",
            "PARALLEL [`out` and `g->cells` are apart]");
  }

  @Test
  void pureVouchesForWhatHeddleCannotSeeAndForNothingElse() throws IOException {
    file(
        "lib.h",
        """
        #define API
        // heddle: pure
        API double bessel(double);
        double noisy(double); // heddle: pure
        double next(double);
        /* heddle: pure */ double peek(const double *);
        """);
    String source =
        """
        #include "lib.h"
        double a[99], calls, (*model)(double);
        // heddle: pure
        static double modelled(double x) { return model(x); }
        // heddle: pure
        static double counted(double x) { return next(x) + calls++; }
        // heddle: pure
        double f(int n) {
          for (int i = 0; i < n; i++) a[i] = bessel(i);
          for (int i = 0; i < n; i++) a[i] = modelled(i);
          for (int i = 0; i < n; i++) a[i] = noisy(i);
          for (int i = 0; i < n; i++) a[i] = next(i);
          for (int i = 0; i < n; i++) a[i] = counted(i);
          for (int i = 0; i < n; i++) a[i] = peek(a);
          return 0;
        }
        """;
    FileResult result = annotate("a.c", source, Target.OPENMP);
    assertThat(result.loops().subList(0, 4))
        .map(HintsTest::outcome)
        .containsExactly(
            "PARALLEL [`bessel` is pure]",
            "PARALLEL [`modelled` is pure]",
            "unknown-call",
            "unknown-call");
    assertThat(result.loops().subList(4, 6))
        .map(LoopResult::action)
        .containsOnly(LoopResult.Action.LEFT);
    assertThat(result.notes()).singleElement().asString().contains("lib.h:4", "the line above");
    assertThat(annotate("a.c", source, Target.OPENMP_GPU).changed()).isFalse();
  }

  @Test
  void commentsFindMembersOverloadsAndTemplates() throws IOException {
    String source =
        """
        namespace lib {
        // heddle: pure
        double f(double);
        double f(int);
        }
        struct Field {
          double *a, *b;
          // heddle: apart(a, b)
          void step(int n) {
            for (int i = 0; i < n; i++) a[i] = lib::f(b[i + 1]);
            for (int i = 0; i < n; i++) a[i] = lib::f(i);
          }
        };
        // heddle: off
        template <class T> void clear(int n, T *a) { for (int i = 0; i < n; i++) a[i] = 0; }
        void use(Field &field) { field.step(99999); clear(99999, field.a); }
        """;
    assertThat(outcomes("a.cpp", source))
        .satisfiesExactly(
            step -> assertThat(step).contains("PARALLEL", "are apart", "`f` is pure"),
            overload -> assertThat(overload).isEqualTo("unknown-call"),
            template -> assertThat(template).isEqualTo("spared"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          // heddle: of                   | `heddle: of` is unknown
          // heddle off                   | write `heddle: off`
          // Heddle: off                  | write `heddle: off`
          // heddle: on                   | there is no `heddle: on`
          // heddle: off please           | only `--` and a remark
          n++; // heddle: off             | `heddle: off` must be on the line above
          /* heddle: off */ n++;          | `heddle: off` must come right before a loop
          // heddle: pure                 | `heddle: pure` must come right before the declaration
          // heddle: apart(out)           | `heddle: apart` takes two or more
          // heddle: apart(out, inn)      | `heddle: apart` names `inn`, which this loop doesn't use
          """)
  void aBadCommentIsAnError(String comment, String message) throws IOException {
    assertRefused(
        heddle(file("a.c", SOURCE.replaceFirst("\n", "\n" + comment + "\n"))),
        "line 2: " + message);
  }

  @Test
  void commentsSurviveAnnotatingAndAnErrorHasTheLineThatTheUserSees() throws IOException {
    Path source = file("a.c", SOURCE + "// heddle: off\n" + SOURCE.replace("void ", "void re"));
    heddle(source, "--in-place");
    assertThat(source).content().containsOnlyOnce(DIRECTIVE);
    assertThat(heddle(source, "--check").status()).isZero();

    int line = Files.readAllLines(source).indexOf("// heddle: off") + 1;
    file("a.c", Files.readString(source).replace("heddle: off", "heddle: of"));
    assertRefused(heddle(source), "line " + line + ": `heddle: of`");
  }
}
