package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where a directive or a clause means something else than the loop that it is put on. */
@Execution(ExecutionMode.CONCURRENT)
class ClauseTrapsTest {
  private static final Pattern DIRECTIVE = Pattern.compile("#pragma(?:.*\\\\\n)*.*");

  @Test
  void lastValuesSurviveZeroTripsAndSkippedWrites() {
    new Trap(
            """
        int last(int n, int *a) {
          int t = -1;
          for (int i = 0; i < n; i++) { t = a[i]; a[i] = t + 1; }
          return t;
        }
        int counter(int n, int *a) {
          int i = -1;
          for (i = 2; i < n; i += 3) a[i] = i;
          return i;
        }
        int found(int n, const int *a) {
          int at = -1;
          for (int i = 0; i < n; i++) if (a[i] == 4) at = i;
          return at;
        }
        long walked(int n, int *a) {
          int *p = a;
          for (int i = 0; i < n; i++) *p++ = i;
          return p - a;
        }
        int main(void) {
          for (int n = -50; n <= 100; n += 50) {
            int *a = ints(100);
            say(last(n, a));
            say(found(n, a));
            say(counter(n, a));
            say(walked(n, a));
            show(a, 100);
          }
        }
        """)
        .parallelizes(Mode.OPENMP, "last", "counter", "walked")
        .holdsOnEveryTarget();
  }

  @Test
  void collapseEvaluatesNoBoundOfALoopThatIsNotReached() {
    new Trap(
            """
        void divided(int n, int k, int a[][8]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < 8 / k; j++) a[i][j] = i + j;
        }
        void loaded(int n, const long *m, int a[][8]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < (int)*m; j++) a[i][j] += j;
        }
        long both(int n, int m) {
          long s = 0;
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) s += i + j;
          return s;
        }
        int main(void) {
          volatile int zero = 0;
          long m = 8;
          void *a = ints(32);
          divided(zero, zero, NULL);
          loaded(zero, NULL, NULL);
          divided(4, 2, a);
          loaded(4, &m, a);
          show(a, 32);
          say(both(-3, -4));
          say(both(3, 4));
        }
        """)
        .parallelizes(Mode.OPENMP_GPU, "divided", "both")
        .holdsOnDevices();
  }

  /** The collapsed directive and the body become returns that tell which version was chosen. */
  @ParameterizedTest
  @EnumSource(names = {"OPENMP_GPU", "OPENACC"})
  void aProductBeyondTheCountersTypeIsNotCollapsed(Mode mode) {
    Program nest =
        Program.c(
            """
        long collapses(int n, int m) {
          long s = 0;
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) s += i ^ j;
          return s;
        }
        int printf(const char *, ...);
        int main(void) { printf("%ld %ld", collapses(1000, 1000), collapses(65536, 65537)); }
        """);
    String probe =
        DIRECTIVE
            .matcher(nest.annotate(mode).output().text())
            .replaceAll(line -> line.group().contains("collapse(2)") ? "return 1;" : "")
            .replace("s += i ^ j;", "return 0;");
    assertThat(Build.GCC_OFF.run(Program.c(probe)).out()).isEqualTo("1 0");
  }

  @Test
  void countingIterationsDoesNotOverflowANarrowCounterOrALongStep() {
    new Trap(
            """
        long bytes(void) { long s = 0; for (signed char c = -100; c < 100; c++) s += c; return s; }
        long shorts(short n) { long s = 0; for (short c = -20000; c < n; c++) s += c; return s; }
        long leaps(unsigned n) {
          long s = 0;
          for (unsigned i = 0; i < n; i += 2000000000) s += i + 1L;
          return s;
        }
        long stepped(int n, int step) {
          long s = 0;
          for (int i = 0; i < n; i += step) s += i + 1L;
          return s;
        }
        long mixed(unsigned long n, int step) {
          long s = 0;
          for (unsigned i = 0; i < n; i += step) s += i + 1L;
          return s;
        }
        long never(unsigned from, unsigned n) {
          long s = 0;
          for (unsigned i = from; i < n; i++) s += 1;
          return s;
        }
        long down(int n) { long s = 0; for (int i = n; i > 0; i--) s += i; return s; }
        long across(int n) {
          long s = 0;
          for (int i = -2000000000; i < n; i += 1000000) s += i;
          return s;
        }
        int main(void) {
          say(bytes());
          say(shorts(20000));
          say(leaps(4000000000u));
          say(stepped(20, INT_MAX));
          say(stepped(3, 1073741825));
          say(mixed(10, 4));
          say(down(INT_MIN));
          say(never(-1, 255));
          say(across(2000000000));
        }
        """)
        .holdsOnEveryTarget()
        .holds(Mode.OPENMP_GPU, Build.GCC_OPENMP);
  }

  @Test
  void countingAnEmptyLoopDoesNotOverflow() {
    new Trap(
            """
        void up(int n, int *a) { for (int i = 1; i < n; i++) a[i] = 0; }
        void down(int n, int *a) { for (int i = n; i > 5; i--) a[i] = 0; }
        void between(long from, long to, int *a) { for (long i = from; i < to; i++) a[i] = 0; }
        int main(void) {
          volatile int least = INT_MIN;
          up(least, NULL);
          down(least, NULL);
          between(5, least * 4294967296L, NULL);
          say(0);
        }
        """)
        .holds(Mode.OPENMP, Build.GCC_OPENMP)
        .holds(Mode.OPENACC, Build.GCC_OPENACC);
  }

  @Test
  void logicalReductionsKeepAStartThatNoIterationUpdates() {
    new Trap(
            """
        int all(int n, int k, int ok) {
          for (int i = 0; i < n; i++) ok = ok && i < k;
          return ok;
        }
        int any(int n, int k, int seen) {
          for (int i = 0; i < n; i++) if (i > k) seen = seen || i == 3;
          return seen;
        }
        int main(void) {
          say(all(0, 0, 5));
          say(all(9, 4, 1));
          say(any(10, 100, 7));
          say(any(10, 1, 0));
        }
        """)
        .holdsOnEveryTarget();
  }

  @Test
  void floatingPointFlagsThatTheFunctionReadsAreRaised() {
    new Trap(
            """
        #include <fenv.h>
        int invert(int n, double *restrict a, const double *restrict b) {
          feclearexcept(FE_ALL_EXCEPT);
          for (int i = 0; i < n; i++) a[i] = 1 / b[i];
          return fetestexcept(FE_DIVBYZERO) != 0;
        }
        int main(void) {
          static double a[8], b[8] = {1, 1, 1, 1, 1, 1, 1, 0};
          say(invert(8, a, b));
          say(a[7] > 1);
        }
        """)
        .holds(Mode.OPENMP, Build.gcc("-O0", "-fopenmp"));
  }

  @Test
  void threadsShareNothingThatAnIterationWrites() {
    new Trap(
            """
        int scale;
        _Thread_local int bias;
        static int scaled(int x) { return x * scale; }
        void outside(int n, int *a) {
          int i, j, t;
          for (i = 0; i < n; i++)
            for (j = 0; j < 8; j++) { t = i + j; a[i * 8 + j] += t; }
        }
        void throughGlobal(int n, int *restrict a) {
          for (int i = 0; i < n; i++) { scale = i; a[i] = scaled(a[i]); }
        }
        void throughThreadLocal(int n, int *restrict a) {
          for (int i = 0; i < n; i++) a[i] += bias;
        }
        void histogram(int n, int bins, int *restrict count, const int *restrict a) {
          for (int i = 0; i < n; i++) count[a[i] % bins]++;
        }
        int main(void) {
          int *a = ints(800), *count = calloc(4000000, sizeof *count);
          bias = 5;
          outside(100, a);
          throughGlobal(800, a);
          throughThreadLocal(800, a);
          histogram(800, 4000000, count, a);
          histogram(800, 3, count, a);
          histogram(0, 0, NULL, NULL);
          show(a, 800);
          show(count, 100000);
        }
        """)
        .parallelizes(Mode.OPENMP, "outside")
        .holds(Mode.OPENMP, Build.CLANG_RACES)
        .holdsOnDevices();
  }

  @Test
  void headersThatNoDirectiveTakesStillBuild() {
    new Trap(
            """
        void f(int n, int *a, int *b) {
          int k = 0;
          for (int i = 0; i + 1 < n; i++) a[i] += 1;
          for (int i = 0, j = n - 1; i < j; i++, j--) a[i] += j;
          for (; k < n; k++) a[k] *= 2;
          for (int i = 0; (i < n); i++) a[i] += 3;
          for (int i = 0; i != n; i++) a[i] ^= 5;
          for (int i = 0; i < n && i < 9; i++) a[i] += 7;
          for (int *p = b; p < b + n; p++) *p += 1;
        }
        int main(void) {
          int *a = ints(40);
          f(40, a, a);
          show(a, 40);
        }
        """)
        .holdsOnEveryTarget();
  }
}
