package heddle.restructuring;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Build;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Matrices that are arrays of pointers. The calls also pass rows that coincide or overlap. */
class RowPointersTest {
  private static final String PACKED = "matrix product on packed panels";

  @Test
  void rowsThatAreApartMakeOneArray() {
    String text =
        """
        void product(int n, double **c, double **a, double **b) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
        }
        void pivot(int n, double **a) {
          for (int k = 0; k < n; k++) {
            double p = a[k][k];
            for (int i = 0; i < n; i++) a[i][k] += p;
          }
        }
        void edge(int n, double **a, const double *u) {
          for (int t = 0; t < 3; t++) {
            for (int j = 0; j < n; j++) a[0][j] = u[t];
            for (int i = 1; i < n; i++)
              for (int j = 0; j < n; j++) a[i][j] += a[i - 1][j];
          }
        }
        struct line { double *x, *y; };
        void members(int n, struct line *r) {
          for (int j = 1; j < n; j++)
            for (int i = 1; i < n; i++) r[i].x[j] += r[i - 1].y[j + 1] + r[i].x[j - 1];
        }
        void listed(int n, double **a, double **b) {
          for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) a[(int)b[0][i] % n][j] += i;
        }
        int main(void) {
          for (int mode = 0; mode < 4; mode++) {
            double *all = reals(300), *a[9], *b[9], *c[9];
            struct line r[9];
            for (int i = 0; i < 9; i++) a[i] = all + i * 4 % 9 * 10, b[i] = a[i] + 100, c[i] = a[i] + 200;
            if (mode == 1) c[2] = c[6], a[1] = a[5];
            if (mode == 2) c[3] = c[7] + 8, a[4] = b[2] - 8;
            for (int i = 0; i < 9; i++) r[i].x = a[i], r[i].y = mode == 3 ? a[i] : b[i];
            product(9, c, mode == 3 ? c : a, b), product(0, 0, 0, 0), show(all, 300);
            pivot(9, a), edge(9, a, mode == 3 ? a[4] : b[0]), show(all, 300);
            members(9, r), listed(9, c, b), show(all, 300);
          }
        }""";
    Nests nests = Nests.c(text, Nests.smallTiles().exactFloat(true));
    assertThat(nests.changesIn("product")).contains(PACKED);
    assertThat(List.of("pivot", "edge", "members"))
        .allSatisfy(function -> assertThat(nests.changesIn(function)).isNotEmpty());
    assertThat(nests.changesIn("listed")).isEmpty();
    nests.holds(List.of(Nests.SANITIZED, Build.CLANG_RACES), "-ffp-contract=off");
  }

  @Test
  void theRowsOfOneVectorOfVectorsNeedNoTest() {
    String text =
        """
        #include <vector>
        void sweep(std::vector<std::vector<double>> &a) {
          for (size_t j = 1; j < a[0].size(); j++)
            for (size_t i = 1; i < a.size(); i++) a[i][j] += a[i - 1][j] + a[i][j - 1];
        }
        int main() {
          double *start = reals(15);
          std::vector<std::vector<double>> a(7, std::vector<double>(start, start + 8));
          sweep(a), show(a[6].data(), 8);
        }""";
    Nests nests = Nests.cpp(text, Nests.smallTiles());
    assertThat(nests.changesIn("sweep")).isNotEmpty();
    assertThat(nests.text().substring(0, nests.text().indexOf("/* Restructured")))
        .doesNotContain("heddle_touch(&");
    nests.holds(List.of(Nests.SANITIZED));
  }
}
