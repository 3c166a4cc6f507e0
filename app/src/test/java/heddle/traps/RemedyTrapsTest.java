package heddle.traps;

import heddle.testing.Build;
import heddle.testing.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Loops that are parallel only with a flag, an accumulator, a scratch array or a scan. */
@Execution(ExecutionMode.CONCURRENT)
class RemedyTrapsTest {
  @Test
  void aScanStopsWhereTheLoopWouldSwitchItselfOff() {
    new Trap(
            """
        void put(int n, int *a, const int *on, const long *at) {
          for (int i = 0; i < n; i++) if (*on > 2) a[at[i]] = 0;
        }
        int main(void) {
          int *a = ints(2);
          long first[1] = {0};
          put(9, a, a, first);
          show(a, 2);
        }
        """)
        .holds(Mode.OPENMP, Build.SANITIZED_OFF.withFlags("-fopenmp"));
  }

  @Test
  void aReductionStartsFromWhatTheKernelBeforeLeft() {
    new Trap(
            """
            int flags(int n, const int *a) {
              int f = 0;
              for (int i = 0; i < n; i++) if (a[i] > 3) f = 5;
              for (int i = 0; i < n; i++) if (a[i] > 4) f = 1;
              return f;
            }
            int sumThenAll(int n, const int *a) {
              int f = 1;
              for (int i = 0; i < n; i++) f += a[i];
              for (int i = 0; i < n; i++) if (a[i] > 40) f = f && i < 3;
              return f;
            }
            int main(void) {
              say(flags(20, ints(20)));
              say(sumThenAll(20, ints(20)));
            }
            """)
        .holdsOnDevices();
  }

  @Test
  void aMemberOfAPackedStructAddsNoWarning() {
    new Trap(
            """
            struct __attribute__((packed)) record { char tag; int total; };
            void add(int n, struct record *r) {
              for (int i = 0; i < n; i++) r->total += i;
            }
            int main(void) {
              struct record r = {0, 5};
              add(9, &r);
              say(r.total);
            }
            """)
        .holds(Mode.OPENMP, Build.CLANG_OPENMP);
  }

  @Test
  void scansAndCopiesTouchOnlyWhatTheLoopWould() {
    new Trap(
            """
            void stopped(int n, const char *stop, const long *m, int *restrict a) {
              for (int i = 0; i < n; i++) {
                if (stop[i]) break;
                for (long j = 0; j < *m; j++) a[i * 8 + j] = 1;
              }
            }
            void counted(int n, int *restrict count, const int *a) {
              for (int i = 0; i < n; i++) if (a[i] > 100) *count += 1;
            }
            void scratch(int n, int m, int *t, int *a) {
              for (int i = 0; i < n; i++) {
                for (int j = 0; j < m; j++) t[j + 2] = a[i] + j;
                for (int j = 0; j < m; j++) a[i] += t[m + 1 - j];
              }
            }
            void gather(int n, int *y, const int *start, const int *column, const int *x) {
              for (int i = 0; i < n; i++) {
                int s = 0;
                for (int k = start[i]; k < start[i + 1]; k++) s += x[column[k]];
                y[i] = s;
              }
            }
            int main(void) {
              int *a = ints(40), *t = ints(10), start[] = {2, 2, 9, 13}, empty[] = {0, 0, 0};
              stopped(4, "\\1", NULL, NULL);
              counted(40, NULL, a);
              scratch(40, 8, t, a);
              scratch(40, 0, NULL, a);
              scratch(9, 3, a, a);
              gather(3, a, start, ints(13), a);
              gather(3, a + 20, start, ints(13), ints(13));
              gather(2, a + 30, empty, NULL, NULL);
              show(t, 10);
              show(a, 40);
            }
            """)
        .holds(Mode.OPENMP, Build.SANITIZED_OFF.withFlags("-fopenmp"))
        .holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE);
  }
}
