package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Results that one iteration decides: arg-max, conditional last values, extremes in memory. */
@Execution(ExecutionMode.CONCURRENT)
class PickTrapsTest {
  @Test
  void aFeatureMacroAfterCodeStillReachesTheCLibrary() {
    Annotated output =
        Program.c(
                """
                typedef int number;
                #define _GNU_SOURCE
                #include <stdio.h>
                #include <string.h>
                int where(const number *a, int n) {
                  int at = -1;
                  for (int i = 0; i < n; i++) if (a[i]) at = i;
                  return at;
                }
                int main(void) {
                  char *(*onlyInGnu)(const char *, int) = strchrnul;
                  number a[] = {0, 1, 1, 0};
                  printf("%d %s\\n", where(a, 4), onlyInGnu("ab", 'b'));
                }
                """)
            .annotate(Mode.OPENMP);
    assertThat(output.output().text()).contains("heddle_thread()");
    output.assertSameResults(Build.CLANG_OPENMP);
  }

  @Test
  void tiesGoWhereTheSerialLoopSendsThem() {
    new Trap(
            """
            #include <math.h>
            int first(const int *a, int n, int best) {
              int at = -1;
              for (int i = 0; i < n; i++) if (a[i] > best) { at = i; best = a[i]; }
              return at * 100 + best;
            }
            int last(const int *a, int n, int best) {
              int at = -1;
              for (int i = 0; i < n; i++) if (i % 5 && best >= a[i]) { best = a[i]; at = i; }
              return at * 100 + best;
            }
            int triangle(const int *a, int n) {
              int best = -1, row = -1, column = -1;
              for (int i = 0; i < n; i++)
                for (int j = 0; j < i; j++) {
                  int d = a[i] - a[j];
                  if (d > best) { best = d; row = i; column = j; }
                }
              return row * 100 + column;
            }
            int found(const int *a, int n, int level) {
              int where = -1, what = -2;
              for (int i = 0; i < n; i++) {
                if (a[i] != level) continue;
                where = what = i;
                if (i % 2) what = where + a[i];
              }
              return where * 100 + what;
            }
            int peak(const double *x, int n) {
              double m = -INFINITY;
              for (int i = 0; i < n; i++) m = fmax(m, x[i]);
              return m == -INFINITY ? -1 : (int)m;
            }
            int lowest(const double *x, int n, double m) {
              int at = -1;
              for (int i = 0; i < n; i++) if (x[i] < m) { m = x[i]; at = i; }
              return at;
            }
            int records(const int *a, int n) {
              int best = 0, count = 0;
              for (int i = 0; i < n; i++) if (a[i] > best) { best = a[i]; count++; }
              return count;
            }
            int outcome(const int *a, int n) {
              int best = 0, count = 0;
              for (int i = 0; i < n; i++) count += a[i] > best && (best = a[i], 1);
              return count;
            }
            int scaled(const int *a, int n, int k) {
              int best = 0, at = 0;
              for (int i = 0; i < n; i++) if (a[i] > best) { best = a[i]; at = i * k; }
              return at;
            }
            int beside(const int *a, const int *label, int n) {
              int best = 0, name = 0;
              for (int i = 0; i < n; i++) if (a[i] > best) { best = a[i]; name = label[i]; }
              return name;
            }
            int main(void) {
              int *a = ints(60);
              double x[9] = {-INFINITY, -INFINITY, NAN, 4, 2, 9, 2, NAN, 9};
              for (int n = 60; n >= -1; n -= n > 2 ? 29 : 1)
                for (int start = 0; start < 14; start += 3) {
                  say(first(a, n, start));
                  say(last(a, n, start));
                  say(found(a, n, start));
                  say(triangle(a, n));
                }
              for (int n = 0; n <= 9; n++) {
                say(peak(x, n));
                say(lowest(x + 2, n - 2, INFINITY));
                say(lowest(x, n, NAN));
              }
              say(records(a, 60));
              say(outcome(a, 60));
              say(beside(a, ints(12), 60));
            }
            """)
        .parallelizes(Mode.OPENMP, "first", "last", "triangle", "found", "peak", "lowest")
        .leaves(Mode.OPENMP, "records", "outcome", "scaled", "beside")
        .holdsOnEveryTarget()
        .holds(Mode.OPENMP, Build.CLANG_RACES);
  }

  @Test
  void truthsQuotientsAndNarrowExtremesAreReductions() {
    String[] all = {"any", "all", "either", "after", "quotient", "brightest", "darkest"};
    new Trap(
            """
            #include <stdbool.h>
            bool any(const int *a, int n, bool f) { for (int i = 0; i < n; i++) f |= a[i] > 11; return f; }
            bool all(const int *a, int n, bool f) { for (int i = 0; i < n; i++) f &= a[i] | 4; return f; }
            bool either(int *a, int n, bool f) {
              for (int i = 0; i < n; i++) { int x = a[i]; f = f || x == 7; }
              return f;
            }
            int after(const int *a, int n, int f) {
              for (int i = 0; i < n; i++) f = a[i] != 12 && f;
              return f;
            }
            int parity(const int *a, int n, bool f) { for (int i = 0; i < n; i++) f ^= a[i]; return f; }
            int until(const int *a, int n) {
              int f = 0;
              for (int i = 0; i < n; i++) f = f || a[i] == 10;
              return f;
            }
            long quotient(const int *a, int n) {
              double p = 1e12;
              for (int i = 0; i < n; i++) p /= 1 + a[i] % 2;
              return p;
            }
            int brightest(const unsigned char *a, int n) {
              unsigned char m = 0;
              for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];
              return m;
            }
            int darkest(const signed char *a, int n) {
              signed char m = 5;
              for (int i = 0; i < n; i++) if (m > a[i]) m = a[i];
              return m;
            }
            int mixed(const unsigned char *a, int n) {
              signed char m = 0;
              for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];
              return m;
            }
            int main(void) {
              int *a = ints(20);
              unsigned char bytes[6] = {3, 200, 7, 130, 9, 1};
              for (int n = 0; n <= 20; n += n < 2 ? 1 : 9)
                for (int start = 0; start < 3; start++) {
                  say(any(a, n, start) + 2 * all(a, n, start) + 4 * either(a, n, start));
                  say(after(a, n, start) + 4 * parity(a, n, start));
                  say(quotient(a, n));
                }
              say(until(ints(1), 50));
              say(brightest(bytes, 6));
              say(darkest((signed char *)bytes, 6));
              say(mixed(bytes, 6));
            }
            """)
        .parallelizes(Mode.OPENMP, all)
        .leaves(Mode.OPENMP, "parity", "until", "mixed")
        .holdsOnEveryTarget();
  }

  @Test
  void theNotesOfAPickAreValidInCpp() {
    Trap.cpp(
            """
            int place(const int *a, int n) {
              int best = -1, at = -1;
              for (int i = 0; i < n; i++) if (a[i] > best) { best = a[i]; at = i; }
              return at;
            }
            int main() { say(place(ints(40), 40)); }
            """)
        .parallelizes(Mode.OPENMP, "place")
        .holdsOnThreads();
  }

  @Test
  void extremesAndSpelledOutSumsGoIntoGlobalsFieldsAndCells() {
    String[] all = {"global", "field", "cell", "pointed", "spelled"};
    new Trap(
            """
            struct range { int low, high; };
            int highest;
            void global(const int *a, int n) {
              for (int i = 0; i < n; i++) if (a[i] > highest) highest = a[i];
            }
            void field(struct range *r, const int *a, int n) {
              for (int i = 0; i < n; i++) {
                r->low = a[i] < r->low ? a[i] : r->low;
                if (r->high < a[i]) r->high = a[i];
              }
            }
            void cell(int *m, int k, const int *a, int n) {
              for (int i = 0; i < n; i++) if (a[i] < m[k]) m[k] = a[i];
            }
            void pointed(int *m, const int *a, int n) {
              for (int i = 0; i < n; i++) if (a[i] > *m) *m = a[i];
            }
            void spelled(int *sum, const int *a, int n) {
              for (int i = 0; i < n; i++) *sum = *sum + a[i] * i;
            }
            void seen(int *m, int *a, int n) {
              for (int i = 0; i < n; i++) { if (a[i] > *m) *m = a[i]; a[i] = *m; }
            }
            int main(void) {
              static const int fixed = 99;
              int *a = ints(30), m[2] = {50, 50};
              struct range r = {5, 5};
              global(a, 30);
              field(&r, a, 30);
              field(NULL, a, 0);
              cell(m, 1, a, 30);
              pointed((int *)&fixed, a, 30);
              pointed(m + 1, a, 5);
              pointed(a + 20, a, 30);
              spelled(m, a, 30);
              spelled(a + 7, a, 30);
              seen(m + 1, a, 30);
              say(highest);
              show(&r, 2);
              show(m, 2);
              show(a, 30);
            }
            """)
        .parallelizes(Mode.OPENMP, all)
        .parallelizes(Mode.OPENMP_GPU, all)
        .leaves(Mode.OPENMP, "seen")
        .holdsOnEveryTarget();
  }
}
