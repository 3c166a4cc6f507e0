package heddle.clang;

import static heddle.clang.Sources.c;
import static heddle.clang.Sources.cpp;
import static heddle.clang.Sources.loops;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.ir.Global;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceLoop.Trait;
import heddle.syntax.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoopPartsTest {
  @Test
  void bodies() {
    Unit unit =
        c(
            """
            #define A(i) a[i]
            #define TWO a[0] = 1; a[1] = 2
            #define EACH(i) for (i = 0; i < n; i++) a[i] =
            void f(int n, int i, int *a) {
              while (n) { n--; }
              while (n) A(n--) = 0;
              do n--; while (n);
              while (n) TWO;
              EACH(i) 3;
            }""");
    assertThat(loops(unit))
        .extracting(loop -> loop.body().map(unit.source()::text).orElse(""))
        .containsExactly("{ n--; }", "A(n--) = 0;", "n--;", "", "");
  }

  @Test
  void arms() {
    Unit unit =
        cpp(
            """
            #define TWO a[0] = 1; a[1] = 2
            void f(int n, int *a) {
              for (int i = 0; i < n; i++) {
                if (int k = a[i]; k) a[0]++; else if (n) { a[1]++; }
                if (i) TWO;
                if (i) { again: n--; }
                switch (i) { default: if (n) { case 1: n--; } }
                [&] { if (i) n++; }();
              }
            }""");
    assertThat(loops(unit).get(0).arms())
        .extracting(unit.source()::text)
        .containsExactly("a[0]++;", "if (n) { a[1]++; }", "{ a[1]++; }");
  }

  @Test
  void storageClasses() {
    Unit unit =
        c(
            """
            extern int elsewhere, later;
            int tentative;
            void f(register int n) {
              while (n) { extern int inner; n -= elsewhere + later + tentative + inner; }
            }
            int later = 1;""");
    SourceLoop loop = loops(unit).get(0);
    assertThat(loop.is(SourceLoop.Trait.HAS_EXTERN)).isTrue();
    assertThat(loop.mentions())
        .filteredOn(Variable::register)
        .extracting(Variable::name)
        .containsExactly("n");
    assertThat(loop.mentions())
        .filteredOn(Variable::defined)
        .extracting(Variable::name)
        .containsExactly("n", "later", "tentative");
  }

  @Test
  void aFunctionListsTheGlobalsThatClangFoldsAway() {
    Unit unit =
        c(
            """
            static const double K = 2, unused = 3;
            #define SCALED(x) (K * (x))
            double f(double x) { return SCALED(x); }""");
    assertThat(unit.syntax().functions().get(0).globals())
        .extracting(Variable::name)
        .containsExactly("K");
  }

  @Test
  void updates() {
    Unit unit =
        cpp(
            """
            #include <vector>
            #define A(i) a[i]
            #define BUMP(x) x += 1
            struct S { int bits : 3, whole; };
            void f(int n, int *a, S *s, std::vector<double> &v, bool b, volatile int w) {
              for (int i = 0; i < n; i++) {
                A(i) += 2;
                if (i) v[a[i]] *= 2; else --s->whole;
                (*a)++;
                BUMP(n); a[n++] += 1; n += *a = 2; n /= 2; s->bits++; b |= 1; w++; a++;
                if (n++; n--) n = n + 1;
              }
            }""",
            "-std=c++17");
    assertThat(loops(unit).get(0).updates())
        .extracting(
            each ->
                unit.source().text(each.target()) + " in " + unit.source().text(each.statement()))
        .containsExactly(
            "A(i) in A(i) += 2;",
            "v[a[i]] in v[a[i]] *= 2;",
            "s->whole in --s->whole;",
            "(*a) in (*a)++;");
  }

  @Test
  void exitTests() {
    Unit unit =
        c(
            """
            #include <stdlib.h>
            #define BAD(x) ((x) < 0)
            _Noreturn void die(void);
            void warn(void);
            void f(int n, int *a) {
              for (int i = 0; i < n; i++) {
                if (BAD(a[i])) { warn(); exit(1); }
                if (a[i] == 1) die();
                if (a[i] == 2) break;
                if (a[i] == 3) goto out;
                if (a[i] == 4) warn();
              }
              for (int i = 0; i < n; i++) {
                if (a[i]++) return;
                if (a[i]) { if (n) continue; return; }
                if (a[i]) return; else warn();
              }
              out:;
            }""");
    assertThat(loops(unit).get(0).exits())
        .extracting(each -> unit.source().text(each.condition()))
        .containsExactly("BAD(a[i])", "a[i] == 1", "a[i] == 2", "a[i] == 3");
    assertThat(loops(unit).get(1).exits()).isEmpty();
    assertThat(loops(unit))
        .extracting(loop -> loop.is(Trait.HAS_OTHER_EXIT))
        .containsExactly(false, true);
  }

  @Test
  void measuredVariables() {
    String program =
        """
        int plain[9], sized[9], typed[9], addressed, bound;
        #ifdef __cplusplus
        void use(const int &);
        #else
        #define use(x) &x
        #endif
        void f(int n, const int rows[][4], int sum) {
          for (int i = 0; i < n; i++) {
            __typeof__(typed[0]) t = sizeof sized;
            int *p = &addressed, *q = &plain[i], scratch[n];
            sum += rows[i][0] + plain[i];
            use(bound);
          }
        }""";
    for (Unit unit : new Unit[] {c(program), cpp(program)}) {
      assertThat(loops(unit).get(0).measured())
          .extracting(variable -> variable.name().replace("::", ""))
          .containsExactly("typed", "sized", "addressed", "bound");
    }
  }

  @Test
  void directivesInHeaders(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("state.h"),
        """
        #define OMP(x) _Pragma(#x)
        extern int seed, common;
        #pragma omp threadprivate(seed)
        static int plain(void) { return seed + common; }
        static void waits(void) {
          common = 1;
        #pragma omp barrier
        }
        static void counts(void) { OMP(omp atomic) common++; }
        """);
    Unit unit =
        c(
            """
            #include "state.h"
            int own;
            #pragma omp threadprivate(own)
            void f(void) { own = plain(); waits(); counts(); }""",
            "-I" + directory);
    assertThat(unit.globals().values())
        .filteredOn(Global::threadLocal)
        .extracting(Global::name)
        .containsExactlyInAnyOrder("seed", "own");
    assertThat(unit.routines().values())
        .filteredOn(Routine::replaceable)
        .extracting(Routine::name)
        .containsExactlyInAnyOrder("waits", "counts");
  }
}
