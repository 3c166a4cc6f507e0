package heddle.restructuring;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Target;
import heddle.testing.Build;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ProductsTest {
  private static final String PACKED = "matrix product on packed panels";

  private static final String FORMS =
      """
      void flat(int n, int m, int p, int ld, double *c, const double *a, const double *b) {
        for (int i = 0; i < n; i++)
          for (int j = 0; j < m; j++) {
            double sum = 0;
            for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * m + j];
            c[i * ld + j] = sum;
          }
      }
      void hoisted(size_t n, double c[n][n], double a[n][n], double b[n][n]) {
        for (size_t i = 0; i < n; i++)
          for (size_t k = 0; k < n; k++) {
            const double factor = 2 * a[k][i];
            const double *row = b[k];
            for (size_t j = 0; j < n; j++) c[i][j] = c[i][j] - factor * row[j];
          }
      }
      void in_place(int n, int m, double a[n][n], double b[n][m]) {
        for (int i = 0; i < n; i++)
          for (int j = 0; j < m; j++)
            for (int k = i + 1; k < n; k++) b[i][j] += a[k][i] * b[k][j];
      }
      void two_terms(int n, int m, double c[n][n], double a[n][m], double b[n][m]) {
        for (int i = 0; i < n; i++)
          for (int k = 0; k < m; k++)
            for (int j = 0; j <= i; j++) c[i][j] += a[j][k] * b[i][k] - b[j][k] * a[i][k];
      }
      void batched(int l, int n, double a[l][n][n], double b[n][n], double *row) {
        for (int r = 0; r < l; r++)
          for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
              row[j] = 0;
              for (int k = 0; k < n; k++) row[j] += a[r][i][k] * b[k][j];
            }
            for (int j = 0; j < n; j++) a[r][i][j] = row[j];
          }
      }
      void single(int n, float c[n][n], unsigned char a[n][n], double b[n][n]) {
        for (int i = 0; i < n; i++)
          for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i][j] -= a[i][k] * (float)b[k][j];
      }
      int main(void) {
        enum { N = 37, M = 401, P = 261 };
        double *a = reals(N * P), *b = reals(P * M), *c = reals(N * M), *row = reals(N);
        flat(N, M, P, M, c, a, b), show(c, N * M);
        flat(5, 7, 3, 4, c, a, b), flat(3, 3, 3, 3, a, a, b), flat(0, M, P, M, NULL, NULL, NULL);
        show(c, N * M), show(a, N * P);
        hoisted(N, (void *)c, (void *)a, (void *)b), show(c, N * M);
        two_terms(N, P, (void *)c, (void *)a, (void *)b), show(c, N * M);
        // Zero times this is no zero, so a row may not be padded with terms that it lacks.
        b[20 * M + 3] = 1.0 / (a[0] - a[0]);
        for (int i = 0; i < N * N; i++) a[i] += 1;
        in_place(N, M, (void *)a, (void *)b), show(b, N * M);
        c = reals(3 * N * N), batched(3, N, (void *)c, (void *)a, row), show(c, 3 * N * N), show(row, N);
        c = calloc(N * N, sizeof *c), single(N, (void *)c, (void *)reals(N * N), (void *)a);
        show(c, N * N);
      }""";

  @Test
  void everyFormIsPackedAndRightAtEachVectorWidth() {
    Nests nests = Nests.c(FORMS, Nests.anySize());
    for (String function :
        List.of("flat", "hoisted", "in_place", "two_terms", "batched", "single")) {
      assertThat(nests.changesIn(function)).as(function).contains(PACKED, "on threads");
    }
    assertThat(nests.changesIn("flat")).contains("sum expanded");
    assertThat(nests.changesIn("batched")).contains("row expanded");
    nests.holds(
        List.of(
            Nests.SANITIZED,
            Build.GCC_OPENMP.withFlags("-march=native"),
            Build.CLANG_RACES.withFlags("-O0")));
  }

  @Test
  void exactFloatKeepsEachElementsOrder() {
    String text =
        """
        void product(int n, double c[n][n], double a[n][n], double b[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k <= i; k++) c[i][j] += 0.3 * a[i][k] * b[k][j];
        }
        void two_terms(int n, double c[n][n], double a[n][n], double b[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[j][k] + b[i][k] * a[j][k];
        }
        int main(void) {
          enum { N = 43 };
          double *a = reals(N * N), *b = reals(N * N + 1), *c = reals(N * N);
          for (int i = 0; i < N * N; i++) a[i] /= 7;
          product(N, (void *)c, (void *)a, (void *)b), two_terms(N, (void *)c, (void *)a, (void *)b);
          show(c, N * N);
        }""";
    Nests nests = Nests.c(text, Nests.smallTiles().exactFloat(true));
    assertThat(nests.changesIn("product")).contains(PACKED);
    assertThat(nests.changesIn("two_terms")).isNotEmpty().doesNotContain(PACKED);
    nests.holds(List.of(Build.GCC_OPENMP), "-ffp-contract=off");
  }

  @Test
  void whatOnlyLooksLikeAProductIsNotPacked() {
    String text =
        """
        #define PLUS_ONE b[k][j] + 1
        #define NEST(statement) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) \\
          for (int k = 0; k < n; k++) statement
        void macro(int n, double c[n][n], double a[n][n], double b[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) c[i][j] += a[i][k] * PLUS_ONE;
        }
        void reads_new_values(int n, double c[n][n], double a[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < i; k++) c[i][j] += a[i][k] * c[k][j];
        }
        void shares_cells(int n, double *c, double a[n][n], double b[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) c[i + j] += a[i][k] * b[k][j];
        }
        void in_a_macro(int n, double c[n][n], double a[n][n]) { NEST(c[i][j] += a[i][k] * a[k][j]); }
        int main(void) {
          enum { N = 9 };
          double *a = reals(N * N), *b = reals(N * N + 1), *c = reals(N * N);
          macro(N, (void *)c, (void *)a, (void *)b), shares_cells(N, c, (void *)a, (void *)b);
          in_a_macro(N, (void *)c, (void *)a), reads_new_values(N, (void *)c, (void *)a), show(c, N * N);
        }""";
    Nests nests = Nests.c(text, Nests.smallTiles()).holds(List.of(Nests.SANITIZED));
    assertThat(nests.text()).doesNotContain(PACKED);
    assertThat(nests.changesIn("reads_new_values")).contains("on threads");
  }

  @Test
  void aNestThatStaysOnTheHostUnderOpenAccGetsNoDirective() {
    String text =
        """
        static double weight = 2;
        static double scaled(double x) { return x / weight; }
        void smooth(int steps, int n, double a[n][n]) {
          for (int t = 0; t < steps; t++)
            for (int i = 1; i < n; i++)
              for (int j = 1; j < n; j++) a[i][j] = scaled(a[i - 1][j] + a[i][j - 1]);
        }
        void clear(int n, double a[n][n]) {
          for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) a[i][j] = i;
        }
        int main(void) {
          double *a = reals(400);
          smooth(5, 20, (void *)a), show(a, 400), clear(20, (void *)a), show(a, 400);
        }""";
    Nests nests = Nests.c(text, Nests.smallTiles().target(Target.OPENACC));
    assertThat(nests.changesIn("smooth")).contains("tiles of 3 x 3 x 3");
    assertThat(nests.changesIn("clear")).isEmpty();
    assertThat(nests.text()).contains("#pragma acc").doesNotContain("#pragma omp", "routine");
    nests.holds(List.of(Build.GCC_OPENACC));
  }
}
