package heddle.clang;

import static heddle.clang.Sources.c;
import static heddle.clang.Sources.code;
import static heddle.clang.Sources.cpp;
import static heddle.clang.Sources.details;
import static heddle.clang.Sources.function;
import static heddle.clang.Sources.loops;
import static heddle.clang.Sources.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.ir.Step;
import heddle.ir.Unit;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class IrTest {
  private static final CType INT = new CType.Integral(4, 32, true);

  @Test
  void offsetsAreThoseOfTheUsersBytes() {
    String text =
        "\u00ef\u00bb\u00bf#define N 9\r\n"
            + "void f(int *a) { /* \u00e9 \u00c3\u00a9 */\r"
            + "#line 70 \"parser.y\"\n"
            + "\ta[0] = N; \\\n for (int i = 0; i < N; i++)\r\n"
            + "\t\ta[i] = 1;\n}";
    Unit unit = read(Path.of("a.c"), text.getBytes(ISO_8859_1));

    assertThat(loopStarts(unit, "f")).containsExactly(text.indexOf("for"));
    assertThat(loops(unit).get(0).range().start()).isEqualTo(text.indexOf("for"));
    assertThat(code(unit, "f"))
        .filteredOn(instruction -> instruction.opcode() == Opcode.CALL)
        .extracting(Instruction::offset)
        .containsExactly(text.indexOf("N; \\"), text.indexOf("N; i++"));
    assertThat(slots(unit, "f")).isEqualTo(function(unit, "f").locals());
  }

  @Test
  void theFirstLineCountsItsByteOrderMark() {
    Unit unit = c("\ufeffvoid f(int n) { while (n--); }");
    assertThat(loopStarts(unit, "f")).containsExactly(loops(unit).get(0).range().start());
  }

  @Test
  void aColumnTooFarHasNoOffset() {
    Unit unit = c("void f(int n) {" + " ".repeat(70_000) + "while (n--); }");
    assertThat(loopStarts(unit, "f")).isEmpty();
  }

  @Test
  void unusedFunctionsHaveBodies() {
    assertThat(c("static void f(void) {} inline void g(void) {}").routines())
        .containsOnlyKeys("f", "g");
    assertThat(cpp("inline void f() {} struct S { void g() {} };").routines().values())
        .extracting(routine -> routine.source().orElseThrow().name())
        .containsExactly("f", "g");
  }

  @Test
  void templatesAreGenericButNotLambdas() {
    Unit unit =
        cpp(
            """
            template <class T> void clear(T *a) { for (int i = 0; i < 9; i++) a[i] = 0; }
            void f(int *a, float *b) {
              [&] { for (int i = 0; i < 9; i++) clear(a); }();
              clear(b);
            }
            """);
    assertThat(function(unit, "f").loops()).isEmpty();
    assertThat(function(unit, "f").generic()).isFalse();
    assertThat(function(unit, "clear").generic()).isTrue();
    assertThat(function(unit, "operator()").generic()).isFalse();
    assertThat(loopStarts(unit, "clear")).hasSize(2);
    assertThat(loopStarts(unit, "operator()")).hasSize(1);
  }

  @Test
  void namesakesKeepTheirOwnSlots() {
    Unit unit =
        c(
            """
            #define TWICE { { int t = 1; } { double t = 2; } }
            int g;
            void f(int t) { static int s; TWICE; { extern int g; char t = g + s; } }
            """);
    List<Variable> locals = function(unit, "f").locals();
    assertThat(slots(unit, "f"))
        .isEqualTo(locals.stream().filter(v -> v.name().equals("t")).toList());
    assertThat(unit.globals().values())
        .extracting(global -> global.variable().orElseThrow())
        .containsExactlyInAnyOrder(locals.get(4), locals.get(1));
  }

  @Test
  void anArrayParameterIsAPointer() {
    Unit unit = c("void f(int n, int a[restrict 5][n], int b[][3]) {}");
    assertThat(function(unit, "f").locals())
        .extracting(Variable::type)
        .containsExactly(
            INT,
            new CType.Pointer(8, new CType.Array(-1, INT, -1, true)),
            new CType.Pointer(8, new CType.Array(12, INT, 3, false)));
    assertThat(unit.routines().get("f").parameters())
        .extracting(Routine.Parameter::restrict)
        .containsExactly(false, true, false);
  }

  @Test
  void membersAreNamedAndNoBitFields() {
    Unit unit = c("struct s { int a, b : 3; struct { int c; }; struct s *next; } x;");
    var struct = (CType.Struct) unit.globals().get("x").variable().orElseThrow().type();
    assertThat(unit.syntax().members().get(struct.key()))
        .containsExactly(
            new CType.Member("a", 0, INT),
            new CType.Member("c", 8, INT),
            new CType.Member("next", 16, new CType.Pointer(8, struct)));
  }

  @Test
  void aliasTypesFollowC() {
    String text =
        """
        int i; unsigned u; char c; int *p; double **q; union { int a[2]; float b; } both;
        int __attribute__((may_alias)) typedef any; any m;
        void f(void) { i = 0; u = 0; c = 0; p = 0; q = 0; both.a[1] = 0; m = 0; }
        """;
    assertThat(details(c(text), "f", Detail.Memory.class))
        .extracting(Detail.Memory::aliasType)
        .containsExactly("int", "int", "", "any pointer", "any pointer", "", "");
    assertThat(details(c(text, "-fno-strict-aliasing"), "f", Detail.Memory.class))
        .allMatch(access -> access.aliasType().isEmpty());
  }

  @Test
  void aGlobalWithTwoNamesIsOpaque() {
    Unit unit =
        c(
            """
            int a[4], labelled __asm__("other"), __attribute__((weak)) w;
            extern int b[4] __attribute__((alias("a")));
            struct { int x, y[4]; } s;
            void f(void) { a[1] = 0; b[1] = 0; labelled = 0; w = 0; s.y[2] = 0; }
            """);
    List<Operand> addresses =
        code(unit, "f").stream()
            .filter(instruction -> instruction.opcode() == Opcode.STORE)
            .map(store -> store.operand(1))
            .toList();
    assertThat(addresses.subList(0, 4)).hasOnlyElementsOfType(Operand.Other.class);
    assertThat(((Operand.GlobalAddress) addresses.get(4)).steps())
        .contains(
            new Step(Step.Kind.FIELD, new Operand.Literal(BigInteger.valueOf(4), 64), 1),
            new Step(Step.Kind.ELEMENT, new Operand.Literal(BigInteger.TWO, 64), 4));
  }

  @Test
  void aCallThatDisagreesWithItsCalleeHasNoName() {
    Unit unit = c("int g(); void f(void) { g(1); g(); g(1.0); } int g(a) int a; { return a; }");
    assertThat(details(unit, "f", Detail.Callee.class))
        .extracting(Detail.Callee::name)
        .containsExactly("g", "", "");
  }

  private static List<Integer> loopStarts(Unit unit, String function) {
    return details(unit, function, Detail.Targets.class).stream()
        .map(Detail.Targets::loopStart)
        .filter(start -> start >= 0)
        .toList();
  }

  private static List<Variable> slots(Unit unit, String function) {
    return details(unit, function, Detail.Slot.class).stream()
        .flatMap(slot -> slot.variable().stream())
        .toList();
  }
}
