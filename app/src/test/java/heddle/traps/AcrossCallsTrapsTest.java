package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Results;
import heddle.testing.Run;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a device's data does beyond the function whose kernels use it. */
@Execution(ExecutionMode.CONCURRENT)
class AcrossCallsTrapsTest {
  @Test
  void aCallerKeepsDataOnTheDeviceOnlyIfNoCalleeCanFallBack() {
    Trap trap =
        new Trap(
            """
        typedef struct { int n; int *u, *v; } Field;
        int gain = 2, table[16], spare[16];
        static void step(int n, const int *from, int *to) {
          const int last = n - 1;
          for (int i = 1; i < last; i++) to[i] = (from[i - 1] + from[i + 1]) % 17 + gain;
        }
        int total(int n, const int *a, const int *b) {
          int sum = 0;
          for (int i = 0; i < n; i++) sum += a[i] * b[i];
          return sum;
        }
        static void both(int n, int *a, int *b) { step(n, a, b), step(n, b, a); }
        static void wrap(int n, int *a) { a[0] = a[n - 2]; }
        void evolve(int n, int *a, int *b) {
          for (int t = 0; t < 4; t++) {
            both(n, a, b);
            wrap(n, a);
            gain = total(n, a, a) % 5;
            printf("%d\\n", b[1]);
          }
        }
        void nested(int n, int *a, int *b) {
          for (int k = 0; k < 2; k++) {
            for (int i = 0; i < n; i++) b[i] += k;
            both(n, b, a);
          }
        }
        static void relax(Field *f) {
          for (int i = 0; i < f->n; i++) f->v[i] = f->u[i] % 9 + 1;
          for (int i = 0; i < f->n; i++) f->u[i] += f->v[f->n - 1 - i];
        }
        void fields(Field *f) {
          for (int t = 0; t < 3; t++) relax(f);
        }
        static void spread(int n, int m, int ld, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i * ld + j] = a[i * ld + j] * 3 % 11 + i;
        }
        void strided(int ld, int *a) {
          for (int t = 0; t < 3; t++) spread(4, 4, ld, a + t);
        }
        static void shuffle(void) {
          for (int i = 0; i < 16; i++) spare[i] = table[table[i] & 15] + i;
        }
        static void store(void) {
          for (int i = 0; i < 16; i++) table[i] = spare[15 - i];
        }
        void globals(void) {
          for (int t = 0; t < 3; t++) shuffle(), store();
        }
        void twice(int n, int *a) {
          for (int t = 0; t < 3; t++) step(n, a, a + 1);
        }
        static void edged(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] += 3;
          a[0] = a[n - 1];
        }
        void edges(int n, int *a) {
          for (int t = 0; t < 3; t++) edged(n, a);
        }
        static void counted(const int *size, int *a) {
          for (int i = 0; i < size[0]; i++) a[i] += size[1];
        }
        void shrinks(int *size, int *a) {
          for (int t = 0; t < 3; t++) {
            counted(size, a);
            for (int i = 0; i < 2; i++) size[i] -= 1;
          }
        }
        void vanishes(int n, int *a, int *b) {
          for (int t = 0; t < 6; t++) step(n - t, a, b);
        }
        static void gather(int n, const int *at, const int *from, int *to) {
          for (int i = 0; i < n; i++) to[i] += from[at[i]];
        }
        void scans(int n, const int *at, int *a, int *b) {
          for (int t = 0; t < 3; t++) {
            for (int i = 0; i < n; i++) a[i] += b[i] % 3;
            gather(n, at, a, b);
          }
        }
        static void scale(int n, int *a) { for (int i = 0; i < n; i++) a[i] = a[i] * 2 % 101; }
        void whole(int n, int *a) {
          for (int t = 0; t < 3; t++) scale(n, a);
        }
        void rowwise(int n, int *a) {
          for (int i = 0; i < n; i++) scale(4, a + 4 * i);
        }
        void later(int n, int *a);
        void earlier(int n, int *a) {
          for (int t = 0; t < 3; t++) later(n, a);
        }
        void later(int n, int *a) {
          for (int i = 0; i < n; i++) {
        #ifdef DEBUG
            a[i] += a[0] % 2;
        #else
            a[i] += 1;
        #endif
          }
        }
        static void skip(int n, int *a) { int i; for (i = 0, n -= 2, a++; i < n; i++) a[i] += 1; }
        void skips(int n, int *a) {
          for (int t = 0; t < 3; t++) skip(n, a);
        }
        static int deep(int n) {
          int s = 0, i;
          for (i = 0; i < n; i++) s += i;
          return n < -2 ? s : s + i + deep(n - 1);
        }
        void recurs(int n, int *a) {
          for (int t = 0; t < 3; t++) later(n, a), say(deep(n));
        }
        static void grid(int n, int m, int a[n][m]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i][j] += 2 * i + j;
        }
        void grids(int n, int m, int width, int a[n][width]) {
          for (int t = 0; t < 3; t++) grid(n, m, (void *)a);
        }
        int main(void) {
          int *a = ints(32), *b = ints(32), *at = ints(32), size[2] = {9, 5};
          Field f = {32, a, b}, same = {31, a, a + 1};
          evolve(32, a, b), evolve(16, a, a + 8), evolve(2, a, b), show(a, 32), show(b, 32);
          nested(32, a, b), nested(20, a, a + 1), step(32, a, b), show(a, 32), show(b, 32);
          fields(&f), fields(&same), strided(5, a), strided(2, b), show(a, 32), show(b, 32);
          globals(), show(table, 16), twice(31, a), edges(32, a), shrinks(size, a), show(a, 32);
          vanishes(32, a, b), vanishes(5, b, a), scans(32, at, a, b), whole(32, a), rowwise(8, b);
          earlier(32, a), skips(32, a), recurs(4, b), grids(4, 8, 8, (void *)a), grids(4, 8, 2, (void *)b);
          show(a, 32), show(b, 32);
        }""");
    trap.holdsOnDevices().holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE, "-DDEBUG");
    for (String function :
        List.of(
            "evolve", "nested", "fields", "strided", "globals", "vanishes", "earlier", "grids")) {
      assertThat(trap.textOf(function)).containsSubsequence("++heddle_resident", "target data");
    }
    for (String function :
        List.of("twice", "edges", "shrinks", "scans", "whole", "skips", "recurs")) {
      assertThat(trap.textOf(function)).doesNotContain("heddle_resident", "target data");
    }
    assertThat(trap.textOf("strided")).contains("if (ld > 3)");
    assertThat(trap.textOf("vanishes")).contains("if (n > 7 ");
  }

  @Test
  void noCallerReliesOnAFunctionThatTheLinkerMayTakeFromAnotherFile() {
    String text =
        Program.cpp(
                """
        inline void shared(int n, int *a) { for (int i = 0; i < n; i++) a[i] += 2; }
        void evolve(int n, int *a) { for (int t = 0; t < 3; t++) shared(n, a); }""")
            .annotate(Mode.OPENMP_GPU)
            .output()
            .text();
    assertThat(text).contains("omp target teams").doesNotContain("heddle_resident");
  }

  @Test
  void anArrayTravelsUnlessEveryCallerShowsThatItNeedNot() {
    Trap trap =
        new Trap(
            """
        #include <string.h>
        #ifdef DEBUG
        #define PEEK(a) show(a, 9)
        #else
        #define PEEK(a)
        #endif
        int *kept;
        static void fill(int n, int *t) { for (int i = 1; i < n; i++) t[i] = t[i - 1] + i; }
        static void keep(int *t) { kept = t; }
        static int *same(int *t) { return t; }
        static void dead(int n, int *t, int *a) { for (int i = 0; i < n; i++) a[i] += t[i] *= 3; }
        static void unset(int n, int *t) { for (int i = 0; i < n; i += 2) t[i] = i; }
        static void inner(int n, int *t, int *a) { for (int i = 0; i < n; i += 2) a[i] += t[i] = i; }
        static void outer(int n, int *t, int *a) { inner(n, t + 1, a); }
        static void escapes(int n, int *t) { for (int i = 0; i < n; i++) t[i] += 5; }
        static void returns(int n, int *t) { for (int i = 0; i < n; i++) t[i] += 6; }
        static void aliased(int n, int *t) { for (int i = 0; i < n; i++) t[i] += 7; }
        static void again(int n, int *t, int *a) { for (int i = 0; i < n; i++) a[i] += t[i] += 8; }
        static void repeated(int n, int *t, int *a) { for (int i = 0; i < n; i++) a[i] += t[i] += 9; }
        static void doubled(int n, int *t, int *u) { for (int i = 0; i < n; i++) t[i] += 10; say(u[0]); }
        static void peeked(int n, int *t) { for (int i = 0; i < n; i++) t[i] += 11; }
        static void mixed(int n, int *t) { for (int i = 0; i < n; i++) t[i] += 12; }
        static void cleared(int n, int *t) { for (int i = 0; i < n; i += 2) t[i] = 13; }
        void callers(int *a) {
          int *p = (int *)calloc(9, sizeof *p), *q = (int *)malloc(9 * sizeof *q), r[10];
          fill(9, p), dead(9, p, a), free(p);
          unset(9, q), say(q[8]), free(q);
          outer(9, r, a);
          int *s = (int *)calloc(9, sizeof *s);
          keep(s), escapes(9, s), show(kept, 9);
          int *u = (int *)calloc(9, sizeof *u), *v = same(u);
          returns(9, u), show(v, 9);
          int *w = (int *)calloc(9, sizeof *w), *middle = w + 4;
          aliased(9, w), say(*middle);
          int *x = (int *)calloc(9, sizeof *x);
          again(9, x, a), again(9, x, a);
          int y[9] = {0};
          for (int k = 0; k < 2; k++) repeated(9, y, a), say(k);
          int *z = (int *)calloc(9, sizeof *z);
          doubled(9, z, z);
          int *own = (int *)calloc(9, sizeof *own);
          mixed(9, own), mixed(9, a);
          int *set = (int *)malloc(9 * sizeof *set);
          memset(set, 1, 9 * sizeof *set), cleared(9, set), show(set, 9);
        }
        void debugged(void) {
          int *hidden = (int *)calloc(9, sizeof *hidden);
          peeked(9, hidden);
          PEEK(hidden);
        }
        int main(void) { int *a = ints(9); callers(a), debugged(), show(a, 9); }""");
    trap.holds(Mode.OPENMP_GPU, Build.CLANG_DEVICE, "-DDEBUG");
    assertThat(trap.textOf("dead")).contains("map(to: t[");
    assertThat(trap.annotated(Mode.OPENMP_GPU).result().loops())
        .filteredOn(
            loop -> loop.notes().stream().anyMatch(note -> note.startsWith("copies of `t`")))
        .extracting(LoopResult::function)
        .containsExactly("dead", "unset", "inner");
    assertThat(trap.textOf("unset")).contains("map(from: t[");
    assertThat(trap.textOf("inner")).contains("map(alloc: t[");
    for (String function :
        List.of(
            "escapes",
            "returns",
            "aliased",
            "again",
            "repeated",
            "doubled",
            "peeked",
            "mixed",
            "cleared")) {
      assertThat(trap.textOf(function)).contains("map(tofrom: t[");
    }
  }

  @Test
  void aTimeLoopOfCallsMovesItsArraysOnceAndOnlyIfThatPays() {
    Annotated annotated =
        Program.c(
                """
        #include <stdio.h>
        #include <stdlib.h>
        static void sweep(int n, const float *a, float *b) {
          for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
        }
        void heat(int steps, int n, float *a, float *b) {
          for (int t = 0; t < steps; t++) {
            sweep(n, a, b);
            sweep(n, b, a);
            if (t % 50 == 0) printf("%.2f\\n", a[1]);
          }
        }
        int main(int argc, char **argv) {
          int n = 1000000;
          float *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
          a[0] = b[0] = 9;
          heat(atoi(argv[argc - 1]), n, a, b);
          printf("%.2f\\n", a[2]);
        }""")
            .annotate(Options.builder().target(Target.OPENMP_GPU).build());
    Build traced = Build.CLANG_DEVICE.withFlags("-O2").withEnvironment("LIBOMPTARGET_INFO", "32");
    assertThat(copiesIn(traced.run(annotated.output(), "2"))).isEmpty();
    Run run = traced.run(annotated.output(), "60");
    Results.assertSame(
        Build.REFERENCE.withFlags("-O2").run(annotated.input(), "60").out(), run.out());
    assertThat(copiesIn(run))
        .containsExactly(
            "device 4000000", "device 4000000", "host 4", "host 4", "host 4000000", "host 4000000");
  }

  /** Where each copy went, and its bytes. */
  private static List<String> copiesIn(Run run) {
    return Pattern.compile("Copying data from \\w+ to (\\w+),.*Size=(\\d+)")
        .matcher(run.err())
        .results()
        .map(copy -> copy.group(1) + " " + copy.group(2))
        .toList();
  }
}
