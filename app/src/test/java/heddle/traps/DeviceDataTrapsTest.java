package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Build;
import heddle.testing.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Data that a device gets at through pointers in memory: by stand-ins, or in a deep copy. */
@Execution(ExecutionMode.CONCURRENT)
class DeviceDataTrapsTest {
  @Test
  void oneInspectorServesAllStepsThatTouchTheSame() {
    Trap trap =
        new Trap(
            """
            struct link { int block; double weight; };
            void steady(int steps, int blocks, const int *start, const struct link *to, double *x, double *v) {
              for (int t = 0; t < steps; t++) {
                for (int b = 0; b < blocks; b++)
                  for (int i = start[b]; i < start[b + 1]; i++)
                    v[i] = v[i] / 2 + to[b].weight * x[to[b].block];
                for (int i = 0; i < 12; i++) x[i] += v[i];
              }
            }
            void moving(int steps, int n, const int *place, int *a) {
              for (int t = 0; t < steps; t++) {
                for (int i = 0; i < n; i++) a[place[t * n + i]] = 2 * a[place[t * n + i]] + i;
                for (int i = 0; i < n; i++) a[i] += t;
              }
            }
            void reordered(int steps, int n, int *place, int *a) {
              for (int t = 0; t < steps; t++) {
                for (int i = 0; i < n; i++) a[place[i]] = 2 * a[place[i]] + i;
                for (int i = 0; i < n; i++) place[i] /= 2;
              }
            }
            void twice(int steps, int n, const int *first, const int *second, int *a) {
              for (int t = 0; t < steps; t++) {
                for (int i = 0; i < n; i++) a[first[i]] = 2 * a[first[i]] + i;
                for (int i = 0; i < n; i++) a[second[i]] = 2 * a[second[i]] + i;
              }
            }
            int main(void) {
              int apart[] = {0, 3, 3, 8, 12}, shared[] = {0, 9, 2, 8, 12};
              int place[] = {3, 1, 2, 0, 1, 1, 1, 1}, *a = ints(4);
              struct link to[] = {{2, 1}, {0, 2}, {3, 3}, {1, 4}};
              double x[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, v[12] = {0};
              steady(3, 4, apart, to, x, v);
              steady(2, 4, shared, to, x, v);
              steady(1, 4, apart, to, x, x);
              steady(0, 4, NULL, NULL, NULL, NULL);
              for (int i = 0; i < 12; i++) say((long)(64 * x[i]));
              twice(2, 4, place, place, a);
              twice(2, 4, place, place + 4, a);
              moving(2, 4, place, a);
              reordered(3, 4, place, a);
              show(a, 4);
            }
            """);

    trap.parallelizes(Mode.OPENMP_GPU, "steady", "moving", "reordered", "twice").holdsOnDevices();
    assertThat(trap.textOf("twice"))
        .containsSubsequence("heddle_disjoint", "heddle_touch", "heddle_disjoint", "t < steps");
    assertThat(trap.textOf("steady")).containsSubsequence("heddle_disjoint", "t < steps");
    for (String function : List.of("moving", "reordered")) {
      assertThat(trap.textOf(function).split("t < steps", 2)[0]).doesNotContain("heddle_disjoint");
    }
  }

  @Test
  void membersAndGlobalPointersGiveWayToLocalVariables() {
    new Trap(
            """
            struct field { int n, gain, *now, *next; long total; struct field *coarse; };
            int *shared, count;
            void sweep(struct field *f, int steps) {
              for (int t = 0; t < steps; t++) {
                for (int i = 1; i < f->n; i++) f->next[i] = f->now[i - 1] + f -> gain;
                for (int i = 1; i < f->n; i++) f->now[i] = f->next[i] % 17;
              }
            }
            void nested(struct field *f) {
              for (int i = 0; i < f->coarse->n; i++) f->total += f->coarse->now[i] * f->gain;
            }
            void byValue(struct field f) { for (int i = 0; i < f.n; i++) f.now[i] += f.gain; }
            void global(void) { for (int i = 0; i < count; i++) shared[i] += i; }
            void product(int *out, const int *x, const int *y, int n) {
              for (int i = 0; i < n; i++) out[i] = x[i] * y[i];
            }
            void row(int **rows, int r, int n) { for (int j = 0; j < n; j++) rows[r][j] += j; }
            int main(void) {
              struct field fine = {9, 2, ints(9), ints(9), 5, NULL}, none = {0, 0, NULL, NULL, 0, NULL};
              struct field same = fine;
              int *rows[2] = {fine.now, fine.next};
              same.next = same.now;
              fine.coarse = &same;
              none.coarse = &none;
              sweep(&fine, 3);
              sweep(&same, 2);
              sweep(&none, 2);
              sweep(NULL, 0);
              nested(&fine);
              nested(&none);
              byValue(fine);
              global();
              shared = fine.next;
              count = 9;
              global();
              row(rows, 1, 9);
              row(NULL, 1, 0);
              product(fine.now, fine.next, fine.next, 9);
              product(fine.next, fine.now, fine.now + 1, 8);
              show(fine.now, 9);
              show(fine.next, 9);
              say(fine.total);
            }
            """)
        .parallelizes(Mode.OPENMP_GPU, "sweep", "nested", "byValue", "global", "row", "product")
        .holdsOnDevices()
        .holds(Mode.OPENMP_GPU, Build.GCC_OPENMP)
        .holds(Mode.OPENMP_GPU, Build.GCC_OFF);
  }

  @Test
  void deepCopiesKeepOverlapsAndLeaveTheHostsPointersAlone() {
    String[] all = {"ragged", "sizes", "helped", "biased", "halves", "padded"};
    new Trap(
            """
            struct list { int n, sum, *item; };
            struct image { int width, *pixel; };
            int bias[4] = {1, 2, 3, 4};
            void ragged(int **to, int **from, const short *length, int n) {
              for (int i = 0; i < n; i++)
                for (int j = 0; j < length[i]; j++) to[i][j] += from[i][j] + from[i][0];
            }
            void sizes(struct list *lists, int n) {
              for (int i = 0; i < n; i++) lists[i].sum = lists[i].item[1] + i;
            }
            static void brighten(const struct image *m, int y) {
              for (int x = 0; x < m->width; x++) m->pixel[y * m->width + x] += x;
            }
            void helped(struct image *m, int n) { for (int y = 0; y < n; y++) brighten(m, y); }
            void biased(int **rows, int n) {
              for (int i = 0; i < n; i++) rows[i][0] += bias[i];
            }
            struct pair { double x; int y; } pairs[4];
            void halves(struct pair *p, short **rows, int n) {
              for (int i = 0; i < n; i++) { p[i].x = rows[i][0]; pairs[i].y = i + 1; }
            }
            void padded(int **rows, int n) { for (int i = 0; i < n; i++) rows[i][5] = i; }
            int main(void) {
              int *a = ints(12), *b = ints(12);
              short length[4] = {3, 0, 2, 3};
              int *to[4] = {a + 9, NULL, a + 3, a}, *from[4] = {b, NULL, b + 1, b};
              int *own[4] = {a, a + 1, a + 6, a + 3}, *inside[1] = {bias};
              struct list lists[3] = {{2, 0, a}, {2, 0, b}, {2, 0, a + 10}};
              struct image picture = {4, b};
              ragged(to, from, length, 4);
              ragged(to, to, length, 4);
              ragged(from, to, length, 4);
              ragged(NULL, NULL, NULL, 0);
              sizes(lists, 3);
              say(lists[0].sum + lists[2].sum * 100 + (lists[2].item == a + 10));
              helped(&picture, 3);
              helped(NULL, 0);
              biased(own, 4);
              biased(inside, 1);
              padded(own, 4);
              short *firsts[2] = {length, length + 2};
              halves(pairs, firsts, 2);
              say(pairs[1].y + (long)pairs[1].x);
              show(a, 12);
              show(b, 12);
              show(bias, 4);
            }
            """)
        .parallelizes(Mode.OPENMP_GPU, all)
        .parallelizes(Mode.OPENACC, all)
        .holdsOnDevices()
        .holds(Mode.OPENMP_GPU, Build.SANITIZED_OFF.withFlags("-fno-sanitize=leak"));
  }

  @Test
  void containersAndReferencesStayOnTheHost() {
    String[] all = {"scale", "pointed", "members", "referred", "iterated", "plain", "wrapped"};
    Trap.cpp(
            """
            #include <array>
            #include <vector>
            struct Point { int x, y; };
            struct Cloud {
              std::vector<Point> points;
              std::vector<int> mass;
              void scale(int k) {
                for (size_t i = 0; i < points.size(); i++) points[i].x = k * this->mass[i];
              }
            };
            void pointed(std::vector<int> *v) { for (size_t i = 0; i < v->size(); i++) (*v)[i] += 2; }
            void members(Cloud &c) { for (auto &[x, y] : c.points) y += x; }
            void referred(int (&a)[6], const int &k, const Point &p) {
              for (int i = 0; i < 6; i++) a[i] += k * p.x;
            }
            void iterated(std::vector<Point> &v) {
              for (auto it = v.begin() + 1; it < v.end(); ++it) it->y = (*it).x + 1;
            }
            void plain(int (&a)[6]) { for (int &x : a) x *= 2; }
            void wrapped(std::array<int, 3> &a) { for (int &x : a) x += 2; }
            void local(int *a, int n) {
              for (int i = 0; i < n; i++) { auto next = [](int x) { return x + 1; }; a[i] = next(a[i]); }
            }
            void measured(std::vector<int> &v) {
              for (auto it = v.begin(); it != v.end(); ++it) *it = it - v.begin();
            }
            void front(std::vector<int> &v, std::vector<int> &w) {
              for (size_t i = 0; i < v.size(); i++) v[i] += w.front();
            }
            struct Unit { int x; static const int one = 1; };
            void counted(Unit *u, int n) { for (int i = 0; i < n; i++) u[i].x = Unit::one; }
            int main() {
              Cloud c{{{1, 2}, {3, 4}, {5, 6}}, {7, 8, 9}}, empty;
              int a[6] = {1, 2, 3, 4, 5, 6};
              c.scale(3);
              empty.scale(3);
              pointed(&c.mass);
              members(c);
              members(empty);
              referred(a, 2, c.points[1]);
              referred(a, a[2], c.points[0]);
              iterated(c.points);
              plain(a);
              std::array<int, 3> three{1, 2, 3};
              wrapped(three);
              local(three.data(), 3);
              show(three.data(), 3);
              show(c.mass.data(), 3);
              measured(c.mass);
              front(c.mass, c.mass);
              show(c.points.data(), 6);
              show(c.mass.data(), 3);
              show(a, 6);
            }
            """)
        .parallelizes(Mode.OPENMP_GPU, all)
        .parallelizes(Mode.OPENACC, all)
        .leaves(Mode.OPENMP_GPU, "measured", "front", "counted", "local")
        .holdsOnDevices();
  }
}
