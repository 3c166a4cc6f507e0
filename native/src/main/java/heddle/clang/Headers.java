package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Iterables;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop.Clauses;
import heddle.syntax.SourceLoop.Header;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.clang.CXType;

/** Recognizes the {@code for} headers that both GCC and Clang accept after an OpenMP directive. */
final class Headers {
  private final Lines lines;
  private final Macros macros;
  private final Variables variables;
  private final Effects effects;

  record Start(Node declaration, Node value) {}

  /** {@code direction} is 1 if the counter must rise, -1 if it must fall, and 0 for {@code !=}. */
  record Test(Node bound, int direction) {}

  /** {@code amount} is absent for {@code ++} and {@code --}. */
  record Step(Optional<Node> amount, int sign) {}

  Headers(Lines lines, Macros macros, Variables variables, Effects effects) {
    this.lines = lines;
    this.effects = effects;
    this.macros = macros;
    this.variables = variables;
  }

  Optional<Header> of(Node loop) {
    // libclang leaves an empty clause out, and adds a variable that the test declares.
    if (!loop.is(CXCursor_ForStmt) || loop.children().size() != 4 || !loop.last().isInMainFile()) {
      return Optional.empty();
    }
    return start(loop.child(0))
        .filter(start -> canCount(start.declaration()))
        .flatMap(start -> from(start, loop, Headers::isInteger));
  }

  /** The header of a {@code for} with all three clauses, if its counter is a pointer. */
  Optional<Header> overPointers(Node loop) {
    Start start = start(loop.child(0)).orElse(null);
    if (start == null
        || start.declaration().type().kind() != CXType_Pointer
        || !isPlain(start.declaration())) {
      return Optional.empty();
    }
    CXType element = clang_getUnqualifiedType(clang_getPointeeType(start.declaration().type()));
    return element.kind() == CXType_FunctionProto
            || element.kind() == CXType_FunctionNoProto
            || Types.size(element) <= 0
        ? Optional.empty()
        : from(start, loop, end -> pointsTo(end, element));
  }

  private static boolean pointsTo(Node pointer, CXType element) {
    List<CXType> layers = Types.layers(pointer.unconverted().type());
    return layers.size() > 1
        && clang_equalTypes(clang_getUnqualifiedType(layers.get(1)), element) != 0;
  }

  private Optional<Header> from(Start start, Node loop, Predicate<Node> isEnd) {
    Variable counter = variables.declaredBy(start.declaration());
    Test test = test(loop.child(1).unconverted(), counter).orElse(null);
    Step step = step(loop.child(2).unconverted(), counter).orElse(null);
    return test == null || step == null
        ? Optional.empty()
        : checked(loop, start, test, step, isEnd);
  }

  /**
   * The header with these clauses, if they fit. {@code isEnd} tests the first and the last value.
   */
  Optional<Header> checked(Node loop, Start start, Test test, Step step, Predicate<Node> isEnd) {
    if (!agree(test, step)
        || !isEnd.test(start.value())
        || !isEnd.test(test.bound())
        || !step.amount().map(Headers::isInteger).orElse(true)) {
      return Optional.empty();
    }
    Variable counter = variables.declaredBy(start.declaration());
    Node[] operands =
        Stream.concat(Stream.of(start.value(), test.bound()), step.amount().stream())
            .toArray(Node[]::new);
    var named = variables.namedIn(operands);
    return named.contains(counter) || !Stream.of(operands).allMatch(effects::isPure)
        ? Optional.empty()
        : Optional.of(
            new Header(
                counter,
                test.direction() == 0,
                named,
                range(loop),
                clauses(loop, start, test, step)));
  }

  /** Absent if a macro holds any of the punctuation around the header's values. */
  private Optional<Clauses> clauses(Node loop, Start start, Test test, Step step) {
    Range first = macros.range(start.value());
    Range bound = macros.range(test.bound());
    Optional<Range> amount = step.amount().map(macros::range);
    List<Token> all = lines.code(range(loop));
    if (!Types.isInteger(start.declaration().type())
        || all.size() < 3
        || !all.get(0).is("for")
        || !Iterables.getLast(all).is(")")
        || !around(first, all).equals("= ;")
        || !around(bound, all).matches("[<>!]=? ;|; [<>!]=?")
        || !amount.stream().allMatch(own -> around(own, all).matches("[-+]=? \\)|= \\+"))) {
      return Optional.empty();
    }
    List<Token> specifiers =
        lines.code(new Range(all.get(1).end(), first.start())).stream()
            .takeWhile(token -> !token.is(start.declaration().name()))
            .filter(token -> !token.is("register"))
            .toList();
    boolean deduced = specifiers.stream().anyMatch(token -> token.text().contains("auto"));
    int operator = loop.child(1).unconverted().binaryOperator();
    return Optional.of(
        new Clauses(
            deduced
                ? Libclang.take(clang_getTypeSpelling(start.declaration().type()))
                : Token.join(specifiers),
            first,
            bound,
            amount,
            Iterables.getLast(all).end(),
            test.direction() == 0 ? step.sign() > 0 : test.direction() > 0,
            operator == CXBinaryOperator_LE || operator == CXBinaryOperator_GE));
  }

  /** The tokens on either side of some text. */
  private static String around(Range text, List<Token> all) {
    List<Token> before = all.stream().filter(token -> token.end() <= text.start()).toList();
    return (before.isEmpty() ? "" : Iterables.getLast(before).text())
        + " "
        + all.stream()
            .filter(token -> token.start() >= text.end())
            .map(Token::text)
            .findFirst()
            .orElse("");
  }

  static Range range(Node loop) {
    int keyword = loop.start().offset();
    return new Range(keyword, Math.max(keyword, loop.last().start().offset()));
  }

  Optional<Start> start(Node init) {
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
        && isPlain(declaration);
  }

  private static boolean isPlain(Node declaration) {
    return clang_isVolatileQualifiedType(declaration.type()) == 0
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

  boolean names(Node expression, Variable counter) {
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
