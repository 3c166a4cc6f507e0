package heddle.traps;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.LoopResult;
import heddle.testing.Annotated;
import heddle.testing.Build;
import heddle.testing.Mode;
import heddle.testing.Program;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An exception that leaves a parallel region ends the program, so none may. */
class ExceptionTrapsTest {
  /** A loop's line ends in the name that its refusal must give, or in {@code guarded}. */
  private static final String PROGRAM =
      """
      #include <cstdio>
      #include <vector>
      namespace lib { __attribute__((weak)) int outside(int x) { return x; } struct Log { void put(int) const; }; }
      struct Scope { ~Scope() { std::puts("unwound"); } };
      static int check(int x) { if (x == 700) throw x; return x + 1; }
      static int wrap(int x) noexcept { return check(x); }
      static int swallow(int x) { try { return check(x); } catch (int) { return 0; } }
      static int quiet(int x) noexcept { return x + 2; }
      void at(int *a, int n) { std::vector<int> t(700); for (int i = 0; i < n; i++) a[i] = t.at(a[i]); } // std::vector::at
      void fresh(int **p, int n) { for (int i = 0; i < n; i++) p[i] = new int(i); } // new
      void callee(int *a, int n) { for (int i = 0; i < n; i++) a[i] = check(a[i]); } // check
      void unwinding(int *a, int n) { Scope s; for (int i = 0; i < n; i++) a[i] = check(a[i]); } // check
      void lambda(int *a, int n) {
        auto f = [](int x) { return x == 700 ? throw x : -x; };
        for (int i = 0; i < n; i++) a[i] = f(a[i]); // operator()
      }
      void wrapped(int *a, int n) { for (int i = 0; i < n; i++) a[i] = wrap(a[i]); } // wrap
      void swallowed(int *a, int n) { for (int i = 0; i < n; i++) a[i] = swallow(a[i]); } // swallow
      void unknown(int *a, int n) { Scope s; for (int i = 0; i < n; i++) a[i] = lib::outside(i); } // lib::outside
      inline void member(lib::Log log, int n) { for (int i = 0; i < n; i++) log.put(i); } // lib::Log::put
      template <class T> void generic(T *a, int n) { for (int i = 0; i < n; i++) a[i] = check(a[i]); } // check
      void invariant(int *a, int n) { for (int i = 0; i < 999; i++) a[i] = quiet(i) + check(n - 300); } // guarded
      void scanned(int *a, int n) { for (int i = 0; i < n; i++) { if (i * 2 == n) throw i; a[i] = 5; } } // guarded
      void instance(int *a, int n) { generic(a, n); }
      int main() {
        static int a[1000];
        for (auto run : {at, callee, unwinding, lambda, swallowed, instance, invariant, scanned})
          for (int n : {601, 1000}) {
            unsigned hash = 0, i = 0;
            for (int &x : a) x = i++;
            try { run(a, n); } catch (...) { std::puts("caught"); }
            for (int x : a) hash = hash * 31 + x;
            std::printf("%u\\n", hash);
          }
      }
      """;

  @Test
  void aLoopThatMayThrowIsRefusedByNameOrGuarded() {
    Annotated annotated = Program.cpp(PROGRAM).annotate(Mode.OPENMP);
    List<String> lines = PROGRAM.lines().toList();
    for (int line = 1; line <= lines.size(); line++) {
      String text = lines.get(line - 1);
      if (text.endsWith("// guarded")) {
        assertThat(annotated.loopAt(line).verdict()).as(text).isEqualTo(LoopResult.Verdict.GUARDED);
      } else if (text.contains("// ")) {
        LoopResult loop = annotated.loopAt(line);
        assertThat(loop.action()).as(text).isEqualTo(LoopResult.Action.LEFT);
        assertThat(loop.reason().orElseThrow().message())
            .contains("`" + text.substring(text.indexOf("// ") + 3) + "`");
      }
    }
    annotated.assertSameResults(Build.GCC_OPENMP);
  }
}
