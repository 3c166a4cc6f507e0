package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Places in the text where a directive or a copy doesn't simply fit. */
@Execution(ExecutionMode.CONCURRENT)
class SourceTrapsTest {
  @Test
  void aLoopMayStandWhereverAStatementMay() {
    new Trap(
            """
        #define EACH(i, n) for (int i = 0; i < (n); i++)
        #define BUMP(a, n) do { EACH(k, n) (a)[k]++; } while (0)
        void unbraced(int c, int n, int *a, const int *b) {
          if (c)
            for (int i = 0; i < n; i++) a[i] += b[i];
          else
            for (int i = 0; i < n; i++) a[i] -= b[i];
        }
        void labelled(int c, int n, int *a, const int *b) {
          switch (c) {
            case 0: for (int i = 0; i < n; i++) a[i] += b[i]; break;
            default: goto last;
          }
          a[0]++;
        last:
          for (int i = 0; i < n; i++) a[i] ^= b[i];
        }
        void oneLine(int n, int *a, const int *b) { a[0]++; for (int i = 0; i < n; i++) a[i] += b[i]; a[1]++; }
        void fromMacros(int n, int *a, const int *b) {
          EACH(i, n) a[i] += b[i];
          BUMP(a, n);
        }
        void uncopyable(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++) {
            if (b[i] % 2) goto next;
            a[i] += 3;
          next:;
          }
          for (int i = 0; i < n; i++) {
            static const int weights[2] = {2, 3};
            a[i] += weights[b[i] & 1];
          }
        }
        int main(void) {
          int *a = ints(41);
          for (int c = 0; c < 4; c++) {
            int *b = c < 2 ? ints(40) : a;
            unbraced(c % 2, 8, a + 1, b);
            labelled(c % 2, 8, a + 1, b);
            oneLine(8, a + 1, b);
            fromMacros(8, a + 1, b);
            uncopyable(40, a + 1, b);
            show(a, 41);
          }
        }
        """)
        .parallelizes(Mode.OPENMP, "unbraced", "labelled", "oneLine")
        .parallelizes(Mode.OPENACC, "unbraced", "labelled", "oneLine")
        .holdsOnEveryTarget();
  }

  @Test
  void outputOfC89IsC89() {
    new Trap(
            """
        int smooth(int n, int m, int *a, const int *b) {
          int i, j, s = 0;
          a[0] = 0;
          for (i = 0; i < n; i++)
            for (j = 0; j < m; j++) a[i * m + j] += b[j * n + i];
          for (i = 0; i < n; i++) s += b[i];
          return s;
        }
        int main(void) {
          int *a = ints(48);
          say(smooth(6, 8, a, ints(48)));
          show(a, 48);
          return 0;
        }
        """)
        .parallelizes(Mode.OPENMP, "smooth")
        .holdsOnEveryTarget("-std=c89", "-Wdeclaration-after-statement");
  }

  @Test
  void registerVariablesAndPragmasInANestBuildForADevice() {
    new Trap(
            """
        struct gain { int by; };
        int sum(int n, const int *a) {
          register int s = 0;
          for (int i = 0; i < n; i++) s += a[i];
          return s;
        }
        void raise(int n, int *a) {
          register struct gain g = {3};
          for (int i = 0; i < n; i++) a[i] += g.by;
        }
        void fill(int n, int a[][8]) {
          for (int i = 0; i < n; i++) {
        #pragma GCC diagnostic ignored "-Wshadow"
            for (int j = 0; j < 8; j++) a[i][j] += j;
          }
        }
        int main(void) {
          int *a = ints(32);
          raise(32, a);
          fill(4, (void *)a);
          say(sum(32, a));
        }
        """)
        .holds(Mode.OPENMP_GPU, Build.GCC_OPENMP)
        .holds(Mode.OPENACC, Build.GCC_OPENACC);
  }

  @Test
  void macrosNamedLikeClausesDoNotChangeADirective() {
    new Trap(
            """
        #define teams 4
        #define max 100
        #define copy(to, from) ((to) = (from))
        void bump(int n, int *a) {
          for (int i = 0; i < n; i++) copy(a[i], a[i] + 1);
        }
        int greatest(int n, const int *a) {
          int m = 0;
          for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];
          return m;
        }
        int main(void) {
          int *a = ints(20);
          bump(20, a);
          say(greatest(20, a));
        }
        """)
        .holdsOnEveryTarget();
  }

  @Test
  void aDirectiveInTheMiddleOfALineMisleadsNoOne() {
    new Trap(
            """
        int f(int n, int *a) { int t; for (t = 0; t < 3; t++) for (int i = 0; i < n; i++) a[i] += t; return t; }
        int main(void) { say(f(9, ints(9))); }
        """)
        .holds(Mode.OPENMP, Build.CLANG_OPENMP)
        .holds(Mode.OPENMP, Build.GCC_OFF);
  }

  @Test
  void theLeastLongIsSpelledAsASignedNumber() {
    new Trap(
            """
        void fill(long k, int n, int *a) {
          for (int i = 0; i < n; i++) if (k != LONG_MIN) a[i] = 1;
        }
        int main(void) {
          int *a = ints(9);
          fill(LONG_MIN, 9, NULL);
          fill(3, 9, a);
          show(a, 9);
        }
        """)
        .holds(Mode.OPENACC, Build.GCC_OPENACC);
  }

  @Test
  void directivesThatTheBuildWakesAreMentioned() {
    Annotated annotated =
        Program.c(
                """
        void old(int n, int *a) {
          #pragma omp parallel for
          for (int i = 0; i < n; i++) a[i] = i;
        }
        void fresh(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] = i;
        }
        """)
            .annotate(Mode.OPENMP);
    assertThat(annotated.loopAt(3).action()).isEqualTo(LoopResult.Action.LEFT);
    assertThat(annotated.result().notes()).anyMatch(note -> note.contains("switches on"));
  }
}
