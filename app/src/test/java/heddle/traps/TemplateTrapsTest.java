package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import heddle.testing.Run;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A template's copy must run in the instances that were analysed, and in no other. */
class TemplateTrapsTest {
  /** With UNSEEN, each template also gets arguments for which its directive would be wrong. */
  private static final String PROGRAM =
      """
      #include <stdio.h>
      struct Cell { unsigned x; void operator+=(Cell o) { x += o.x; } };
      struct Hash { unsigned x; void operator+=(Hash o) { x = x * 31 + o.x; } };
      namespace app {
      struct Cell { unsigned x; void operator+=(Cell o) { static unsigned last; x += last += o.x; } };
      template <class T> void add(T *a, const T *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
      }
      template <class T> T total(const T *a, int n) {
        T sum = T();
        if (n > 0)
          for (int i = 0; i < n; i++) sum += a[i];
        else
          sum = a[0];
        return sum;
      }
      template <int Back, unsigned long Width> struct Rows {
        static void blend(unsigned *a) {
          for (unsigned long i = Back; i < Width; i++) a[i] += a[i - Back] / 2;
          for (unsigned long i = Back; i < Width; i++) a[i] += a[i - Back] % 3;
        }
      };
      template <class T> void pick(T *a, int n) { for (int i = 1; i < n; i++) a[i] += 1; }
      template <> void pick(long *a, int n) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; }
      template <class T> struct Shadow : app::Cell {
        static void hidden(T *a, int n) { typedef int Shadow; for (Shadow i = 0; i < n; i++) a[i] = 1; }
        friend void befriended(Shadow, T *a, int n) { for (int i = 0; i < n; i++) a[i] = 2; }
      };
      template <class... T> void packed(unsigned *a, int n) { for (int i = 0; i < n; i++) a[i] += sizeof...(T); }
      template <class T> void labelled(T *a, int n) { for (int i = 0; i < n; i++) { if (a[i]) goto next; a[i] = 3; next:; } }
      #ifndef UNSEEN
      struct Optional { unsigned x; };
      #endif
      template <class T> void optional(T *a, int n) { for (int i = 0; i < n; i++) a[i].x = 4; }
      template <class T> void asked(T *a, int n) { for (int i = 0; i < n; i++) a[i] = 5; }
      template <class T> class Box {
        static void secret() {}
       public:
        Box() {}
        template <int Back> static void outside(T *a);
        void overloaded(int) {}
        void overloaded(long) {}
        void member(T *a, int n) { for (int i = 0; i < n; i++) a[i] = 6; }
      };
      template <class U> template <int B> void Box<U>::outside(U *a) {
        for (int i = B; i < 9000; i++) a[i] += a[i - B] / 2;
      }
      template void asked(float *, int);
      template class Box<short>;
      static unsigned a[9000];
      static long b[9000];
      static Cell c[9000];
      int main() {
        Shadow<unsigned>::hidden(a, 9000);
        befriended(Shadow<unsigned>(), a, 10);
        packed<int, char>(a, 9000);
        labelled(a, 9000);
        pick(a, 9000);
        pick(b, 9000);
        Rows<0, 9000>::blend(a);
        Box<unsigned>::outside<0>(a);
        app::add(c, c, 9000);
      #ifdef UNSEEN
        static app::Cell d[9000];
        static Hash e[9000];
        for (int i = 0; i < 9000; i++) d[i].x = e[i].x = i;
        Box<unsigned>::outside<1>(a);
        app::add(d, d, 9000);
        Rows<1, 9000>::blend(a);
        printf("%u %u\\n", d[8999].x, total(e, 9000).x);
      #else
        static Optional f[9000];
        optional(f, 9000);
      #endif
        printf("%u %ld\\n", total(a, 9000), total(b, 9000));
      }
      """;

  private static void assertHolds(Mode mode, String standard, Build... builds) {
    Program program = Program.cpp(PROGRAM);
    Annotated annotated = program.annotate(mode.options().compilerFlags(List.of(standard)).build());
    assertThat(annotated.result().loops())
        .filteredOn(loop -> loop.action() == LoopResult.Action.ANNOTATED)
        .extracting(LoopResult::function)
        .contains("total", "blend", "pick", "asked", "member", "outside")
        .doesNotContain("hidden", "befriended", "packed", "labelled", "optional");
    assertThat(annotated.output().strip().text()).isEqualTo(PROGRAM);
    String expected = Build.REFERENCE.withFlags("-DUNSEEN").run(program).out();
    for (Build build : builds) {
      Run run = build.withFlags(standard, "-DUNSEEN", "-pedantic").run(annotated.output());
      assertThat(run.out()).as(annotated.output().text()).isEqualTo(expected);
      assertThat(run.warnings()).as("warnings of %s", build).isEmpty();
    }
    if (mode == Mode.OPENMP) {
      assertThat(annotated.output().text()).contains("__is_same(T, ::Cell)");
    }
  }

  @Test
  void onThreadsAndBeforeCpp17() {
    assertHolds(Mode.OPENMP, "-std=c++11", Build.GCC_OPENMP, Build.CLANG_RACES);
  }

  @Test
  void onDevices() {
    assertHolds(Mode.OPENMP_GPU, "-std=c++17", Build.CLANG_DEVICE);
    assertHolds(Mode.OPENACC, "-std=c++14", Build.GCC_OPENACC);
  }
}
