package heddle.traps;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import heddle.api.LoopResult;
import heddle.api.Machine;
import heddle.api.Options;
import heddle.api.Target;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Results;
import heddle.testing.Run;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a device's data does beyond the function whose kernels use it. */
@Execution(ExecutionMode.CONCURRENT)
class AcrossCallsTrapsTest {
  /** On it a device pays for a few elements. */
  private static final Machine EAGER =
      new Machine(1, 1, 0.01, OptionalInt.empty(), Optional.of(new Machine.Gpu(0.01, 0.01, 1000)));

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
  void codeThatMayBeWrittenElsewhereIsNotReliedOn() {
    String text =
        Program.cpp(
                """
        inline void shared(int n, int *a) { for (int i = 0; i < n; i++) a[i] += 2; }
        void evolve(int n, int *a) { for (int t = 0; t < 3; t++) shared(n, a); }
        int level[2];
        struct Cell { int value = level[1]; };
        void fill(int n, int *a) { for (int i = 0; i < n; i++) a[i] = Cell{}.value; }""")
            .annotate(Mode.OPENMP_GPU)
            .output()
            .text();
    assertThat(text).containsOnlyOnce("omp target teams").doesNotContain("heddle_resident");
  }

  @Test
  void anArrayTravelsUnlessEveryCallerShowsThatItNeedNot() {
    Trap trap =
        new Trap(
            """
        #include <string.h>
        #define TWICE(t) (2 * (t))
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
  void underTheCostModelEachArrayTravelsOnlyAsFarAsItMust() {
    Annotated annotated =
        Program.c(
                """
        #include <math.h>
        #include <stdio.h>
        #define SLOW(x) (int)(9 * cos(cos(cos(cos(cos(cos(cos(cos(cos(cos(x)))))))))))
        #define TRY(call) call, next()
        static void step(int n, int *a) { for (int i = 0; i < n; i++) a[i] += SLOW(i); }
        static void copy(int n, const int *a, int *b) { for (int i = 0; i < n; i++) b[i] = a[i] + SLOW(i); }
        void repeats(int n, int *a, int *b) {
          for (int t = 0; t < 4; t++) {
            step(n, a), copy(n, a, b);
            if (t % 2 == 0) printf("%d\\n", a[1]);
          }
        }
        void chain(int n, int *a, int *b) {
          int t[32];
          step(n, a);
          a[0] = a[n - 1];
          copy(n, a, t);
          copy(n, t, b);
        }
        void twice(int n, int *a, int *b) { step(n, a); copy(n, a, b); }
        void outer(int n, int *a, int *b) { for (int t = 0; t < 3; t++) twice(n, a, b); }
        void flat(int n, int m, int ld, int *c) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) c[i * ld + j] = SLOW(i + j);
        }
        void mirror(int n, int w, int c[][w]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j <= i; j++) c[i][j] = c[j][i] = SLOW(i + j);
        }
        void hollow(int n, int c[][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++) c[i][j] = c[j][i] = SLOW(i + j);
        }
        void ahead(int n, int c[][8], int *b) {
          for (int i = 0; i < n; i++) {
            for (int j = 0; j < 8; j++) c[i][j] = SLOW(i + j);
            for (int j = 0; j < 8; j++) b[j] += c[n - 1][j] + SLOW(j);
          }
        }
        void pivots(int n, int c[][8]) {
          for (int t = 0; t < 2; t++) {
            for (int i = 0; i < n; i++)
              for (int j = 0; j < 8; j++) c[i][j] += SLOW(i + j);
            c[t][t] = putchar('a');
            if (putchar('a' + t) % 2) c[0][t] = 0;
          }
        }
        int a[32], b[32];
        void next(void) {
          for (int i = 0; i < 32; i++) printf("%d %d ", a[i]++, b[i]++);
          fputs("Next\\n", stderr);
        }
        int main(void) {
          TRY(repeats(32, a, b)), TRY(chain(32, a, b)), TRY(twice(31, a, a + 1)), TRY(outer(32, a, b));
          TRY(flat(4, 8, 8, a)), TRY(flat(4, 7, 8, a));
          TRY(mirror(5, 5, (void *)a)), TRY(mirror(5, 6, (void *)a)), TRY(hollow(5, (void *)a));
          TRY(ahead(4, (void *)a, b)), TRY(pivots(4, (void *)a));
        }""")
            .annotate(Options.builder().target(Target.OPENMP_GPU).machine(EAGER).build());
    Run run = Build.CLANG_DEVICE.withEnvironment("LIBOMPTARGET_INFO", "32").run(annotated.output());

    Results.assertSame(Build.REFERENCE.run(annotated.input()).out(), run.out());
    assertThat(run.warnings()).isEmpty();
    assertThat(Splitter.on("Next\n").omitEmptyStrings().splitToStream(run.err()))
        .map(AcrossCallsTrapsTest::copiesIn)
        .containsExactly(
            "+128 -4 -4 -128 -128",
            "+128 -128 -128",
            "+124 -124",
            "+128 -128 -128",
            "-128",
            "+124 -124",
            "-100",
            "+120 -120",
            "+100 -100",
            "+128 +32 -32 -128",
            "+128 +4 -32 +32 +4 -32 +32 -128");
  }

  /** The bytes of each copy: with a plus to the device, and with a minus back. */
  private static String copiesIn(String trace) {
    return Pattern.compile("Copying data from (\\w+) to .*Size=(\\d+)")
        .matcher(trace)
        .results()
        .map(copy -> (copy.group(1).equals("host") ? "+" : "-") + copy.group(2))
        .collect(joining(" "));
  }
}
