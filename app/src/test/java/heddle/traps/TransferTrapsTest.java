package heddle.traps;

import heddle.testing.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Transfers, run on a device with memory of its own and with each copy checked for width. */
@Execution(ExecutionMode.CONCURRENT)
class TransferTrapsTest {
  @Test
  void sectionsStayInsideTheAllocation() {
    new Trap(
            """
        void before(int n, int *a) {
          for (int i = 0; i < n; i++) if (i > 0) a[i - 1] += i;
        }
        void strided(int n, int *a) {
          for (int i = 0; i < n; i += 4) a[i] += 1;
        }
        void padded(int n, int m, int ld, int *a) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) a[i * ld + j] += i;
        }
        void backwards(int n, int *end) {
          for (int i = 0; i < n; i++) end[-i - 1] += i;
        }
        void masked(int n, const int *keep, int *a) {
          for (int i = 0; i < n; i++) if (keep[i]) a[i] += 1;
        }
        void optional(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++) a[i] += b ? b[i] : 1;
        }
        void unused(int n, int k, int *a, const int *b, const int *c) {
          for (int i = 0; i < n; i++) a[i + 4] += k == 2 ? b[i + 5] : c[i];
        }
        int main(void) {
          int *a = ints(9), keep[20] = {1, 0, 1};
          before(10, a);
          strided(12, a);
          padded(2, 3, 6, a);
          backwards(9, a + 9);
          masked(20, keep, a);
          optional(9, a, NULL);
          unused(1, 5, a, a + 1, a + 1);
          unused(1, 5, a, a + 4, a + 1);
          for (int n = -7; n <= 0; n += 7) {
            before(n + 1, NULL);
            strided(n, NULL);
            padded(2, n, 6, NULL);
            backwards(n, NULL);
          }
          show(a, 9);
        }
        """)
        .parallelizes(Mode.OPENMP_GPU, "before", "strided", "padded", "backwards", "unused")
        .holdsOnDevices();
  }

  @Test
  void elementsThatAreNotWrittenKeepTheirValues() {
    new Trap(
            """
        struct point { int x, y; };
        void even(int n, int *a) { for (int i = 0; i < n; i++) a[2 * i] = -1; }
        void some(int n, int *a) { for (int i = 0; i < n; i++) if (i != 3) a[i] = -2; }
        void member(int n, struct point *p) { for (int i = 0; i < n; i++) p[i].y = -3; }
        void inner(int q[10][10]) {
          for (int i = 1; i < 9; i++)
            for (int j = 1; j < 9; j++) q[i][j] = -4;
        }
        void ends(int n, int *a) {
          for (int i = 0; i < n; i++) a[i] = -5;
          for (int i = 0; i < n; i++) a[i + 2 * n] = -6;
        }
        int main(void) {
          int *a = ints(400);
          even(20, a);
          some(20, a + 50);
          member(20, (void *)(a + 100));
          inner((void *)(a + 200));
          ends(10, a + 300);
          show(a, 400);
        }
        """)
        .parallelizes(Mode.OPENMP_GPU, "even", "member", "inner")
        .holdsOnDevices();
  }

  @Test
  void argumentsMayBeTheSameOrOverlapInPart() {
    new Trap(
            """
        struct vec { int n; int *d; };
        void add(int n, int *c, const int *a, const int *b) {
          for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
        }
        void promised(int n, int *restrict c, const int *restrict a, const int *restrict b) {
          for (int i = 0; i < n; i++) c[i] += a[i] * b[i];
        }
        void members(struct vec *p) {
          for (int i = 0; i < p->n; i++) p->d[i] += p->n;
        }
        int main(void) {
          int *a = ints(40), *c = ints(30);
          struct vec v = {30, c};
          add(30, c, a, a + 10);
          add(30, c, c, a);
          add(30, a, a, a);
          promised(30, c, a + 10, a);
          members(&v);
          show(a, 40);
          show(c, 30);
        }
        """)
        .parallelizes(Mode.OPENMP_GPU, "add", "promised")
        .holdsOnDevices();
  }

  @Test
  void anArrayThatMovesWholeMayHoldAnotherSection() {
    new Trap(
            """
        int table[1000];
        void pick(int n, const int *from) {
          for (int i = 0; i < n; i++) {
            int v = from[i];
            if (v == 0) table[i] = i;
          }
        }
        int main(void) {
          pick(400, table + 500);
          show(table, 1000);
        }
        """)
        .holdsOnDevices();
  }

  @Test
  void sharedRegionsBuildWithSectionsThatMayBeEmpty() {
    new Trap(
            """
        void steps(int n, int *a) {
          for (int t = 0; t < 3; t++)
            for (int i = 0; i < n; i++) a[i] += t;
        }
        int centre(int n, int m, int *a, const int *b) {
          int s = 0;
          for (int i = 0; i < n; i++) s += a[i] + b[i];
          for (int i = 0; i < m; i++) a[i] -= s;
          return s;
        }
        int main(void) {
          int *a = ints(20);
          steps(20, a);
          steps(-1, NULL);
          say(centre(10, 20, a, ints(10)));
          show(a, 20);
        }
        """)
        .parallelizes(Mode.OPENMP_GPU, "steps", "centre")
        .holdsOnDevices();
  }

  @Test
  void aCounterThatShadowsASizeDoesNotChangeASection() {
    new Trap(
            """
        void f(int n, int *a, const int *b) {
          for (int i = 0; i < n; i++) a[i] = b[i];
          for (int n = 0; n < 50; n++)
            for (int i = 0; i < 4; i++) a[i] += n;
        }
        int main(void) {
          int *a = ints(20);
          f(20, a, ints(20));
          show(a, 20);
        }
        """)
        .holdsOnDevices();
  }
}
