package heddle.clang;

import static heddle.clang.Sources.c;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.ir.Unit;
import org.junit.jupiter.api.Test;

class DirectivesTest {
  @Test
  void branchesKnowWhetherTheyAreCompiled() {
    Unit unit =
        c(
            """
            #if 0
            # ifndef A
            don't
            # endif
            #elif 1
            #else
            #define B
            #endif
            /*
            #error in a comment
            */
            """);
    assertThat(unit.syntax().directives())
        .extracting(directive -> directive.name() + " " + directive.active())
        .containsExactly(
            "if false",
            "ifndef false",
            "endif false",
            "elif true",
            "else false",
            "define false",
            "endif true");
    assertThat(unit.syntax().skipped())
        .extracting(unit.source()::text)
        .containsExactly("# ifndef A\ndon't\n# endif\n", "#define B\n");
  }

  @Test
  void aLineRunsOverContinuationsAndComments() {
    String line = "#  pragma omp /* a\r\n b */ parallel \\\r\n  for if(n>1) // why";
    Unit unit = c("void f(int n) {\r\n  " + line + "\r\n  for (;;) n++;\r\n}");
    var directive = unit.syntax().directives().get(0);
    assertThat(directive.argument()).isEqualTo("omp parallel for if(n>1)");
    assertThat(unit.source().text(directive.range())).isEqualTo(line);
    assertThat(directive.statement().map(unit.source()::text)).contains("for (;;) n++;");
  }

  @Test
  void pragmasComeFromOperatorsAndMacros() {
    Unit unit =
        c(
            """
            #define TEXT(x) #x
            #define OMP(x) _Pragma(TEXT(omp x))
            void f(int n) {
              _Pragma("acc  loop") OMP(simd safelen(4))
              while (n) n--;
            #pragma omp barrier
            }
            """);
    assertThat(unit.syntax().directives())
        .filteredOn(directive -> directive.name().equals("pragma"))
        .extracting(d -> d.argument() + ": " + d.statement().map(unit.source()::text).orElse(""))
        .containsExactly(
            "acc loop: while (n) n--;", "omp simd safelen(4): while (n) n--;", "omp barrier: ");
  }
}
