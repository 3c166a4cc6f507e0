package heddle.clang;

import static heddle.clang.Sources.c;
import static heddle.clang.Sources.code;
import static heddle.clang.Sources.cpp;
import static heddle.clang.Sources.function;
import static heddle.clang.Sources.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.ir.MacroSymbol;
import heddle.ir.Opcode;
import heddle.ir.Unit;
import heddle.syntax.CType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MacrosTest {
  @Test
  void integerMacrosBecomeCalls() {
    Unit unit =
        c(
            """
            #include <assert.h>
            #include <limits.h>
            #define M (N + 1u)
            #define AT(i, j) ((i) * N + (j) + 2)
            #define STEP (1.0 / N)
            #define PICK(a, b) b
            #define BOUND PICK(N, n)
            enum { PLAIN, FIRST = N, SECOND };
            static const int twice = 2 * N;
            void direct(int *a) { if (N > 500) a[0] = M; }
            void nested(double *a) { a[AT(1, 2)] = STEP; assert(a[0] < N); }
            void named(int *a) { a[PLAIN] = SECOND + twice; }
            void local(int *a) { const int n = N; a[n] = 0; }
            void none(int n, int *a) { a[BOUND] = INT_MAX; }
            """,
            "-DN=100");
    assertThat(symbols(unit, "direct")).containsExactly("N=100", "M=101");
    assertThat(symbols(unit, "nested")).containsExactly("N=100");
    assertThat(symbols(unit, "named")).containsExactly("SECOND=101", "twice=200");
    assertThat(symbols(unit, "local")).containsExactly("N=100");
    assertThat(symbols(unit, "none")).isEmpty();
    assertThat(unit.syntax().functions()).allMatch(function -> function.folded().isEmpty());
    assertThat(unit.symbols().values())
        .filteredOn(symbol -> symbol.spelling().equals("M"))
        .extracting(MacroSymbol::type)
        .containsExactly(new CType.Integral(4, 32, false));
  }

  @Test
  void extentsStayFixedAndUnreported() {
    Unit unit =
        c(
            """
            #define N 8
            #define M 9
            double a[N], b[M][M];
            void f(double c[N + 0][M + 0]) {
              double z[N];
              for (int i = 0; i < N; i++) z[i] = a[i] + b[i][i] + c[i][i] + sizeof a[0];
            }
            """);
    assertThat(folded(unit, "f")).isEmpty();
    assertThat(code(unit, "f").stream().filter(each -> each.opcode() == Opcode.CALL)).hasSize(1);
  }

  @Test
  void whatStaysANumberIsPinned() {
    Unit unit =
        c(
            """
            #define N 8
            #define LOOSE 2 + 3
            #define JOIN(a, b) a##b
            #define SUFFIXED(a) JOIN(a, L)
            #define BOTH(x) { int t[N]; x = N; }
            typedef double row[N];
            struct s { row r; int k; };
            int label(int x) { switch (x) { case N: return 1; } return 0; }
            int size(row *p) { return sizeof *p; }
            int member(struct s *p) { return p->k; }
            int rows(row *p, row *q) { return p - q; }
            int loose(int x) { return x * LOOSE; }
            long pasted(void) { return SUFFIXED(N); }
            void mixed(int x) { BOTH(x) }
            int stride(int n, int a[][N][n]) { return a[1][1][1]; }
            """);
    for (String name : List.of("label", "size", "member", "rows", "pasted", "mixed", "stride")) {
      assertThat(folded(unit, name)).as(name).containsExactly("N=8");
    }
    assertThat(folded(unit, "loose")).containsExactly("(LOOSE)=5");
  }

  @Test
  void aHeadersFunctionIsPinnedAtTheCall(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("grid.h"),
        """
        #define N 8
        static int width(void) { return N; }
        static int at(int i) { return i * width(); }
        """);
    String text = "#include \"grid.h\"\nint f(int i) { return at(i); }";
    Unit unit = read(directory.resolve("a.c"), text.getBytes(UTF_8));
    assertThat(folded(unit, "f")).containsExactly("N=8");
    assertThat(function(unit, "f").folded().get(0).offset()).isEqualTo(text.indexOf("at("));
  }

  @Test
  void eachDefinitionHasItsOwnScope() {
    String text =
        """
        #define N 1
        int f(void) { return N; }
        #undef N
        #define N 2
        int g(void) { return N; }
        void h(int n) {
          while (n--);
        #define LATE 3
          while (n < LATE) n++;
        }
        """;
    Unit unit = c(text);
    assertThat(symbols(unit, "f")).containsExactly("N=1");
    assertThat(symbols(unit, "g")).containsExactly("N=2");
    assertThat(unit.symbols().values())
        .extracting(symbol -> symbol.scope().end())
        .containsExactly(text.indexOf("#undef"), text.length());
    assertThat(folded(unit, "h")).containsExactly("=3");
  }

  @Test
  void aMacroRestoredByAPragmaIsNotMistaken() {
    Unit unit =
        c(
            """
            #define N 1
            #pragma push_macro("N")
            #undef N
            #define N 2
            #pragma pop_macro("N")
            int f(void) { return N; }
            """);
    assertThat(folded(unit, "f")).contains("=0");
  }

  @Test
  void aCopyThatDoesNotCompileFallsBackToPins() {
    Unit unit =
        c(
            """
            #define N 1
            void g(int n) __attribute__((overloadable, enable_if(n == 1, "")));
            void f(void) { g(N); }
            """);
    assertThat(unit.symbols()).isEmpty();
    assertThat(folded(unit, "f")).containsExactly("N=1");
  }

  @Test
  void cppFoldsInMoreWays() {
    Unit unit =
        cpp(
            """
            #define N 8
            template <int K> struct Box { int size() { return K; } };
            using Eight = Box<N>;
            Eight box;
            int raw[N];
            enum Color { RED = N };
            constexpr int count = N;
            constexpr int get() { return N; }
            namespace inner { const int k = N; }
            int pick(Color), pick(int), optional(int k = N);
            int symbolic() { return count + pick(RED); }
            int subscript(int a[N][N]) { return raw[1] + a[1][1]; }
            int argument() { return box.size(); }
            int range() { for (int x : raw) return x; return 0; }
            int call() { if (get() > 3) return 1; return 0; }
            int qualified() { return inner::k; }
            int defaulted() { return optional(); }
            int local() { const int n = N; return Box<n>().size(); }
            """);
    assertThat(symbols(unit, "symbolic")).containsExactly("count=8", "RED=8");
    assertThat(folded(unit, "symbolic")).isEmpty();
    assertThat(folded(unit, "subscript")).isEmpty();
    for (String name : List.of("argument", "range", "call", "qualified", "defaulted", "local")) {
      assertThat(folded(unit, name)).as(name).containsExactly("N=8");
    }
  }

  private static List<String> symbols(Unit unit, String function) {
    return code(unit, function).stream()
        .map(instruction -> unit.symbols().get(instruction.callee()))
        .filter(Objects::nonNull)
        .map(symbol -> symbol.spelling() + "=" + symbol.value())
        .distinct()
        .toList();
  }

  private static List<String> folded(Unit unit, String function) {
    return function(unit, function).folded().stream()
        .map(folded -> folded.spelling() + "=" + folded.value())
        .distinct()
        .toList();
  }
}
