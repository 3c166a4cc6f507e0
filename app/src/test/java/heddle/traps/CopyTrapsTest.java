package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import org.junit.jupiter.api.Test;

/** Where a private copy, a stand-in variable or a test that is moved would change the meaning. */
class CopyTrapsTest {
  private static void assertSameOnThreads(Program program) {
    Annotated annotated = program.annotate(Mode.OPENMP);
    annotated.assertSameResults(Build.GCC_OPENMP);
    annotated.assertSameResults(Build.CLANG_RACES);
    assertThat(Build.GCC_OPENMP.warnings(annotated.output()))
        .isSubsetOf(Build.GCC_OPENMP.warnings(program));
  }

  @Test
  void scratchSpaceStaysWhereItsAddressOrItsOtherElementsMatter() {
    assertSameOnThreads(
        Program.c(
            """
            #include <stdio.h>
            double buf[2000], tmp[2], big[10000], out[1000], *kept[1000];
            void compared(double *w, double *end, int n) {
              for (int i = 0; i < n; i++) {
                double s = 0;
                for (double *p = w; p < end; p++) *p = i;
                for (double *p = w; p < end; p++) s += *p;
                out[i] = s;
              }
            }
            void stored(int n) { for (int i = 0; i < n; i++) { tmp[0] = i; out[i] = tmp[0]; kept[i] = tmp; } }
            void partly(double *to, int n) {
              for (int i = 0; i < n; i++) { buf[0] = i; buf[1] = 2 * i; to[i] = buf[0] + buf[1]; }
            }
            void last_turn(int n) {
              int i = 0;
              do { if (i + 1 < n) { tmp[0] = i; out[i] = tmp[0]; } } while (++i < n);
            }
            void redeclared(int n) {
              for (int i = 0; i < n; i++) { extern double big[10000]; big[3] = i; out[i] = big[3]; }
            }
            int main(void) {
              compared(buf, buf + 8, 1000); printf("%g\\n", out[999]);
              stored(1000); printf("%d\\n", kept[1] == tmp);
              partly(buf + 100, 1000); printf("%g %g %g\\n", buf[1], buf[101], buf[1099]);
              last_turn(4); printf("%g\\n", tmp[0]);
              redeclared(1000); printf("%g\\n", big[3]);
            }
            """));
  }

  @Test
  void aTotalGoesBackToItsOwnPlaceInItsOwnType() {
    assertSameOnThreads(
        Program.c(
            """
            #include <stdio.h>
            #include <stdlib.h>
            union either { long l; double d; };
            struct __attribute__((packed)) record { char c; double v; };
            void moved(double *p, double *e) { double *t; for (t = p++; p < e; p++) *t += *p; }
            void punned(long *mem, int n) { for (int i = 0; i < n; i++) ((double *)mem)[0] += i; }
            void member(union either *u, int n) { for (int i = 0; i < n; i++) u->d += i; }
            void sometimes(double *total, double *out, int n) {
              double *t, *p;
              for (int i = 0; i < n; i++) {
                t = calloc(1, sizeof *t); p = i < 5 ? t : total; p[0] += i; out[i] = t[0]; free(t);
              }
            }
            void packed(struct record *r, const int *k, int n) { for (int i = 0; i < n; i++) r[k[i]].v += 1; }
            long empty(const int *p, const int *e) { long s = 0; for (; p < e; s += *p++) {} return s; }
            int main(void) {
              static double a[101] = {1, 2, 3};
              static int k[100] = {1, 0, 1};
              static struct record r[2];
              union either u = {0};
              double total = 0, *mem = calloc(1, sizeof *mem);
              moved(a, a + 100); printf("%g %g\\n", a[0], a[100]);
              punned((long *)mem, 100); member(&u, 100); printf("%g %g\\n", *mem, u.d);
              sometimes(&total, a, 100); printf("%g %g\\n", total, a[4]);
              packed(r, k, 100); printf("%g %ld\\n", r[1].v, empty(k, k + 100));
              free(mem);
            }
            """));
  }

  @Test
  void anExitIsTestedInItsOwnScopeAndStillKeepsTheGuardFromALoad() {
    assertSameOnThreads(
        Program.c(
            """
            #include <stdio.h>
            struct source { int step; double *p; };
            enum { LIMIT = 100000 };
            int later(struct source *s, const int *v, double *out, int n) {
              for (int i = 0; i < n; i++) { if (i > 0) out[i] = s->p[i]; if (v[i]) return 1; }
              return 0;
            }
            int hidden(const int *v, double *out, int n) {
              for (int i = 0; i < n; i++) { enum { LIMIT = 5 }; if (v[i] > LIMIT) return 1; out[i] = i; }
              return 0;
            }
            int main(void) {
              static int v[100] = {1, 0, 9};
              static double out[100];
              printf("%d\\n", later(NULL, v, out, 100));
              printf("%d\\n", hidden(v, out, 100));
            }
            """));
  }

  @Test
  void aGuardOrAClauseMeansTheVariableThatTheLoopMeans() {
    assertSameOnThreads(
        Program.cpp(
            """
            #include <cstdio>
            int off = 1;
            inline int offset() { return off; }
            namespace inner { int off = 0; double u[4]; }
            double u[4], far[4], a[1002];
            enum class Seen { no, yes };
            struct Shifter {
              int off = 0;
              void run(int n) { for (int i = 0; i < n; i++) a[i + offset()] = a[i] + 1; }
            };
            struct Odd { double x; Odd *operator&() { return reinterpret_cast<Odd *>(far); } };
            void qualified(int n, int off) { for (int i = 0; i < n; i++) a[i + ::off] = a[i] + 2 + off; }
            void scratch(int n) { for (int i = 0; i < n; i++) { inner::u[0] = i; a[i] = inner::u[0]; } }
            void address(Odd &z, double *to, int n) { for (int i = 0; i < n; i++) to[i] = z.x + 1; }
            Seen flag(int n, Seen seen) { for (int i = 0; i < n; i++) if (a[i] > 3) seen = Seen::yes; return seen; }
            int main() {
              Shifter().run(1000); std::printf("%g\\n", a[1000]);
              qualified(1000, 0); std::printf("%g\\n", a[1000]);
              scratch(1000); std::printf("%g %g\\n", inner::u[0], u[0]);
              Odd odd{3};
              address(odd, &odd.x, 1); std::printf("%g %d\\n", odd.x, int(flag(1000, Seen::no)));
            }
            """));
  }

  @Test
  void lanesDoNotShareWhatAnIterationOfTheirKernelMakes() {
    Program.c(
            """
            #include <stdio.h>
            void run(double *restrict out, int n) {
              for (int i = 0; i < n; i++) {
                double *t = (double[32]){0};
                t[0] = i;
                for (int j = 1; j < 32; j++) t[j] = t[j - 1] + 1;
                out[i] = t[31];
              }
            }
            int main(void) { static double out[8]; run(out, 8); printf("%g\\n", out[3]); }
            """)
        .annotate(Mode.OPENMP_GPU)
        .assertSameResults(Build.GCC_OPENMP);
  }

  @Test
  void mutuallyRecursiveFunctionsStayOffADevice() {
    Annotated annotated =
        Program.c(
                """
                static int odd(int n);
                static int even(int n) { return n == 0 || odd(n - 1); }
                static int odd(int n) { return n != 0 && even(n - 1); }
                void run(int *out, int n) { for (int i = 0; i < n; i++) out[i] = even(i); }
                """)
            .annotate(Mode.OPENMP_GPU);
    assertThat(annotated.loopAt(4).reason().orElseThrow().code()).isEqualTo("not-on-device");
  }
}
