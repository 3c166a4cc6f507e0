package heddle.clang;

import static heddle.clang.Sources.c;
import static heddle.clang.Sources.cpp;
import static heddle.clang.Sources.loops;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.ir.Unit;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceLoop.Trait;
import heddle.syntax.Variable;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** In these programs, a loop's line ends in "yes" if the property under test holds for it. */
class LoopsTest {
  @Test
  void canonicalHeaders() {
    assertMarked(
        c(
            """
            #define FOR(i, n) for (int i = 0; i < (n); i++)
            enum e { A, B };
            int g(void);
            static int min(int a, int b) { int m = a; if (b < m) m = b; return m; }
            void f(int n, long m, int i, int j, int *p, volatile int v) {
              for (int k = 0; k < n; k++); // yes
              for (i = n; 0 <= i; --i); // yes
              for (i = 0; i < m; i += j); // yes
              for (i = 0; i < n; i = 2 + i); // yes
              for (i = n; i > 0; i = i - j); // yes
              for (i = 0; i != n; i += 1); // yes
              for (i = p[0]; i < min(n, p[1]); i++); // yes
              FOR(k, n + 1); // yes
              for (i = 0; i != n; i += 2);
              for (i = 0; (i < n); i++);
              for (i = 0; (i) < n; i++);
              for (i = 0; i + 1 < n; i++);
              for (i = 0; i < n; i--);
              for (i = 0; i < n; i += -1);
              for (i = 0; i < n; i = 1 - i);
              for (i = 0; i < n; i *= 2);
              for (i = 0; i < n - i; i++);
              for (i = 0; i < n--; i++);
              for (i = g(); i < n; i++);
              for (i = 0; i < v; i++);
              for (i = 0; i < 2.5; i++);
              for (i = 0, j = 0; i < n; i++);
              for (int k = 0, l = 0; k < n; k++);
              for (; i < n; i++);
              for (enum e k = A; k < B; k++);
              for (int *q = p; q < p + n; q++);
            }
            """),
        loop -> loop.header().isPresent());
  }

  @Test
  void canonicalHeadersInCpp() {
    assertMarked(
        cpp(
            """
            struct V {
              int *begin, *end;
              long size() const { return end - begin; }
              long pop() { return --end - begin; }
              virtual long any() const { return 1; }
            };
            void f(V &v, int &r) {
              for (auto i = 0L; i < v.size(); ++i); // yes
              for (int i = 0; i < v.pop(); ++i);
              for (int i = 0; i < v.any(); ++i);
              for (int i(0); i < 9; ++i);
              for (int i{0}; i < 9; ++i);
              for (r = 0; r < 9; ++r);
            }
            """),
        loop -> loop.header().isPresent());
  }

  @Test
  void aMacroMayHoldPartOfALoopButNothingMore() {
    assertMarked(
        c(
            """
            #define FOR(i, n) for (int i = 0; i < (n); i++)
            #define SET(x) x = 1
            #define ALIAS SET
            #define BLOCK(x) { x = 1; }
            #define WHOLE(x) FOR(i, n) x = 1;
            #define TWO(x) x = 1; x = 2
            #define AFTER(x) x = 0; FOR(i, n)
            #define OTHERWISE else FOR(i, n)
            #define CLOSE(x) x = 1; }
            #define NEST FOR(i, n) FOR(j, n)
            #define ID(x) x
            #define SEMICOLON ;
            void f(int n, int x) {
              FOR(i, n) x++; // yes
              FOR(i, n) SET(x); // yes
              FOR(i, n) ALIAS(x); // yes
              FOR(i, n) x = ID(n); // yes
              FOR(i, n) BLOCK(x); // yes
              WHOLE(x) // yes
              if (x) FOR(i, n) SET(x); else x++; // yes
              FOR(i, n) TWO(x);
              AFTER(x) x++;
              if (x) x++; OTHERWISE x++;
              { FOR(i, n) CLOSE(x)
              NEST x++;
              ID(for (;;) x++;)
              FOR(i, n) x++ SEMICOLON
              x = ({ FOR(i, n) x++; 1; });
            #pragma clang loop unroll(disable)
              FOR(i, n) x++;
            }
            """),
        loop -> loop.is(Trait.DELIMITED));
  }

  @Test
  void aRangeEndsWithItsSemicolon() {
    Unit unit =
        c(
            """
            #define SET(x) do { x = 1; } while (0)
            void f(int n) {
              while (n) if (n) n--; else SET(n) /* late */ ;
              do n++; while (n);;
              for (;;) {};
            }
            """);
    assertThat(loops(unit))
        .extracting(loop -> unit.source().text(loop.range()))
        .containsExactly(
            "while (n) if (n) n--; else SET(n) /* late */ ;", "do n++; while (n);", "for (;;) {}");
  }

  @Test
  void exits() {
    assertMarked(
        c(
            """
            void f(int n) {
              while (n) if (0) return; // yes
              while (n) break; // yes
              while (n) goto out; // yes
              while (n) switch (n) { case 1: break; }
              while (n) { goto next; next: continue; }
              while (n) do break; while (0);
              out:;
            }
            """),
        loop -> loop.is(Trait.HAS_EXIT));
  }

  @Test
  void traitsAndMentions() {
    List<SourceLoop> loops =
        loops(
            c(
                """
                #define BUMP g++
                int g;
                void f(int n) {
                  while (n) { while (n) BUMP; while (n) { static int s; } }
                  switch (n) while (n) { case 1:; int a[n]; }
                #ifdef X
                  while (!n) {
                #else
                  while (n) {
                #endif
                  }
                }
                """));
    assertThat(loops)
        .extracting(loop -> loop.traits().toString())
        .containsExactly(
            "[DELIMITED, IN_BLOCK, ONLY_LOOPS, HAS_STATIC]",
            "[DELIMITED, IN_BLOCK]",
            "[DELIMITED, IN_BLOCK, FOLLOWS_LOOP, HAS_STATIC]",
            "[DELIMITED, HAS_LABEL, HAS_VARIABLE_TYPE]",
            "[DELIMITED, IN_BLOCK]");
    assertThat(loops.get(1).mentions()).extracting(Variable::name).containsExactly("n", "g");
  }

  @Test
  void neighboursAreTheStatementsThatCanMoveAsAWhole() {
    Unit unit =
        c(
            """
            void f(int n, int *a) {
              a[0] = 0;
              for (int t = 0; t < n; t++) {
                a[1] = 1;
                int x = 2;
                while (a[x]) a[x]--;
                if (n > 3) continue;
                if (n > 4) for (;;) break;
                while (a[5]) a[5]--;
                if (n > 6) return;
                a = (int[9]){0};
                a = __builtin_alloca(99);
                a[7] = 7;
              }
              a[8] = 8;
              while (a[9]) a[9]--;
              a[10] = 10;
            }
            """);
    assertThat(loops(unit))
        .map(loop -> loop.neighbours().stream().map(unit.source()::text).toList().toString())
        .containsExactly(
            "[]", "[a[1] = 1;]", "[]", "[if (n > 4) for (;;) break;, a[7] = 7;]", "[a[8] = 8;]");
  }

  private static void assertMarked(Unit unit, Predicate<SourceLoop> property) {
    assertThat(loops(unit)).isNotEmpty();
    for (SourceLoop loop : loops(unit)) {
      var source = unit.source();
      String line = source.text(source.lineRange(source.line(loop.range().start())));
      assertThat(property.test(loop)).as(line).isEqualTo(line.endsWith("// yes"));
    }
  }
}
