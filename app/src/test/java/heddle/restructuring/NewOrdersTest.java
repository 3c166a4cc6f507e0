package heddle.restructuring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Program;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class NewOrdersTest {
  private static final String WAVEFRONT = "a wavefront on threads";

  private static final String COLUMNS =
      """
      void columns(int n, int m, int ld, const double *a, double *sum) {
        for (int j = 0; j < m; j++)
          for (int i = 0; i < n; i++) sum[j] += /* déjà */ a[i * ld + j];
      }
      """;

  @Test
  void theCostModelFindsEachKindOfChange() {
    String text =
        COLUMNS
            + """
            void relax(int steps, int n, double a[n][n]) {
              for (int t = 0; t < steps; t++)
                for (int i = 1; i < n - 1; i++)
                  for (int j = 1; j < n - 1; j++)
                    a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j]) / 4;
            }
            void paths(int n, double d[n][n]) {
              for (int k = 0; k < n; k++)
                for (int i = 0; i < n; i++)
                  for (int j = 0; j < n; j++)
                    d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
            }
            void filter(int n, int m, double x[n][m], double y[n][m]) {
              for (int j = 0; j < m; j++) {
                double last = 0;
                for (int i = n - 1; i >= 0; i--) y[i][j] = last = x[i][j] + last / 2;
              }
            }
            void fine(int n, int m, double x[n][m], double y[n][m]) {
              for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) y[i][j] += x[i][j];
            }
            int main(void) {
              enum { N = 150 };
              double *a = reals(N * N), *b = reals(N * N);
              a[0] = -1, paths(40, (void *)a), show(a, N * N);
              columns(N - 1, N, N, b, a), columns(9, 9, 9, a, a + 3), show(a, N * N);
              relax(40, N, (void *)b), filter(N, N, (void *)b, (void *)a);
              fine(N, N, (void *)b, (void *)a), show(a, N * N);
            }""";
    Nests nests = Nests.c(text, Nests.anySize());
    assertThat(nests.changesIn("columns")).contains("loops interchanged", "unrolled and jammed");
    assertThat(nests.changesIn("relax")).contains("loops skewed", WAVEFRONT);
    assertThat(nests.changesIn("paths")).contains("loops split", "on threads");
    assertThat(nests.changesIn("filter")).contains("loops interchanged", "last expanded");
    assertThat(nests.changesIn("fine")).isEmpty();
    assertThat(nests.annotated.result().loops())
        .flatExtracting(LoopResult::notes)
        .contains("the nest keeps its order: no other order would be faster");
    nests.holds(List.of(Build.GCC_OPENMP, Build.CLANG_RACES));
  }

  @Test
  void theReportSaysWhatWasDoneAndKeepsTheVerdict() {
    Nests nests =
        Nests.c(
            """
            void f(int n, double a[n][n]) {
              for (int i = 1; i < n; i++)
                for (int j = 1; j < n; j++) a[i][j] = a[i - 1][j] + a[i][j - 1];
            }""",
            Nests.smallTiles());
    assertThat(nests.annotated.result().loops())
        .filteredOn(loop -> loop.function().equals("f"))
        .allMatch(loop -> loop.verdict() == LoopResult.Verdict.SERIAL)
        .allMatch(loop -> loop.restructured().contains(WAVEFRONT))
        .extracting(LoopResult::action)
        .containsExactly(LoopResult.Action.ANNOTATED, LoopResult.Action.ENCLOSED);
    assertThat(nests.text()).containsPattern("/\\* Restructured: .*" + WAVEFRONT + "\\. \\*/");
  }

  @Test
  void aSmallNestFallsBackToItsDirectivesAndThenToItsText() {
    Nests nests = Nests.c(COLUMNS, Options.builder());
    assertThat(nests.text())
        .containsPattern("(?s)m > \\d\\d+.*Restructured.*\\} else.*omp parallel for if");
  }

  @Test
  void namesAndValuesThatANewNestCouldGetWrong() {
    String text =
        """
        #include <limits.h>
        #ifndef WIDTH
        #define WIDTH 7
        #endif
        enum { j = 2 };
        void far(int from, int to, double a[][9]) {
          for (int i = from; i < to; i++)
            for (int k = 1; k < 9; k++) a[i - from + 1][k] = a[i - from][k] + a[i - from + 1][k - 1];
        }
        void macro(int n, double a[][9]) {
          for (int i = 1; i < n; i++)
            for (int k = 1; k < WIDTH; k++) a[i][k] = a[i - 1][k] + a[i][k - 1] + WIDTH;
        }
        void shrinks(int n, double a[][9]) {
          for (int i = 1; i < n; i++) for (int k = 0; k < 9; k++) a[i][k] += 1;
          for (int i = n -= 2; i > 0; i--) for (int k = 0; k < n; k++) a[i][k] += a[i - 1][k];
        }
        void hidden(int n, double a[][9]) {
          for (int i = 1; i < n; i++) {
            int shift = j;
            for (int j = 0; j < 6; j++) a[i][j] = a[i - 1][j + shift];
          }
        }
        int counter_is_read(int n, double a[][9]) {
          int i, k = 0;
          for (i = 1; i < n; i++) for (k = 1; k < i; k++) a[i][k] = a[i - 1][k] + a[i][k - 1];
          return i + k;
        }
        void skips(int n, double a[][9]) {
          for (int i = 1; i < n; i++)
            for (int k = 1; k < 9; k++) {
              a[i][k] += a[i - 1][k];
              if (a[i][k] > 20) continue;
              a[i][k] += a[i][k - 1];
            }
        }
        void block(int n, double a[][9]) {
          for (int i = 1; i < n; i++) {
            double *t = malloc(9 * sizeof *t);
            for (int k = 0; k < 9; k++) t[k] = a[i - 1][k];
            for (int k = 0; k < 9; k++) a[i][k] += t[8 - k];
            free(t);
          }
        }
        void folded(int n, double a[][9]) {
          for (int i = 1; i < n; i++) {
            const int half = 6 / 2;
            int unused_in_the_body = i + 1;
            for (int k = 1; k < unused_in_the_body; k++) a[i][k] = a[i][k - 1] + half;
          }
        }
        double carry;
        void global(int n, double a[][9]) {
          for (int i = 1; i < n; i++) {
            carry = a[i][0];
            for (int k = 1; k < 9; k++) a[i][k] = carry += a[i][k];
          }
        }
        int main(void) {
          double (*a)[9] = (void *)reals(81);
          far(-3, 5, a), far(INT_MAX - 8, INT_MAX, a), far(INT_MIN, INT_MIN + 8, a), show(a, 81);
          a = (void *)reals(81), macro(9, a), shrinks(9, a), hidden(9, a), show(a, 81);
          a = (void *)reals(81), printf("%d\\n", counter_is_read(9, a)), skips(9, a), show(a, 81);
          a = (void *)reals(81), block(9, a), folded(9, a), global(9, a), show(a, 81);
        }""";
    Nests nests = Nests.c(text, Nests.smallTiles());
    assertThat(nests.changesIn("far")).contains(WAVEFRONT);
    assertThat(nests.changesIn("macro")).contains(WAVEFRONT);
    for (String function : List.of("hidden", "counter_is_read", "skips", "block", "folded")) {
      assertThat(nests.changesIn(function)).as(function).isEmpty();
    }
    nests.holds(List.of(Nests.SANITIZED), "-DWIDTH=9");
  }

  @Test
  void aScratchRowKeepsWhatOnlyEarlierIterationsSet() {
    String nest =
        """
        void NAME(int n, double c[][7][7], double b[][7], double *t) {
          for (int r = 0; r < n; r++)
            for (int q = 0; q < n; q++) {
              for (int k = 0; k < LENGTH; k++) {
                t[k] = 0;
                for (int s = 0; s < n; s++) t[k] += c[r][q][s] * b[s][k];
              }
              for (int k = 0; k < LENGTH; k++) c[r][q][k] = t[k];
            }
        }
        """;
    String text =
        nest.replace("NAME", "shrinking").replace("LENGTH", "n - r")
            + nest.replace("NAME", "even").replace("LENGTH", "n")
            + """
            int main(void) {
              double (*c)[7][7] = (void *)reals(343), (*b)[7] = (void *)reals(49), *t = reals(7);
              shrinking(7, c, b, t), show(c, 343), show(t, 7);
              even(7, c, b, t), show(c, 343), show(t, 7);
            }""";
    Nests nests = Nests.c(text, Nests.smallTiles());
    assertThat(nests.changesIn("shrinking")).contains("t expanded");
    assertThat(nests.changesIn("even")).contains("t expanded");
    nests.holds(List.of(Nests.SANITIZED));
  }

  @Test
  void vectorsAndTemplates() {
    String text =
        """
        #include <vector>
        template <class T> void sweep(std::vector<T> &a, int n) {
          for (int i = 1; i < n; i++)
            for (int j = 1; j < n; j++) {
              T &cell = a[i * n + j];
              cell = (a[(i - 1) * n + j] + a[i * n + j - 1]) / 2 + cell;
            }
        }
        struct Grid {
          std::vector<double> cells;
          size_t n;
          void sums(double *out) const {
            for (size_t j = 0; j < n; j++)
              for (size_t i = 0; i < n; i++) out[j] += cells[i * n + j];
          }
        };
        int main() {
          Grid grid{std::vector<double>(100, 1), 10};
          std::vector<long> whole(100, 3);
          double *out = reals(10);
          grid.sums(out), show(out, 10);
          sweep(grid.cells, 10), sweep(whole, 10), show(grid.cells.data(), 100), show(whole.data(), 100);
        }""";
    Nests nests = Nests.cpp(text, Nests.smallTiles());
    assertThat(nests.changesIn("sweep")).contains(WAVEFRONT);
    assertThat(nests.changesIn("sums")).contains("loops interchanged");
    nests.holds(List.of(Build.GCC_OPENMP));
  }

  @Test
  void aFileAsPeopleSaveItGetsTheSameNestAndASecondPassChangesNothing() {
    Options options = Nests.anySize().restructure(true).build();
    Annotated clean = Program.c(COLUMNS).annotate(options);
    Program saved = Program.c("").with(COLUMNS.replace("\n", "\r\n").getBytes(ISO_8859_1));
    Program output = saved.annotate(options).output();
    String hash = "copy \\w+";
    assertThat(new String(output.bytes(), ISO_8859_1).replaceAll(hash, ""))
        .isEqualTo(clean.output().text().replace("\n", "\r\n").replaceAll(hash, ""))
        .contains("Restructured");
    assertThat(output.annotate(options).output().bytes()).isEqualTo(output.bytes());
  }

  @Test
  void c89AndTextThatKnowsItsLineKeepTheirOrder() {
    String text =
        """
        void f(int n, double *a) {
          int i, j;
          for (i = 1; i < n; i++) for (j = 1; j < 9; j++) a[i * 9 + j] = a[i * 9 + j - 10] + 1;
        }""";
    Options options = Nests.smallTiles().restructure(true).build();
    assertThat(Program.c(text).annotate(options).output().text()).contains("Restructured");
    assertThat(Program.c(text.replace("+ 1", "+ __LINE__")).annotate(options).output().text())
        .doesNotContain("Restructured");
    Options old = options.toBuilder().compilerFlags(List.of("-std=c89")).build();
    assertThat(Program.c(text).annotate(old).output().text()).doesNotContain("Restructured");
  }
}
