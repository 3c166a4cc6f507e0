package heddle.clang;

import static heddle.clang.Sources.c;
import static heddle.clang.Sources.code;
import static heddle.clang.Sources.cpp;
import static heddle.clang.Sources.details;
import static heddle.clang.Sources.function;
import static heddle.clang.Sources.loops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Unit;
import heddle.syntax.CType;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CppTest {
  private static final CType INT = new CType.Integral(4, 32, true);
  private static final CType INT_POINTER = new CType.Pointer(8, INT);

  @Test
  void libraryTypes() {
    Unit unit =
        cpp(
            """
            #include <array>
            #include <span>
            #include <vector>
            void f(const std::vector<int> &v, std::array<int, 3> a, std::vector<bool> b, std::span<int> s) { v.size(); }""",
            "-std=c++20");
    List<CType> types = function(unit, "f").locals().stream().map(Variable::type).toList();
    assertThat(types.get(0)).isEqualTo(new CType.Reference(8, new CType.Vector(24, INT)));
    assertThat(types.get(1)).isEqualTo(new CType.Array(12, INT, 3, false, true));
    assertThat(members(unit, types.get(2))).isEmpty();
    assertThat(members(unit, types.get(3)))
        .extracting(CType.Member::name, CType.Member::offset)
        .containsExactly(tuple("data()", 0L), tuple("size()", 8L));
  }

  @Test
  void membersAndThis() {
    Unit unit =
        cpp(
            """
            struct First { int hidden; };
            class Base { int secret; protected: int shared; public: int open; };
            class Derived : public First, public Base {
              int hidden;
              void f() {
                for (int i = 0; i < open; i++) shared += hidden;
                for (int i = 0; i < 9; i++);
              }
            };""");
    SourceFunction f = function(unit, "f");
    Variable self = f.locals().get(0);
    assertThat(members(unit, ((CType.Pointer) self.type()).target()))
        .extracting(CType.Member::name, CType.Member::offset, f::mayName, m -> m.owner().isEmpty())
        .containsExactly(
            tuple("secret", 4L, false, false),
            tuple("shared", 8L, true, false),
            tuple("open", 12L, true, true),
            tuple("hidden", 16L, true, false));
    assertThat(f.loops())
        .extracting(loop -> loop.mentions().contains(self))
        .containsExactly(true, false);
    assertThat(uses(unit, "f", self))
        .filteredOn(load -> f.loops().get(0).range().contains(load.offset()))
        .hasSize(3);
  }

  @Test
  void objectsBehindArguments() {
    assertThat(
            objects(
                c("struct S { int a[9]; }; struct S f(struct S s) { struct S r = s; return r; }")))
        .containsExactly("r", "s");
    assertThat(
            objects(cpp("struct S { ~S(); int a; }; S f(S s, S *p) { S r; r.a = s.a; return r; }")))
        .containsExactly("r", "s", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-std=c++11", "-std=c++17", "-std=c++20"})
  void iteratorsArePointers(String standard) {
    Unit unit =
        cpp(
            """
            #include <vector>
            std::vector<int> make();
            void f(std::vector<int> &v, int *a, int n, std::vector<int>::iterator from) {
              int fixed[4];
              for (auto it = v.begin(); it != v.end(); ++it) *it = 0; // yes
              for (std::vector<int>::const_iterator it = v.begin(); it < v.end(); it += 2) n += it[1]; // yes
              for (from = v.begin() + 1; from != v.end(); from++) *from = *(from - 1); // yes
              for (int &x : v) x++; // yes
              for (int x : fixed) n += x; // yes
              for (int *p = a; p < a + n; p++) *p = 0; // yes
              for (int *p = a; p != nullptr; p++);
              for (int x : make());
              for (auto it = v.begin(); it != v.end() && n; ++it);
              for (auto it = v.begin(); !(it == v.end()); ++it);
              for (auto it = v.begin(); it != v.end(); it += 2);
            }""",
            standard);
    for (SourceLoop loop : loops(unit)) {
      String line =
          unit.source().text(unit.source().lineRange(unit.source().line(loop.range().start())));
      assertThat(loop.walk().isPresent()).as(line).isEqualTo(line.endsWith("// yes"));
      assertThat(loop.header()).isEmpty();
      loop.walk()
          .map(SourceLoop.Header::counter)
          .ifPresent(
              counter -> {
                assertThat(counter.type()).isEqualTo(INT_POINTER);
                assertThat(counter.opaque()).isEqualTo(!counter.name().equals("p"));
                assertThat(loop.range().contains(counter.offset()))
                    .isEqualTo(!counter.name().equals("from"));
                assertThat(uses(unit, "f", counter))
                    .as(line)
                    .allMatch(use -> use.detail() instanceof Detail.Memory);
              });
    }
  }

  @Test
  void onlyCallsThatMayThrowJump() {
    Unit unit =
        cpp(
            """
            struct Guard { ~Guard(); };
            void unknown();
            int get(int *a, int i) { return a[i]; }
            int checked(int i) { if (i < 0) unknown(); return i; }
            void f(int *a) { Guard g; for (int i = 0; i < get(a, 0); i++) a[i] = i ? get(a, i) : 1; }
            void g(int *a) { Guard g; for (int i = 0; i < 9; i++) a[i] = checked(get(a, i)); }""");
    assertThat(code(unit, "f"))
        .extracting(Instruction::opcode)
        .doesNotContain(Opcode.JUMP, Opcode.EFFECT);
    assertThat(code(unit, "g")).extracting(Instruction::opcode).contains(Opcode.JUMP);
  }

  @Test
  void capturesAreMembers() {
    Unit unit =
        cpp(
            """
            #define N 8
            class C {
              int size;
              void f(int *a, int n, int sum) {
                const int width = N;
                [&, n, twice = 2 * n] { for (int i = 0; i < n; i++) sum += a[i] * size * twice * width; }();
              }
            };""");
    SourceFunction lambda = function(unit, "operator()");
    Variable closure = lambda.locals().get(0);
    assertThat(closure.opaque()).isTrue();
    assertThat(lambda.loops().get(0).mentions()).contains(closure);
    assertThat(lambda.outerOwner()).isEqualTo(function(unit, "f").owner());
    assertThat(lambda.folded()).extracting(SourceFunction.Folded::spelling).contains("N");
    assertThat(members(unit, ((CType.Pointer) closure.type()).target()))
        .allMatch(member -> member.captured() && lambda.mayName(member))
        .extracting(CType.Member::name, CType.Member::type)
        .containsExactly(
            tuple("n", INT),
            tuple("twice", INT),
            tuple("sum", new CType.Reference(8, INT)),
            tuple("a", new CType.Reference(8, INT_POINTER)),
            tuple("this", function(unit, "f").locals().get(0).type()));
    assertThat(uses(unit, "operator()", closure))
        .filteredOn(load -> lambda.loops().get(0).range().contains(load.offset()))
        .hasSize(5);
  }

  @Test
  void lambdasWithSeveralMeanings() {
    Unit unit =
        cpp(
            """
            void f() { [](auto x) { [] {}(); }(1); }
            template <class T> void g() { [] {}(); }
            constexpr int h() { return [] { return 1; }(); }""");
    assertThat(unit.syntax().functions())
        .filteredOn(function -> function.name().equals("operator()"))
        .extracting(SourceFunction::generic, SourceFunction::constexpr)
        .containsExactly(
            tuple(true, false), tuple(true, false), tuple(true, false), tuple(true, true));
  }

  @Test
  void instancesHaveTheirOwnTypes() {
    Unit unit =
        cpp(
            """
            #define BACK 1
            template <class T, int K> void shift(T *a, T n) { static T last; for (T i = K; i < n; i++) a[i] = last; }
            template <class T> struct Box { T *a; Box(T *p) : a(p) {} void run(); };
            template <class T> void Box<T>::run() { shift<T, BACK>(a, 9); }
            void f(int *a, long *b) { Box<int>(a).run(); Box<long>(b).run(); }""");
    List<SourceFunction> sources =
        unit.routines().values().stream().flatMap(routine -> routine.source().stream()).toList();
    assertThat(sources)
        .filteredOn(SourceFunction::generic)
        .hasSize(6)
        .allMatch(SourceFunction::instance);
    List<SourceFunction> shifts =
        sources.stream().filter(each -> each.name().equals("shift")).toList();
    assertThat(shifts)
        .allMatch(each -> each.range().equals(function(unit, "shift").range()))
        .allMatch(each -> each.folded().stream().anyMatch(pin -> pin.spelling().equals("BACK")))
        .extracting(each -> each.loops().get(0).header().orElseThrow().counter().type().bytes())
        .containsExactly(4L, 8L);
    assertThat(Sources.details(unit, "shift", Detail.Slot.class))
        .allMatch(slot -> slot.variable().isPresent());
    assertThat(unit.globals().values())
        .extracting(global -> global.variable().orElseThrow().type().bytes())
        .containsExactly(4L, 8L);
  }

  private static List<CType.Member> members(Unit unit, CType struct) {
    return unit.syntax().members().getOrDefault(((CType.Struct) struct).key(), List.of());
  }

  private static List<String> objects(Unit unit) {
    return unit.routines().values().stream()
        .flatMap(routine -> routine.parameters().stream())
        .map(parameter -> parameter.object().map(Variable::name).orElse(""))
        .toList();
  }

  /** The instructions that use a variable's slot. */
  private static List<Instruction> uses(Unit unit, String function, Variable variable) {
    List<Instruction> code = code(unit, function);
    Instruction slot =
        code.stream()
            .filter(
                each ->
                    each.detail() instanceof Detail.Slot home
                        && variable.equals(home.variable().orElse(null)))
            .findFirst()
            .orElseThrow();
    return code.stream()
        .filter(each -> each.inputs().contains(new Operand.Result(slot.id())))
        .toList();
  }

  @Test
  void aMinimumOrMaximumThatIsReadAtOnceIsASelection() {
    Unit unit =
        cpp(
            """
            #include <bits/stl_algobase.h>
            double high(double m, double x, double y) { return std::max(std::max(m, x), y + 1); }
            unsigned low(unsigned m, const unsigned *x) { return std::min(m, x[3]); }
            int kept(int a, int b) { const int &r = std::max(a, b); a = b = 0; return r; }
            """);
    assertThat(details(unit, "high", Detail.Comparison.class))
        .extracting(Detail.Comparison::predicate)
        .containsExactly("olt", "olt");
    assertThat(details(unit, "low", Detail.Comparison.class))
        .extracting(Detail.Comparison::predicate)
        .containsExactly("ult");
    assertThat(details(unit, "low", Detail.Callee.class))
        .extracting(Detail.Callee::name)
        .containsExactly("llvm.assume.std.min");
    assertThat(details(unit, "kept", Detail.Comparison.class)).isEmpty();
  }

  @Test
  void onlyPlainDataIsMappable() {
    Unit unit =
        cpp(
            """
            struct Plain { int x; Plain(int); Plain(const Plain &) = default; static int make(); };
            template <class T> struct Counted { T x; static const int size = 1; };
            struct Holder { Counted<int> parts[2]; };
            struct Owner { ~Owner(); };
            struct Heir : Owner {};
            struct Shape { virtual void draw(); };
            void f(Plain *a, Holder *b, Heir *c, Shape *d) {}
            """);
    assertThat(unit.syntax().unmappable())
        .map(key -> key.substring(0, key.indexOf('#')))
        .contains("Holder", "Counted", "Heir", "Shape")
        .doesNotContain("Plain");
  }
}
