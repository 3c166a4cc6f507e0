package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Data that stays on a device, copies that are left out, and what takes a device's place. */
@Execution(ExecutionMode.CONCURRENT)
class ResidencyTrapsTest {
  @Test
  void codeBetweenKernelsSeesWhatTheyWrote() {
    Trap trap =
        new Trap(
            """
        int scale = 1;
        void steps(int n, int *a, int *b, int *log) {
          int last = 0;
          for (int t = 0; t < 4; t++) {
            int sum = 0;
            for (int i = 0; i < n; i++) sum += a[i];
            log[t] = sum;
            a[0] = a[n - 1] + sum % 7; last = a[1];
            if (a[2] > 5) scale = a[2] % 3 + 1;
            for (int i = 0; i < n; i++) b[i] = a[i] * scale + last;
            for (int k = 1; k < 4; k++) b[k] += b[k - 1];
            if (sum % 2)
              for (int i = 0; i < n; i++) a[i] = b[n - 1 - i] % 11;
          }
          say(last);
        }
        void neighbours(int n, int *a, const int *first) {
          for (int i = 0; i < n; i++) a[i] += i + *first;
          a[n - 1] += *first;for (int i = 0; i < n; i++) a[i] *= 3;
        }
        void converges(int n, int *a) {
          int changed = 1;
          do {
            changed = 0;
            for (int i = 0; i < n; i++) changed += (a[i] /= 2);
          } while (changed > 3);
        }
        void interleaved(int n, int *restrict even, int *restrict odd) {
          for (int t = 0; t < 3; t++) {
            for (int i = 0; i < n; i++) even[2 * i] += t;
            odd[2 * t] += 5;
          }
        }
        int main(void) {
          int *a = ints(20), *b = ints(20), *log = ints(4);
          steps(20, a, b, log);
          show(a, 20), show(b, 20), show(log, 4), say(scale);
          steps(20, a, b, a + 3);
          neighbours(20, a, b);
          neighbours(20, a, a + 2);
          interleaved(10, a, a + 1);
          show(a, 20);
          converges(20, a);
          show(a, 20);
        }""");
    trap.holdsOnDevices();
    assertThat(trap.textOf("steps"))
        .containsOnlyOnce("target data")
        .containsSubsequence(
            "target data", "for (int t", "log[t] = sum", "omp target map", "map(tofrom: last)")
        .doesNotContain("log[0:");
    assertThat(trap.textOf("neighbours")).containsOnlyOnce("target data");
    assertThat(trap.textOf("interleaved")).containsOnlyOnce("target data");
  }

  @Test
  void theHostFetchesWhatItTouchesOrElseEndsTheRegion() {
    Trap trap =
        new Trap(
            """
        int level = 1, grid[6][6];
        void pivots(int n, int *a) {
          for (int t = 0; t < 3; t++) {
            int pivot = a[t];
            for (int i = 0; i < n; i++) a[i] += pivot;
            const int last = a[n - 1 - t];
            for (int i = 0; i < n; i++) a[i] ^= last;
          }
        }
        void sweeps(int n, int *a, int *edge) {
          for (int t = 2; t >= 0; t--) {
            for (int i = 0; i < 3 * n; i++) a[i] = (a[i] + edge[i % n]) % 7;
            for (int i = 2; i < n; i += 2) a[t * n + i] += a[t * n + i - 2];
            for (int i = 1; i < n; i++) edge[i] += edge[i - 1] + a[t * n];
          }
        }
        void reports(int n, int every, int *a) {
          for (int t = 0; t < 5; t++) {
            for (int i = 0; i < n; i++) a[i] += level;
            if (t % every == 0) show(a, n);
            if (a[0] > 100) printf("%d\\n", a[n - 1]);
            level = putchar('0' + t);
          }
        }
        void rarely(int n, int far, int *a) {
          for (int t = 0; t < 3; t++) {
            for (int i = 0; i < n; i++) a[i] += t;
            if (far < n) printf("%d\\n", a[n - 1]);
            if (t > 0) printf("%d\\n", a[t - 1]);
          }
        }
        void rows(void) {
          for (int t = 0; t < 6; t += 2) {
            for (int i = 0; i < 6; i++)
              for (int j = 0; j < 6; j++) grid[i][j] += i * j + grid[i][j] % 3;
            printf("%d\\n", grid[t][1]++);
          }
        }
        void hides(int n, int *a) {
          for (int t = 0; t < 3; t++) {
            int k = t;
            for (int i = 0; i < n; i++) a[i] += 2;
            { int t = 2 - k; printf("%d\\n", a[t]); }
          }
        }
        void branches(int n, int *a) {
          for (int t = 0; t < 4; t++) {
            for (int i = 0; i < n; i++) a[i] += 1;
            if (t % 2) {
              for (int i = 0; i < n; i++) a[i] *= 2;
            }
            int seen = a[1];
            say(seen);
          }
        }
        void bounded(int n, int *a) {
          for (int t = 0; t < a[0]; t++)
            for (int i = 0; i < n; i++) a[i] -= 1;
        }
        void pointer(int n, int *a) {
          for (int t = 0; t < 3; t++) {
            int *row = a + t * n;
            for (int i = 0; i < n; i++) row[i] += t;
          }
        }
        void tests(int n, int *a) {
          for (int t = 0; t < 3; t++) {
            if (a[t] % 2) continue;
            for (int i = 0; i < n; i++) a[i] += 1;
          }
        }
        void scoped(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] += 1;
          int later = 4;
          for (int i = 0; i < n; i++) a[i] += later;
          say(later);
        }
        void counts(int n, int *a) {
          for (int t = 0; t < 3; t++) {
            for (int i = 0; i < n; i++) a[i] += 1;
            printf("%d%n\\n", t, a);
          }
        }
        int main(void) {
          int *a = ints(30), *edge = ints(10);
          pivots(30, a), show(a, 30), sweeps(10, a, edge), show(a, 30), show(edge, 10);
          sweeps(10, a, a + 20), reports(30, 2, a), reports(30, -2, a), rarely(30, 40, a), rarely(30, 0, a);
          rows(), show(grid, 36), hides(30, a), branches(30, a), show(a, 30);
          pointer(10, a), tests(30, a), scoped(30, a), counts(30, a), show(a, 30);
          a[0] = 9, bounded(30, a), show(a, 30);
        }""");
    trap.parallelizes(Mode.OPENMP_GPU, "pointer", "tests", "scoped", "counts").holdsOnDevices();
    assertThat(trap.textOf("pivots")).containsSubsequence("target data", "from(a[t:1])", "pivot =");
    assertThat(trap.textOf("sweeps"))
        .containsSubsequence(
            "map(to: edge[0:n])",
            "update from(a[1LL * n * t:",
            "update to(a[1LL * n * t:",
            "update from(a[1LL * n * t:1])",
            "update to(edge[0:n])")
        .doesNotContain("from(edge");
    assertThat(trap.textOf("reports")).contains("from(a[0:n]) if (t % every == 0)");
    assertThat(trap.textOf("rarely")).contains("from(a[t - 1LL:1]) if (t > 0)");
    for (String function : List.of("rows", "hides", "branches")) {
      assertThat(trap.textOf(function)).containsOnlyOnce("target data").contains("update from(");
    }
    for (String function : List.of("bounded", "pointer", "tests", "scoped", "counts")) {
      assertThat(trap.textOf(function)).doesNotContain("target data");
    }
  }

  @Test
  void noUpdateNamesWhatLiesOutsideItsArray() {
    new Trap(
            """
            int line[64];
            static int peek(long at) { return line[at]; }
            void never(int n, int m, int *a) {
              for (int step = 0; step < 2; step++) {
                for (int e = 0; e < (m < 8 ? m : 8); e++) line[e] = step + e;
                for (int i = 0; i < n; i++) a[i] += peek(i - 3);
              }
            }
            int main(void) { never(0, 5, NULL), show(line, 64); }
            """)
        .holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE);
  }

  @Test
  void anAssertionThatThisBuildLeavesOutStillSeesTrueData() {
    Trap trap =
        new Trap(
            """
        #include <assert.h>
        #define CHECK(x) assert(x)
        #define LAST t[3]
        void between(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] += 100;
          CHECK(a[0] >= 100);
          for (int i = 0; i < n; i++) a[i] *= 2;
        }
        void after(int *a) {
          int t[4];
          for (int i = 0; i < 4; i++) t[i] = 77 + i;
          for (int i = 0; i < 4; i++) a[i] += t[3 - i];
          assert(LAST == 80);
        }
        int main(void) {
          int *a = ints(4);
          between(4, a), after(a), show(a, 4);
        }""");
    trap.annotated(Mode.OPENMP_GPU.options().compilerFlags(List.of("-DNDEBUG")).build())
        .assertSameResults(Build.CLANG_DEVICE);
  }

  @Test
  void onlyWhatIsSetBeforeItIsReadGoesWithoutACopyIn() {
    Trap trap =
        new Trap(
            """
        void full(int n, int m, int *t, int *out) {
          for (int j = m - 1; j >= 0; j--)
            for (int i = 0; i < n; i++) { t[i * m + j] = i; t[i * m + j] *= j; }
          for (int i = 0; i < n * m; i++) out[i] = t[i] + 1;
        }
        void padded(int n, int m, int *t) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) t[i * (m + 1) + j] = i;
        }
        void ahead(int n, int *t, int *out) {
          for (int k = 0; k < 2; k++)
            for (int i = 0; i < n; i++) { t[k * n + i] = i; out[k * n + i] = t[(1 - k) * n + i]; }
        }
        void sometimes(int n, int *t) {
          for (int i = 0; i < n; i++) if (i != 3) t[i] = 0;
        }
        void shorter(int n, int *t, int *out) {
          for (int i = 1; i < n; i++) t[i] = 0;
          for (int i = 0; i < n; i++) out[i] = t[i];
        }
        void triangle(int n, int *t) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j <= i; j++) t[i * n + j] = 1;
        }
        int main(void) {
          int *t = ints(16), *out = ints(16);
          padded(4, 3, t), show(t, 16);
          ahead(8, t, out), show(out, 16);
          sometimes(16, t), show(t, 16);
          t = ints(16), triangle(4, t), show(t, 16);
          shorter(16, t, out), show(out, 16);
          full(2, 8, t, out), full(0, 8, t, out), full(2, 0, t, out), show(t, 16), show(out, 16);
        }""");
    trap.parallelizes(Mode.OPENMP_GPU, "padded", "ahead", "sometimes", "shorter", "triangle")
        .holdsOnDevices();
    assertThat(trap.textOf("full")).contains("map(from: t[").doesNotContain("tofrom");
  }

  @Test
  void temporariesNeverTravel() {
    Trap trap =
        new Trap(
            """
        #ifdef DEBUG
        #define TRACE(a) show(a, 9)
        #else
        #define TRACE(a)
        #endif
        void heap(int n, int *a) {
          int *t = (int *)malloc(n * sizeof *t);
          if (!t) return;
          for (int i = 1; i < n; i++) t[i] = a[i - 1];
          for (int i = 1; i < n; i++) a[i] = t[n - i];
          free(t);
        }
        void stack(int *a) {
          int t[9];
          for (int i = 1; i < 9; i++) t[i] = a[i - 1];
          for (int i = 1; i < 9; i++) a[i] = t[9 - i];
        }
        void zeroed(int n, int *a) {
          int *t = (int *)calloc(n, sizeof *t), u[9] = {7};
          for (int i = 1; i < 9; i++) t[i] = u[i] = a[i];
          for (int i = 0; i < 9; i++) a[i] = t[8 - i] + u[8 - i];
          free(t);
        }
        void traced(int *a) {
          int t[9];
          for (int i = 0; i < 9; i++) t[i] = a[i];
          for (int i = 0; i < 9; i++) a[i] = t[8 - i];
          TRACE(t);
        }
        void carried(int *a) {
          int t[9];
          for (int k = 0; k < 3; k++) {
            for (int i = 0; i < 9; i++) a[i] = t[i] = k ? t[i] + a[i] : i;
            show(a, 9);
          }
        }
        void stale(int *a) {
          int t[9];
          for (int k = 1; k >= 0; k--) {
            for (int s = 0; s < k; s++)
              for (int i = 0; i < 9; i++) t[i] = a[i] + s;
            for (int i = 0; i < 9; i++) a[i] += t[8 - i];
            show(a, 9);
          }
        }
        int main(void) {
          int *a = ints(9);
          stale(a), heap(9, a), stack(a), zeroed(9, a), traced(a), show(a, 9), carried(a);
        }""");
    trap.parallelizes(Mode.OPENMP_GPU, "zeroed", "traced", "carried").holdsOnDevices("-DDEBUG");
    for (String function : List.of("heap", "stack")) {
      assertThat(trap.textOf(function))
          .containsPattern("target data map\\(tofrom: a\\S*\\)[\\s\\\\]*map\\(alloc: t");
    }
  }

  @Test
  void aTotalOfAnInnerLoopLivesInAVariableOnlyIfItIsSurelyItsOwn() {
    Trap trap =
        new Trap(
            """
        void rows(int n, int m, const int *a, int *y, int *z) {
          for (int i = 0; i < n; i++) {
            int dot = 1, k;
            for (k = 0; k < m; k++) { y[i] += a[i * m + k]; z[i] ^= a[i * m + k]; dot -= k; }
            y[i] *= dot;
          }
        }
        void gram(int n, const int *a, int *c) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * a[j * n + k];
        }
        void rarely(int n, const int *a, int *y) {
          for (int i = 0; i < n; i++)
            for (int k = 0; k < n; k++) if (i < 2) y[i] += a[k];
        }
        void empty(int n, const int *a, int *y) {
          for (int i = 0; i < n; i++)
            for (int k = 0; k < i; k++) y[i - 1] += a[k];
        }
        void named(int n, const int *a, int *y) {
          for (int i = 0; i < n; i++) {
            int at = 0;
            for (int k = 0; k < n; k++) { at = i; y[at] += a[k]; }
          }
        }
        void scoped(int n, const int *a, int *y) {
          for (int i = 0; i < n; i++)
            for (int k = 0; k < n; k++) { enum { ONE = 1 }; y[i + ONE] += a[k]; }
        }
        void reread(int n, int *a) {
          for (int i = 0; i < n; i++)
            for (int k = 0; k < n; k++) a[i * n + 1] += a[i * n + k];
        }
        int main(void) {
          int *a = ints(16), *c = ints(16), *y = ints(4), *z = ints(4), *two = ints(2);
          rows(4, 4, a, y, z), rows(4, 0, a, y, z), rows(4, 4, a, a + 4, z), rows(4, 4, a, y, y);
          gram(4, a, c), gram(2, a, a), rarely(4, a, two), empty(3, a, two), named(4, a, y);
          reread(4, a), scoped(3, a, y);
          show(a, 16), show(c, 16), show(y, 4), show(z, 4), show(two, 2);
        }""");
    trap.parallelizes(Mode.OPENMP_GPU, "rarely", "empty", "named", "scoped", "reread")
        .holdsOnDevices();
    assertThat(trap.textOf("rows"))
        .contains("reduction(+ : dot, heddle_total) reduction(^ : heddle_total2)");
    assertThat(trap.textOf("gram")).contains("heddle_total += a[");
    for (String function : List.of("rarely", "empty", "named", "reread")) {
      assertThat(trap.textOf(function)).doesNotContain("heddle_total");
    }
    assertThat(trap.annotated(Mode.OPENACC).output().text())
        .contains("gang worker num_workers(8) collapse(2)");
  }

  @Test
  void whatIsTooSmallForADeviceGoesToThreadsAndThenToOne() {
    Annotated annotated =
        Program.c(
                """
        #include <stdio.h>
        #include <stdlib.h>
        void product(int n, const int *a, int *c) {
          if (n) for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * a[k * n + j];
          else puts("none");
        }
        void twice(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] = 2 * a[i] + i % 5;
        }
        int main(int argc, char **argv) {
          int n = atoi(argv[argc - 1]), *a = calloc(n * n, sizeof *a), *c = calloc(n * n, sizeof *c);
          twice(n * n, a), product(n, a, c), product(0, a, c);
          printf("%d %d\\n", c[1], c[n * n - 1]);
        }""")
            .annotate(Options.builder().target(Target.OPENMP_GPU).build());
    assertThat(annotated.output().strip().text()).isEqualTo(annotated.input().text());
    Build traced =
        Build.CLANG_DEVICE
            .withEnvironment("LIBOMPTARGET_INFO", "16")
            .withEnvironment("OMP_DISPLAY_AFFINITY", "true");
    List<String> paths = new ArrayList<>();
    for (String size : List.of("4", "60", "250")) {
      Run run = traced.run(annotated.output(), size);
      String both = run.out() + run.err();
      assertThat(run.out()).contains(Build.REFERENCE.run(annotated.input(), size).out());
      assertThat(run.warnings()).isEmpty();
      paths.add(
          both.contains("Launching kernel")
              ? "device"
              : both.contains("thread 1") ? "threads" : "serial");
    }
    assertThat(paths).containsExactly("serial", "threads", "device");
  }
}
