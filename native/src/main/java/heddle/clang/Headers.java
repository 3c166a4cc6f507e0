package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import heddle.syntax.Range;
import heddle.syntax.SourceLoop.Header;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/** Recognizes the {@code for} headers that both GCC and Clang accept after an OpenMP directive. */
final class Headers {
  private final Macros macros;
  private final Variables variables;
  private final Effects effects;

  private record Start(Node declaration, Node value) {}

  /** {@code direction} is 1 if the counter must rise, -1 if it must fall, and 0 for {@code !=}. */
  private record Test(Node bound, int direction) {}

  /** {@code amount} is absent for {@code ++} and {@code --}. */
  private record Step(Optional<Node> amount, int sign) {}

  Headers(Macros macros, Variables variables, Effects effects) {
    this.effects = effects;
    this.macros = macros;
    this.variables = variables;
  }

  Optional<Header> of(Node loop) {
    // libclang leaves an empty clause out, and adds a variable that the test declares.
    if (!loop.is(CXCursor_ForStmt) || loop.children().size() != 4 || !loop.last().isInMainFile()) {
      return Optional.empty();
    }
    Start start = start(loop.child(0)).filter(each -> canCount(each.declaration())).orElse(null);
    if (start == null) {
      return Optional.empty();
    }
    Variable counter = variables.declaredBy(start.declaration());
    Test test = test(loop.child(1).unconverted(), counter).orElse(null);
    Step step = step(loop.child(2).unconverted(), counter).orElse(null);
    if (test == null || step == null || !agree(test, step)) {
      return Optional.empty();
    }
    Node[] operands =
        Stream.concat(Stream.of(start.value(), test.bound()), step.amount().stream())
            .toArray(Node[]::new);
    var named = variables.namedIn(operands);
    if (named.contains(counter)
        || !Stream.of(operands).allMatch(each -> isInteger(each) && effects.isPure(each))) {
      return Optional.empty();
    }
    int keyword = loop.start().offset();
    Range range = new Range(keyword, Math.max(keyword, loop.last().start().offset()));
    return Optional.of(new Header(counter, test.direction() == 0, named, range));
  }

  private Optional<Start> start(Node init) {
    if (init.is(CXCursor_DeclStmt) && init.children().size() == 1) {
      Node declaration = init.child(0);
      return declaration
          .initializer()
          .filter(value -> !value.unconverted().is(CXCursor_InitListExpr))
          .filter(value -> !declaration.hasStaticStorage() && hasEqualsSign(declaration))
          .map(value -> new Start(declaration, value));
    }
    Node assignment = init.unconverted();
    return isBinary(assignment, CXBinaryOperator_Assign)
            && assignment.child(0).is(CXCursor_DeclRefExpr)
        ? assignment
            .child(0)
            .referenced()
            .filter(Node::isVariable)
            .map(declaration -> new Start(declaration, assignment.child(1)))
        : Optional.empty();
  }

  /** GCC rejects {@code int i(0)}, which has the same tree as {@code int i = 0}. */
  private boolean hasEqualsSign(Node declaration) {
    List<Token> tokens = macros.expanded(macros.range(declaration));
    String name = declaration.name();
    return IntStream.range(1, tokens.size())
        .anyMatch(i -> tokens.get(i - 1).is(name) && tokens.get(i).is("="));
  }

  private static boolean canCount(Node declaration) {
    CXType type = declaration.type();
    return Types.isInteger(type)
        && type.kind() != CXType_Bool
        && type.kind() != CXType_Enum
        && clang_Type_getSizeOf(type) <= Long.BYTES
        && clang_isVolatileQualifiedType(type) == 0
        && clang_getCursorTLSKind(declaration.cursor()) == CXTLS_None;
  }

  private Optional<Test> test(Node test, Variable counter) {
    if (!test.is(CXCursor_BinaryOperator)) {
      return Optional.empty();
    }
    int direction;
    switch (test.binaryOperator()) {
      case CXBinaryOperator_LT, CXBinaryOperator_LE -> direction = 1;
      case CXBinaryOperator_GT, CXBinaryOperator_GE -> direction = -1;
      case CXBinaryOperator_NE -> direction = 0;
      default -> {
        return Optional.empty();
      }
    }
    if (names(test.child(0), counter)) {
      return Optional.of(new Test(test.child(1), direction));
    }
    return names(test.child(1), counter)
        ? Optional.of(new Test(test.child(0), -direction))
        : Optional.empty();
  }

  private Optional<Step> step(Node step, Variable counter) {
    if (!Effects.writes(step) || !names(step.child(0), counter)) {
      return Optional.empty();
    }
    if (step.is(CXCursor_UnaryOperator)) {
      int operator = step.unaryOperator();
      boolean up = operator == CXUnaryOperator_PostInc || operator == CXUnaryOperator_PreInc;
      return Optional.of(new Step(Optional.empty(), up ? 1 : -1));
    }
    Node value = step.child(1).unconverted();
    return switch (step.binaryOperator()) {
      case CXBinaryOperator_AddAssign -> by(step.child(1), 1);
      case CXBinaryOperator_SubAssign -> by(step.child(1), -1);
      case CXBinaryOperator_Assign -> sum(value, counter);
      default -> Optional.empty();
    };
  }

  private Optional<Step> sum(Node value, Variable counter) {
    boolean adds = isBinary(value, CXBinaryOperator_Add);
    if ((adds || isBinary(value, CXBinaryOperator_Sub)) && names(value.child(0), counter)) {
      return by(value.child(1), adds ? 1 : -1);
    }
    return adds && names(value.child(1), counter) ? by(value.child(0), 1) : Optional.empty();
  }

  private static Optional<Step> by(Node amount, int sign) {
    return Optional.of(new Step(Optional.of(amount), sign));
  }

  /** Clang rejects a step that it can see leads away from the bound. */
  private static boolean agree(Test test, Step step) {
    if (step.amount().isEmpty()) {
      return test.direction() != -step.sign();
    }
    Node amount = step.amount().get();
    Node bare = amount.unconverted();
    if (test.direction() == 0) {
      return bare.is(CXCursor_IntegerLiteral)
          && !bare.start().inMacro()
          && bare.value().equals(Optional.of(BigInteger.ONE));
    }
    boolean unsigned = Types.isInteger(amount.type()) && !Types.integral(amount.type()).signed();
    return amount
        .value()
        .map(BigInteger::signum)
        .or(() -> unsigned ? Optional.of(1) : Optional.empty())
        .map(sign -> sign * step.sign() == test.direction())
        .orElse(true);
  }

  private boolean names(Node expression, Variable counter) {
    Node bare = expression.unconverted();
    return bare.is(CXCursor_DeclRefExpr) && variables.namedBy(bare).equals(Optional.of(counter));
  }

  private static boolean isInteger(Node operand) {
    return Types.isInteger(operand.type()) && Types.isInteger(operand.unconverted().type());
  }

  private static boolean isBinary(Node node, int operator) {
    return node.is(CXCursor_BinaryOperator) && node.binaryOperator() == operator;
  }
}
