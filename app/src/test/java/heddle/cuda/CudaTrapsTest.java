package heddle.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Cuda;
import heddle.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Code whose meaning could change on its way into a kernel. */
@Execution(ExecutionMode.CONCURRENT)
class CudaTrapsTest {
  /** {@code SHOW} makes a call on fresh data, and prints what that leaves. */
  private static final String DATA =
      """
      #include <stdio.h>
      static double a[900], b[900];
      #define SHOW(call) do { \\
          double sum = 0; \\
          for (volatile int i = 0; i < 900; i = i + 1) a[i] = i % 7, b[i] = i % 5; \\
          call; \\
          for (volatile int i = 0; i < 900; i = i + 1) sum += (a[i] + 3 * b[i]) * (i % 17 + 1); \\
          printf("%.3f\\n", sum); \\
        } while (0)
      """;

  private static Annotated apart(Program program) {
    return program.annotate(Cuda.options().keepsName(true).build());
  }

  private static List<String> withKernels(Annotated annotated) {
    return annotated.result().loops().stream()
        .filter(loop -> loop.action() == LoopResult.Action.ANNOTATED)
        .map(LoopResult::function)
        .distinct()
        .toList();
  }

  @Test
  void aFileOfKernelsMeansWhatTheCDid() {
    Annotated annotated =
        apart(
            Program.c(
                DATA
                    + """
                    #include <float.h>
                    enum kind { FIRST, SECOND };
                    static struct cell { enum kind kind; } cells[9];
                    static enum kind kinds[9];
                    void field(int n, struct cell *c) { for (int i = 0; i < n; i++) a[i] = c[i].kind - 1; }
                    void element(int n, enum kind *k) { for (int i = 0; i < n; i++) a[i] = k[i] - 1; }
                    void compared(int n, struct cell *c) { for (int i = 0; i < n; i++) a[i] = c[i].kind < SECOND; }

                    #pragma pack(push, 1)
                    static struct tight { char tag; double value; } tights[9] = {{1, 2}, {3, 4}};
                    #pragma pack(pop)
                    void packed(int n, struct tight *t) { for (int i = 0; i < n; i++) a[i] = t[i].value; }
                    struct nothing {};
                    static struct tagged { struct nothing tag; double value; } taggeds[9] = {{{}, 1}, {{}, 2}};
                    void empty(int n, struct tagged *t) { for (int i = 0; i < n; i++) a[i] = t[i].value; }

                    #define next(x) (x + 1)
                    void macro(int n) { for (int i = 0; i < n; i++) a[i] = next(i); }
                    #undef next
                    static double next(double x) { return x + 2; }
                    void function(int n) { for (int i = 0; i < n; i++) a[i] = next(i); }

                    void words(int n) { for (int i = 0; i < n; i++) { __auto_type x = a[i]; a[i] = x * FLT_DIG; } }
                    void names(int n, double x[n][n], double y[n][n]) {
                      for (int i = 0; i < n; i++)
                        for (int j = 0; j < n; j++)
                          for (int k = 0; k < n; k++) y[i][j] += x[i][k] * x[k][j];
                    }
                    int main(void) {
                      SHOW(field(9, cells)); SHOW(element(9, kinds)); SHOW(compared(9, cells));
                      SHOW(packed(9, tights)); SHOW(empty(9, taggeds)); SHOW(macro(9)); SHOW(function(9));
                      SHOW(words(9)); SHOW(names(20, (void *)a, (void *)b));
                    }
                    """));

    assertThat(withKernels(annotated))
        .containsExactly("element", "compared", "macro", "function", "words", "names");
    assertThat(Cuda.assertSameResults(annotated).launches()).isEqualTo(6);
  }

  @Test
  void aFileOfKernelsServesOnlyTheBuildsThatItWasWrittenFor(@TempDir Path directory)
      throws IOException {
    Files.writeString(
        directory.resolve("types.h"),
        """
        #pragma once
        #ifdef OTHER
        struct far { float value; };
        #else
        struct far { int value; };
        #endif
        """);
    Path source =
        Files.writeString(
            directory.resolve("builds.c"),
            DATA
                + """
                #include "types.h"
                #ifndef SCALE
                #define SCALE 2
                #endif
                #ifndef SHIFT
                #define SHIFT 2
                #endif
                void real(int n) { for (int i = 0; i < n; i++) a[i] *= SCALE; }
                void whole(int n) { for (int i = 0; i < n; i++) a[i] += SHIFT; }

                static struct far fars[9];
                void header(int n, struct far *f) { for (int i = 0; i < n; i++) f[i].value = i; }
                static struct padded {
                #ifdef OTHER
                  double pad;
                #endif
                  double value;
                } paddeds[9];
                void member(int n, struct padded *p) { for (int i = 0; i < n; i++) p[i].value = i; }
                #ifdef OTHER
                static float table[9];
                #else
                static int table[9];
                #endif
                void global(int n) { for (int i = 0; i < n; i++) table[i] = i; }

                enum { FIRST,
                #ifdef OTHER
                  SECOND,
                #endif
                  LAST };
                static void sweep(int n, const double *x, double *y) { for (int i = 0; i < n; i++) y[i] = x[i] + LAST; }
                void steps(int n) { for (int t = 0; t < 2; t++) { sweep(n, a, b); sweep(n, b, a); } }
                int main(void) {
                  SHOW(real(9)); SHOW(whole(9)); SHOW((header(9, fars), a[0] = fars[3].value));
                  SHOW((member(9, paddeds), a[0] = paddeds[3].value)); SHOW((global(9), a[0] = table[3]));
                  SHOW(steps(9));
                }
                """);
    Annotated annotated = apart(Program.read(source));

    assertThat(withKernels(annotated)).contains("real", "whole", "member", "global", "sweep");
    assertThat(Cuda.assertSameResults(annotated, "-DOTHER", "-DSCALE=2.5", "-DSHIFT=3").launches())
        .isEqualTo(1);
  }

  @Test
  void oneFileFollowsAnotherBuild() {
    Program program =
        Program.c(
            (DATA
                    + """
                    #ifdef OTHER
                    static float factor = 2.5;
                    typedef double row[20];
                    #else
                    static int factor = 2;
                    typedef double row[10];
                    enum { ONLY = 3 };
                    #endif
                    void scalar(int n) { for (int i = 0; i < n; i++) a[i] *= factor; }
                    void rows(int n, row *r) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) r[i][j] = j; }
                    void header(int n) {
                      enum { STEP = 3 };
                      for (int i = 0;
                    #if 1
                           i < n;
                    #endif
                           i++) a[i] += STEP;
                    }
                    void branch(int n) {
                    #ifndef OTHER
                      for (int i = 0; i < n; i++) a[i] += ONLY;
                    #endif
                    }
                    int main(void) { SHOW(scalar(9)); SHOW(rows(9, (row *)a)); SHOW(header(9)); SHOW(branch(9)); }""")
                .replace("\n", "\r\n"));
    Annotated annotated = program.annotate(Cuda.options().build());

    assertThat(annotated.result().isCuda()).isTrue();
    assertThat(withKernels(annotated)).containsExactly("scalar", "rows", "header", "branch");
    assertThat(annotated.output().strip().bytes()).isEqualTo(program.bytes());
    assertThat(Cuda.assertSameResults(annotated, "-DOTHER", "-DB", "-DK", "-DS", "-DV").launches())
        .isEqualTo(3);
  }

  @Test
  void cStaysCIfItsHostCodeDiffersInCpp() {
    for (String value :
        List.of("(int)sizeof 'a'", "kind - 1", "({ __auto_type x = n; x; })", "__real__ 1.0iF")) {
      Program program =
          Program.c(
              """
              enum kind { FIRST };
              double clear(int n, double *a, enum kind kind) {
                for (int i = 0; i < n; i++) a[i] = 0;
                return %s;
              }
              """
                  .formatted(value));

      assertThat(program.annotate(Cuda.options().build()).result().kernels()).as(value).isPresent();
    }
  }

  @Test
  void aProgramStaysCIfCudaHasOneOfItsFunctions() {
    Program program =
        Program.c(
            """
            double norm(int n, const double *x) { return x[n]; }
            void clear(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; }
            int main(void) { return 0; }
            """);

    assertThat(program.annotate(Cuda.options().build()).result().kernels()).isPresent();
  }

  @Test
  void aKernelOfCppNeedsNoScopeButItsNamespace() {
    Annotated annotated =
        Program.cpp(
                """
                double weight(int) { return 1; }
                struct Model {
                  double weight(int) const { return 2; }
                  static double round(double) { return 7; }
                  void member(int n, double *a) { for (int i = 0; i < n; i++) a[i] = weight(i); }
                  void hiding(int n, double *a) { for (int i = 0; i < n; i++) a[i] = round(a[i]); }
                };
                void both(Model &m, int n, double *a) { m.member(n, a), m.hiding(n, a); }
                namespace fast { inline double sqrt(double) { return 1; } }
                void used(int n, double *a) { using fast::sqrt; for (int i = 0; i < n; i++) a[i] = sqrt(a[i]); }
                void qualified(int n, double *a) { for (int i = 0; i < n; i++) a[i] = fast::sqrt(a[i]); }

                static const double LIMIT = 2;
                static double twice(const double &x) { return 2 * x; }
                static double inner(double x) { return x + twice(LIMIT); }
                void bound(int n, double *a) { for (int i = 0; i < n; i++) a[i] = twice(LIMIT); }
                void callee(int n, double *a) { for (int i = 0; i < n; i++) a[i] = inner(a[i]); }

                void local(int n, double *a) { struct P { double x; }; for (int i = 0; i < n; i++) a[i] = P{1}.x; }
                void alias(int n, double *a) { typedef float real; for (int i = 0; i < n; i++) a[i] = real(i); }
                static struct { double x; } points[9];
                void unnamed(int n) { for (int i = 0; i < n; i++) points[i].x = i; }
                class Grid {
                  struct Cell { double x; } *cells;
                 public:
                  void secret(int n) { for (int i = 0; i < n; i++) cells[i].x = i; }
                };
                void fill(Grid &grid, int n) { grid.secret(n); }
                """)
            .annotate(Cuda.options().build());

    assertThat(withKernels(annotated)).containsExactly("qualified", "bound", "alias");
    assertThat(new String(annotated.result().output(), ISO_8859_1))
        .as("a device has no address for a constant of the host's")
        .containsPattern("_kernel\\([^)]*double LIMIT");
  }

  @Test
  void rowsStayPackedForAnUpdateAndABoundMayBeAChoice() {
    Annotated annotated =
        Program.cpp(
                DATA
                    + """
                    namespace field { double cells[8][129]; }
                    using namespace field;
                    void steps() {
                      for (int t = 0; t < 3; t++) {
                        for (int i = 0; i < 8; i++) for (int j = 0; j < 129; j++) cells[i][j] += i + j;
                        printf("%g\\n", cells[2][t]);
                        for (int i = 0; i < 8; i++) for (int j = 0; j < 129; j++) cells[i][j] *= 2;
                      }
                    }
                    void waves(int n, double (*x)[30], double (*y)[30]) {
                      for (int i = 1; i < n; i++) {
                        for (int j = 8; j >= i + 1; j--) y[i + 2][j + 2] = j + x[j + 2][i] / 4;
                        for (int j = 1; j < n; j++)
                          for (int k = 8; k >= 1; k--) x[j + 2][k + 2] += x[j][k + 1] / 4;
                      }
                    }
                    int main() { SHOW(steps()); SHOW(waves(12, (double (*)[30])a, (double (*)[30])b)); }
                    """)
            .annotate(Cuda.options().build());

    assertThat(Cuda.assertSameResults(annotated).launches()).isGreaterThan(6);
  }

  @Test
  void nvccBuildsLoopsOverMembersAndPointersWithoutAWarning() {
    Annotated annotated =
        Program.cpp(
                DATA
                    + """
                    struct Cells {
                      int n = 900;
                      double *at = a;
                      void plain() { for (int i = 0; i < n; i++) at[i] += 1; }
                      void closed() { [this] { for (int i = 0; i < n; i++) at[i] *= 2; }(); }
                    } cells;
                    void walk(double *p, int n) { while (n-- > 0) *p++ += 3; }
                    int main() { SHOW(cells.plain()); SHOW(cells.closed()); SHOW(walk(b, 900)); }
                    """)
            .annotate(Cuda.options().build());

    assertThat(withKernels(annotated)).containsExactly("plain", "walk");
    Cuda.assertBuildsWithNvcc(Build.REFERENCE.run(annotated.input()).out(), annotated);
  }

  @Test
  void aTypeThatNvccLacksOrLaysOutOtherwiseStaysOnTheHost() {
    Annotated annotated =
        Program.cpp(
                """
                struct Plain { long big; double x; };
                struct Wide { long double big; double x; };
                struct Heir : Wide {};
                struct Half { _Float16 small; double x; };
                struct Lanes { float __attribute__((vector_size(16))) *four; double x; };
                void plain(int n, Plain *p) { for (int i = 0; i < n; i++) p[i].x = i; }
                void wide(int n, Heir *p) { for (int i = 0; i < n; i++) p[i].x = i; }
                void half(int n, Half *p) { for (int i = 0; i < n; i++) p[i].x = i; }
                void lanes(int n, Lanes *p) { for (int i = 0; i < n; i++) p[i].x = i; }
                void pairs(int n, _Complex double *z, _Complex double *w) { for (int i = 0; i < n; i++) z[i] = w[i]; }
                template <typename T> void generic(int n, T *p) { for (int i = 0; i < n; i++) p[i].x = i; }
                void both(Plain *p, Wide *w) { generic(9, p); generic(9, w); }
                """)
            .annotate(Cuda.options().build());

    assertThat(withKernels(annotated)).containsExactly("plain", "generic");
    assertThat(annotated.output().text())
        .contains("__is_same(T, ::Plain)")
        .doesNotContain("__is_same(T, ::Wide)");
  }

  @Test
  void aVariableStaysThreadprivateForADirectiveOfAnotherBuild() {
    Program program =
        Program.c(
            """
            static double seed;
            #pragma omp threadprivate(seed)
            void fill(int n, double *a) {
            #pragma omp parallel for
              for (int i = 0; i < n; i++) a[i] = i;
            #ifdef _OPENMP
            #pragma omp parallel for
            #endif
              for (int i = 0; i < n; i++) { seed = a[i]; a[i] = seed * seed; }
            }
            """);

    assertThat(program.translate(Target.CUDA).output().text()).isEqualTo(program.text());
  }

  @Test
  void literalsThatAreNotUtf8StayAwayFromNvcc() {
    String text =
        DATA
            + """
            #define WORD "été"
            void plain(int n) { for (int i = 0; i < n; i++) a[i] = i; /* à part */ }
            void literal(int n) { for (int i = 0; i < n; i++) a[i] = "éè"[i % 2]; }
            void macro(int n) { for (int i = 0; i < n; i++) a[i] = WORD[i % 3]; }
            int main(void) {
              SHOW(plain(9)); SHOW(literal(9)); SHOW(macro(9));
              return "é"[1];
            }
            """;
    Annotated annotated =
        Program.c("").with(text.getBytes(ISO_8859_1)).annotate(Cuda.options().build());

    assertThat(withKernels(annotated)).containsExactly("plain");
    assertThat(new String(annotated.result().kernels().orElseThrow(), ISO_8859_1))
        .doesNotContain("\"é");
    assertThat(Cuda.assertSameResults(annotated).launches()).isEqualTo(1);
  }

  @Test
  void aVariableOfOtherFilesStaysThreadprivate() {
    Program program =
        Program.c(
            """
            extern double seed;
            #pragma omp threadprivate(seed)
            void fill(int n, double *a) {
            #pragma omp parallel for copyin(seed)
              for (int i = 0; i < n; i++) a[i] = seed;
            }
            """);

    assertThat(program.translate(Target.CUDA).output().text()).isEqualTo(program.text());
  }
}
