package heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Mode;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Which loops collapse, which share a data region, and which way their data moves. */
@Execution(ExecutionMode.CONCURRENT)
class DevicePlanTest {
  @Test
  void aPerfectParallelNestIsCollapsed() {
    assertThat(
            offloaded(
                """
        void f(int n, int a[n][n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) a[i][j][k] = i;
        }"""))
        .containsOnlyOnce("#pragma")
        .contains("collapse(3)");
  }

  @Test
  void collapseStopsAtALoopThatIsSerial() {
    assertThat(
            offloaded(
                """
        void f(int n, int a[n][n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 1; k < n; k++) a[i][j][k] += a[i][j][k - 1];
        }"""))
        .containsOnlyOnce("#pragma")
        .contains("collapse(2)");
  }

  @Test
  void trianglesAndImperfectNestsAreNotCollapsed() {
    assertThat(
            offloaded(
                """
        void triangle(int n, int a[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j <= i; j++) a[i][j] = i;
        }
        void imperfect(int n, int a[n][n]) {
          for (int i = 0; i < n; i++) {
            a[i][0] = 0;
            for (int j = 1; j < n; j++) a[i][j] = i;
          }
        }"""))
        .contains("#pragma omp target teams")
        .doesNotContain("collapse");
  }

  /** Only a real GPU shows the fault: the writes of the inner loop are lost. */
  @Test
  void aKernelWithAVariableLengthArrayHasNoInnerDirective() {
    String rows =
        """
        void f(int n, int a[][COLUMNS]) {
          for (int i = 0; i < n; i++) {
            a[i][0] = 0;
            for (int j = 1; j < n; j++) a[i][j] = i;
          }
        }""";
    assertThat(offloaded(rows.replace("COLUMNS", "n"))).containsOnlyOnce("#pragma");
    assertThat(offloaded(rows.replace("COLUMNS", "500"))).contains("#pragma omp parallel for");
  }

  @Test
  void eachArrayMovesOnlyTheWayItMust() {
    assertThat(
            offloaded(
                """
        void f(int n, int *out, int *both, const int *in) {
          for (int i = 0; i < n; i++) out[i] = both[i] += in[i];
        }"""))
        .contains("map(to: in[0:n])", "map(from: out[0:n])", "map(tofrom: both[0:n])");
  }

  @Test
  void neighboursShareOneRegion() {
    assertThat(
            offloaded(
                """
        void f(int n, int *a, int *b) {
          for (int i = 0; i < n; i++) b[i] += a[i];
          for (int i = 0; i < n; i++) a[i] = b[n - 1 - i];
        }"""))
        .containsOnlyOnce("target data")
        .containsOnlyOnce("tofrom:");
  }

  @Test
  void aTimeLoopLiesInsideTheRegion() {
    assertThat(
            offloaded(
                """
        void f(int steps, int n, int *a, int *b) {
          for (int t = 0; t < steps; t++) {
            for (int i = 1; i < n; i++) b[i] = a[i - 1];
            for (int i = 1; i < n; i++) a[i] = b[i - 1];
          }
        }"""))
        .containsOnlyOnce("target data")
        .containsSubsequence("target data", "for (int t", "target teams", "target teams", "else");
  }

  @Test
  void aCallThatMayReadTheDataEndsTheRegion() {
    assertThat(
            offloaded(
                """
        void print(const int *);
        void f(int n, int *a) {
          for (int t = 0; t < 9; t++) {
            for (int i = 0; i < n; i++) a[i] += t;
            print(a);
          }
        }"""))
        .containsSubsequence("for (int t", "map(tofrom: a[", "print(a)");
  }

  @Test
  void partsOfRowsCostTheWholeRowsCopies() {
    String source =
        """
        void eliminate(double a[8000][8000]) {
          for (int j = 4000; j < 8000; j++)
            for (int k = 0; k < 4000; k++) a[4000][j] -= a[4000][k] * a[k][j];
        }""";
    assertThat(weighed(source)).doesNotContain("#pragma");
  }

  @Test
  void aGainThatNoSizeMakesPositiveGetsNoGuard() {
    String source =
        """
        void dot(int n, double a[n][n], double *total) {
          double sum = 0;
          for (int k = 0; k < n; k++) sum += a[k][n - 1];
          *total = sum;
        }""";
    assertThat(weighed(source)).doesNotContain("#pragma");
  }

  @Test
  void aSmallMaskIsQuickerOnTheHostThanItsImagesCopies() {
    String source =
        """
        void blur(int n, double mask[3][3], double in[n][n], double out[n][n]) {
          for (int i = 0; i < n - 2; i++)
            for (int j = 0; j < n - 2; j++) {
              double sum = 0;
              for (int p = 0; p < 3; p++)
                for (int q = 0; q < 3; q++) sum += mask[p][q] * in[i + p][j + q];
              out[i][j] = sum;
            }
        }""";
    assertThat(weighed(source)).doesNotContain("#pragma");
  }

  @Test
  void repeatedLaunchesMustBeatColumnsThatAreInTheCache() {
    String source =
        """
        void sweep(double a[N][N]) {
          for (int t = 0; t < 100; t++)
            for (int j = 0; j < N; j++)
              for (int i = 0; i < N; i++) a[i][j] = a[i][j] * t + 1;
        }""";
    assertThat(weighed(source.replace("N", "200"))).doesNotContain("#pragma");
    assertThat(weighed(source.replace("N", "2000"))).contains("#pragma");
  }

  @Test
  void aProductOfSmallMatricesStaysInTheCache() {
    String source =
        """
        #define N 80
        void multiply(double a[N][N], double b[N][N], double c[N][N]) {
          for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
              for (int k = 0; k < N; k++) c[i][j] += a[i][k] * b[k][j];
        }""";
    assertThat(weighed(source)).doesNotContain("#pragma");
    assertThat(weighed(source.replace("80", "200"))).contains("#pragma");
  }

  @Test
  void threadsInPlaceOfADeviceMustRepayTheirLibrarysStart() {
    String source = "void f(int *a) { for (int i = 0; i < 400000; i++) a[i] += i * i + 1; }";
    assertThat(weighed(source, Target.OPENMP)).contains("#pragma");
    assertThat(weighed(source, Target.OPENMP_GPU)).doesNotContain("#pragma");
  }

  private static String weighed(String source) {
    return weighed(source, Target.OPENACC);
  }

  private static String weighed(String source, Target target) {
    return Program.c(source).annotate(Options.builder().target(target).build()).output().text();
  }

  private static String offloaded(String source) {
    return Program.c(source).annotate(Mode.OPENMP_GPU).output().text();
  }
}
