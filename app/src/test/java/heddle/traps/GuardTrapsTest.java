package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A guard runs even when its loop doesn't, and a false one must give the serial program. */
@Execution(ExecutionMode.CONCURRENT)
class GuardTrapsTest {
  private static final Build SANITIZED_THREADS = Build.SANITIZED_OFF.withFlags("-fopenmp");

  @Test
  void twoLoadsWithAWriteBetweenThemMayDiffer() {
    new Trap(
            """
            static int order;
            static int peek(const int *p) { return *p; }
            void same(int n, int *a, const int *b) {
              for (int i = 0; i < n; i++) {
                int old = b[i];
                a[i] += 1;
                if (b[i] != old) order = order * 2 % 1009 + i;
              }
            }
            void cancels(int n, int *a, const int *b, int *restrict c) {
              for (int i = 0; i < n; i++) {
                int old = peek(b + i);
                a[i] += 1;
                c[i + peek(b + i) - old] = c[i] + 1;
              }
            }
            void repeats(int n, int *a, const int *b) {
              for (int i = 0; i < n; i++) {
                int old = b[i];
                for (int k = 0; k < 2; k++) {
                  if (b[i] != old) order = order * 2 % 1009 + i;
                  a[i] += 1;
                }
              }
            }
            void derived(int n, int *a) {
              const int *b = a;
              for (int i = 0; i < n; i++) {
                int old = b[i];
                a[i] += 1;
                if (b[i] != old) order = order * 2 % 1009 + i;
              }
            }
            void rows(int n, int **a, int **b) {
              for (int i = 0; i < n; i++) {
                int old = b[i][0];
                a[i][0] += 1;
                if (b[i][0] != old) order = order * 2 % 1009 + i;
              }
            }
            int main(void) {
              int *a = ints(999), *c = ints(1000), *row[999];
              for (int i = 0; i < 999; i++) row[i] = a + i;
              same(999, a, a), say(order), same(999, a, c), say(order);
              cancels(999, a, a, c), show(c, 1000);
              repeats(999, a, a), say(order), derived(999, a), say(order);
              rows(999, row, row), say(order), show(a, 999);
            }
            """)
        .parallelizes(Mode.OPENMP, "same")
        .holds(Mode.OPENMP, Build.GCC_OPENMP);
  }

  @Test
  void aScanHoldsNoNumberBeyondItsType() {
    new Trap(
            """
            void wrapped(unsigned long n, unsigned long m, int k, int *restrict a) {
              for (unsigned long i = -1; i < n; i += k) {
                int *p = a;
                for (int j = 0; j < m; j++, p++) a[(i + 2) * k + j] = *p;
              }
            }
            int main(void) { wrapped(5, 5, 1, NULL); say(0); }
            """)
        .holds(Mode.OPENMP_GPU, Build.GCC_OPENMP);
  }

  @Test
  void theLimitOfATypeNeverEntersASum() {
    new Trap(
            """
            void band(unsigned long n, unsigned long m, int *restrict a, int *restrict b) {
              unsigned long i = 0;
              while (i < n) {
                for (unsigned long j = 0; j < (m < i + 3 ? m : i + 3); j++)
                  a[i * m + j] = b[i * (m + 1) + j];
                i++;
              }
            }
            int main(void) {
              int *a = ints(12);
              band(0, 6, NULL, NULL);
              band(2, 6, a, ints(14));
              show(a, 12);
            }
            """)
        .parallelizes(Mode.OPENMP, "band")
        .holds(Mode.OPENMP, Build.SANITIZED_OFF.withFlags("-fopenmp"));
  }

  @Test
  void aBoundInMemoryKeepsAnIntegerSubscriptInsideAnEstimate() {
    new Trap(
            """
            void columns(long n, const int *length, long *to, const long *from) {
              for (long i = 0; i < n; i++)
                for (long j = 0; j < length[i + 1]; j++) to[j] += from[j * n + i];
            }
            int main(void) {
              int length[3] = {0, 2, 3};
              long to[3] = {0}, from[6] = {1, 2, 3, 4, 5, 6};
              columns(2, length, to, from);
              show(to, 6);
            }
            """)
        .parallelizes(Mode.OPENMP, "columns")
        .holds(Mode.OPENMP, Build.GCC_OPENMP);
  }

  @Test
  void extremeSizesAndNullPointersAreSafeToTest() {
    new Trap(
            """
        struct vec { int len; int *data; };
        void rows(int n, int m, int ld, int *out, const int *in) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) out[i * ld + j] = in[i * ld + j] + 1;
        }
        void wide(size_t n, size_t m, int *out, const int *in) {
          for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < m; j++) out[i * m + j] = in[j * n + i];
        }
        void far(long from, long to, long shift, int *out, const int *in) {
          for (long i = from; i < to; i++) out[i] = in[i + shift];
        }
        void share(int n, int total, int parts, int *out) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < total / parts; j++) out[i * 8 + j] = i;
        }
        void spread(int n, int k, int *out, const int *in) {
          for (int i = 0; i < n; i++) out[i << k] = in[i];
        }
        void loaded(int n, const struct vec *v, int *out) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < v->len; j++) out[i * 8 + j] = v->data[j];
        }
        int main(void) {
          int *a = ints(64), *b = ints(64);
          struct vec v = {8, b}, empty = {INT_MIN, NULL};
          rows(0, INT_MAX, INT_MAX, NULL, NULL);
          rows(INT_MIN, INT_MIN, INT_MIN, NULL, NULL);
          rows(3, INT_MIN, INT_MAX, NULL, NULL);
          rows(1, 8, INT_MAX, a, b);
          rows(1, 8, INT_MIN, a, b);
          rows(8, 8, 8, a, b);
          wide(0, -1, NULL, NULL);
          wide(3, 0, NULL, NULL);
          wide(4, 8, b, a);
          far(LONG_MAX, LONG_MAX, LONG_MAX, NULL, NULL);
          far(LONG_MIN, LONG_MIN, LONG_MIN, NULL, NULL);
          far(2, 9, 5, a, b);
          share(0, 8, 0, NULL);
          share(0, INT_MIN, -1, NULL);
          share(3, 8, -1, NULL);
          share(2, 8, 2, a);
          spread(0, 99, NULL, NULL);
          spread(0, -1, NULL, NULL);
          spread(4, 2, b, a);
          loaded(0, NULL, NULL);
          loaded(3, &empty, NULL);
          loaded(2, &v, a + 40);
          show(a, 64);
          show(b, 64);
        }
        """)
        .parallelizes(Mode.OPENMP, "rows", "wide", "far", "share", "spread", "loaded")
        .holds(Mode.OPENMP, SANITIZED_THREADS)
        .holds(Mode.OPENMP_GPU, Build.SANITIZED_OFF)
        .holds(Mode.OPENACC, Build.SANITIZED_OFF);
  }

  @Test
  void wrappingValuesAreTestedBeforeAnyLoad() {
    new Trap(
            """
        void upTo(unsigned last, const int *m, int *a) {
          for (unsigned i = 0; i < last + 1; i++)
            for (int j = 0; j < *m; j++) a[i * 16L + j] = 1;
        }
        void ring(int n, unsigned char k, const int *len, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < len[(unsigned char)(k + 1)]; j++) a[i * 16 + j] = 1;
        }
        int main(void) {
          int *a = ints(64);
          upTo(UINT_MAX, NULL, NULL);
          ring(4, 255, ints(256), a);
          show(a, 64);
        }
        """)
        .holds(Mode.OPENMP, SANITIZED_THREADS)
        .holds(Mode.OPENACC, Build.SANITIZED_OFF);
  }

  @Test
  void aBoundBelowAddressZeroDoesNotPassForApart() {
    new Trap(
            """
        struct page { int v[4096]; } pages[2];
        short zeros[4000];
        void next(int n, const short *which, const struct page *from, int *to) {
          for (int i = 0; i < n; i++) to[i] = from[which[i]].v[i] + 1;
        }
        int main(void) {
          next(4000, zeros, pages, pages[0].v + 1);
          show(pages, 4096);
        }
        """)
        .holds(Mode.OPENMP, Build.GCC_OPENMP, "-no-pie");
  }

  @Test
  void aFalseGuardGivesTheSerialProgram() {
    Build teams = Build.CLANG_OPENMP.withEnvironment("OMP_NUM_TEAMS", "2");
    new Trap(
            """
        void shift(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++) a[i] = b[i] + 1;
        }
        void uneven(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++) a[i] = (a[i] + b[j]) % 101;
        }
        void total(int n, int *sum, const int *b) {
          for (int i = 0; i < n; i++) *sum += b[i];
        }
        void bounded(const int *n, int *a) {
          for (int i = 0; i < *n; i++) a[i] = 3;
        }
        int after(int n, int *a, const int *b) {
          int i, t = -1;
          for (i = 0; i < n; i++) { t = b[i]; a[i] = t + 1; }
          return 1000 * t + i;
        }
        int main(void) {
          int *a = ints(4001);
          shift(4000, a + 1, a);
          show(a, 4001);
          uneven(200, a + 1, a);
          total(100, a + 50, a);
          show(a, 4001);
          a[5] = 100;
          bounded(a + 5, a);
          show(a, 4001);
          say(after(4000, a + 1, a));
          say(after(0, a + 1, a));
        }
        """)
        .parallelizes(Mode.OPENMP, "shift", "uneven", "bounded", "after")
        .parallelizes(Mode.OPENMP_GPU, "shift")
        .holdsOnThreads()
        .holds(Mode.OPENMP_GPU, teams);
  }

  @Test
  void aDataRegionFallsBackAsAWhole() {
    new Trap(
            """
        void relax(int steps, int n, int *a, int *b, const int *c) {
          for (int t = 0; t < steps; t++) {
            for (int i = 0; i < n; i++) b[i] = a[i] % 7 + t;
            for (int i = 0; i < n; i++) a[i] = b[i] + c[i];
          }
        }
        int main(void) {
          int *a = ints(65), *b = ints(64), *c = ints(64);
          relax(3, 64, a, b, c);
          relax(3, 64, a + 1, b, a);
          relax(3, 64, a, b, b);
          relax(0, 64, NULL, NULL, NULL);
          show(a, 65);
          show(b, 64);
        }
        """)
        .parallelizes(Mode.OPENMP_GPU, "relax")
        .holdsOnDevices();
  }

  @Test
  void manyOffsetsKeepTheGuardShort() {
    StringBuilder parameters = new StringBuilder();
    StringBuilder terms = new StringBuilder();
    for (int k = 0; k < 12; k++) {
      parameters.append(", int k").append(k);
      terms.append(" + b[i + k").append(k).append("]");
    }
    Program stencil =
        Program.c(
            "void f(int n, int *a, const int *b%s) {\n  for (int i = 0; i < n; i++) a[i] = 0%s;\n}\n"
                .formatted(parameters, terms));
    assertThat(stencil.annotate(Mode.OPENMP).output().bytes().length).isLessThan(10_000);
  }
}
