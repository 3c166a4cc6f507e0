package heddle.traps;

import heddle.testing.Build;
import heddle.testing.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Loops whose counters, last values and scratch space no clause of a device can express. */
@Execution(ExecutionMode.CONCURRENT)
class DeviceFormTrapsTest {
  @Test
  void countersAreRecomputedAndLeftWhereTheSerialLoopLeavesThem() {
    String[] all = {
      "counted", "bumped", "once", "down", "narrow", "skipping", "both", "walk", "cells", "swapped"
    };
    new Trap(
            """
            long counted(int n, int *a) {
              int i = 0;
              while (n-- > 0) a[i++] += n;
              return n * 1000L + i;
            }
            long bumped(int *to, const int *from, int n) {
              const int *start = from;
              int i;
              for (i = 0; i < n; i++) *to++ = *from++ * 2;
              return from - start;
            }
            int once(int *a, int n) {
              int i = 0;
              do { a[i] += 3; i++; } while (i < n);
              return i;
            }
            int down(int *a, int n, int step) {
              int k = 100, i;
              for (i = n - 1; i >= 0; i -= 2) { a[i] += k; k -= step; }
              return k * 100 + i;
            }
            int narrow(int *a, int n) {
              unsigned char c = 250;
              for (int i = 0; i < n; i++) { a[i] += c; c += 3; }
              return c;
            }
            int skipping(int *a, int n) {
              int t = -1;
              for (int i = 0; i < n; i++) {
                t = a[i] + i;
                if (t % 2) continue;
                a[i] = 0;
              }
              return t;
            }
            long both(const int *a, int n) {
              register long sum = 0;
              int i;
              for (i = 0; i < n; sum += i, i++) if (a[i] > 3) sum += a[i];
              return sum;
            }
            void walk(int *a, int n) {
              for (int *p = a + n - 1, *end = a; p > end; p--) *p *= 3;
            }
            struct cell { int x, y; };
            long cells(struct cell *c, struct cell *end) {
              struct cell *start = c;
              while (c != end) { c->x += c->y; c++; }
              return c - start;
            }
            void swapped(struct cell *c, int n) {
              struct cell t;
              for (int i = 0; i < n; i++) { t = c[i]; c[i].x = t.y; c[i].y = t.x; }
            }
            void relative(int *a, int n) {
              for (int *first = a, i = 0; i < n; i++) first[i] += 1;
            }
            int main(void) {
              int *a = ints(21), *b = ints(21);
              for (int n = 20; n >= -1; n -= n > 1 ? 19 : 1) {
                say(counted(n, a));
                say(bumped(b, a, n));
                say(bumped(a + 1, a, n));
                say(once(a, n));
                say(down(a, n, 7));
                say(narrow(a, n));
                say(skipping(a, n));
                say(both(a, n));
                walk(b, n + 2 > 21 ? 21 : n + 2);
                say(cells((struct cell *)b, (struct cell *)b + (n > 0 ? n / 2 : 0)));
                swapped((struct cell *)a, n / 2);
                relative(b, n);
                show(a, 21);
                show(b, 21);
              }
            }
            """)
        .parallelizes(Mode.OPENMP_GPU, all)
        .parallelizes(Mode.OPENACC, all)
        .parallelizes(Mode.OPENMP, all)
        .leaves(Mode.OPENMP_GPU, "relative")
        .holdsOnEveryTarget()
        .holds(Mode.OPENMP, Build.CLANG_RACES)
        .holds(Mode.OPENMP_GPU, Build.GCC_OPENMP)
        .holds(Mode.OPENMP_GPU, Build.GCC_OFF);
  }

  @Test
  void scratchSpaceColdPathsAndConstantsReachTheDevice() {
    new Trap(
            """
            static const int weight[4] = {3, 1, 4, 1};
            int gain = 2, verbose, temporary, wide[400];
            static const double half = 0.5;
            static int weighed(int v) { return v * weight[v & 3] * half; }
            static int gained(int v) { return v * gain; }
            static int depth(int v) { return v > 0 ? 1 + depth(v - 1) : 0; }
            void table(int *a, int n) { for (int i = 0; i < n; i++) a[i] = weighed(a[i]); }
            void variable(int *a, int n) { for (int i = 0; i < n; i++) a[i] = gained(a[i]); }
            void recursive(int *a, int n) { for (int i = 0; i < n; i++) a[i] = depth(a[i]); }
            void traced(int *a, int n) {
              for (int i = 0; i < n; i++) {
                int old = a[i];
                if (verbose) say(i); else a[i]++;
                if (verbose > 1) { say(old); }
              }
            }
            void global(int *a, int n) {
              for (int i = 0; i < n; i++) { temporary = a[i] + i; a[i] = temporary * 2; }
            }
            void large(int *a, int n) {
              for (int i = 0; i < n; i++) {
                for (int j = 0; j < 300; j++) wide[j] = i + j;
                a[i] += wide[299] + wide[3];
              }
            }
            int main(void) {
              int *a = ints(9);
              for (verbose = 0; verbose < 3; verbose++) {
                table(a, 9);
                variable(a, 9);
                traced(a, 9);
                global(a, 9 - verbose);
                large(a, 9 - verbose);
                large(NULL, 0);
                show(a, 9);
                show(wide, 400);
                say(temporary);
                for (int i = 0; i < 9; i++) a[i] %= 50;
                recursive(a, 9);
              }
            }
            """)
        .parallelizes(Mode.OPENMP_GPU, "table", "traced", "global", "large")
        .parallelizes(Mode.OPENACC, "table", "traced", "global", "large")
        .leaves(Mode.OPENMP_GPU, "variable", "recursive")
        .holds(Mode.OPENACC, Build.GCC_OPENACC.withFlags("-O0"))
        .holdsOnDevices()
        .holds(Mode.OPENMP_GPU, Build.GCC_OPENMP)
        .holds(Mode.OPENMP_GPU, Build.GCC_OFF);
  }
}
