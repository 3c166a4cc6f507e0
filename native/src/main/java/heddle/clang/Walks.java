package heddle.clang;

import static org.bytedeco.llvm.global.clang.*;

import com.google.common.collect.Streams;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop.Header;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Recognizes the loops over iterators and ranges that both GCC and Clang accept after an OpenMP
 * directive. {@link Headers} has those over built-in pointers.
 */
record Walks(Macros macros, Variables variables, Effects effects, Headers headers) {
  Optional<Header> of(Node loop) {
    if (!loop.last().isInMainFile()) {
      return Optional.empty();
    }
    if (loop.is(CXCursor_CXXForRangeStmt)) {
      return overRange(loop);
    }
    return loop.is(CXCursor_ForStmt) && loop.children().size() == 4
        ? headers.overPointers(loop).or(() -> overIterators(loop))
        : Optional.empty();
  }

  private Optional<Header> overRange(Node loop) {
    List<Variable> hidden = variables.hiddenIn(loop);
    if (hidden.isEmpty()) {
      return Optional.empty();
    }
    Node range = loop.child(1);
    // libclang doesn't show an init statement.
    boolean plain = macros.expanded(Headers.range(loop)).stream().noneMatch(token -> token.is(";"));
    boolean named =
        range.bare().is(CXCursor_DeclRefExpr) || range.bare().is(CXCursor_MemberRefExpr);
    return plain && named && Types.isSequence(range.type()) && effects.isPure(range)
        ? Optional.of(
            new Header(
                hidden.get(1),
                true,
                variables.namedIn(range),
                Headers.range(loop),
                Optional.empty()))
        : Optional.empty();
  }

  private Optional<Header> overIterators(Node loop) {
    Headers.Start start =
        headers.start(loop.child(0)).or(() -> assignment(loop.child(0))).orElse(null);
    if (start == null
        || start.declaration().hasStaticStorage()
        || Library.wrappedPointer(start.declaration().type()).isEmpty()) {
      return Optional.empty();
    }
    Variable counter = variables.declaredBy(start.declaration());
    Headers.Test test = test(loop.child(1), counter).orElse(null);
    Headers.Step step = step(loop.child(2).unconverted(), counter).orElse(null);
    return test == null || step == null
        ? Optional.empty()
        : headers.checked(
            loop, start, test, step, end -> Library.wrappedPointer(end.type()).isPresent());
  }

  private static Optional<Headers.Start> assignment(Node init) {
    Node call = init.unconverted();
    return call.is(CXCursor_CallExpr)
            && call.name().equals("operator=")
            && call.child(0).is(CXCursor_DeclRefExpr)
        ? call.child(0)
            .referenced()
            .filter(Node::isVariable)
            .map(it -> new Headers.Start(it, call.last()))
        : Optional.empty();
  }

  /** C++20 rewrites a comparison into other calls, so the operator is read from the text. */
  private Optional<Headers.Test> test(Node test, Variable counter) {
    Range text = macros.range(test);
    List<Token> tokens = macros.expanded(text);
    if (tokens.size() < 3 || !tokens.get(0).is(counter.name()) || test.end().inMacro()) {
      return Optional.empty();
    }
    String operator = tokens.get(1).text();
    int direction = operator.equals("!=") ? 0 : operator.startsWith("<") ? 1 : -1;
    if (Stream.of("!=", "<", "<=", ">", ">=").noneMatch(operator::equals)) {
      return Optional.empty();
    }
    return Streams.stream(test.subtree())
        .filter(call -> isOperatorOn(call, counter) && call.children().size() == 3)
        .findFirst()
        .filter(call -> call.child(0).start().equals(test.start()))
        .filter(call -> call.last().end().equals(test.end()))
        .map(call -> new Headers.Test(call.last(), direction));
  }

  private Optional<Headers.Step> step(Node step, Variable counter) {
    if (!isOperatorOn(step, counter)) {
      return Optional.empty();
    }
    return switch (step.name()) {
      case "operator++" -> Optional.of(new Headers.Step(Optional.empty(), 1));
      case "operator--" -> Optional.of(new Headers.Step(Optional.empty(), -1));
      case "operator+=" -> Optional.of(new Headers.Step(Optional.of(step.last()), 1));
      case "operator-=" -> Optional.of(new Headers.Step(Optional.of(step.last()), -1));
      default -> Optional.empty();
    };
  }

  /** Whether a node is a library's operator, in operator syntax, on the counter. */
  private boolean isOperatorOn(Node call, Variable counter) {
    return call.is(CXCursor_CallExpr)
        && call.name().startsWith("operator")
        && call.referenced().filter(Node::isInSystemHeader).isPresent()
        && call.children().stream().limit(2).anyMatch(operand -> headers.names(operand, counter))
        && macros.expanded(macros.range(call)).stream().noneMatch(token -> token.is("operator"));
  }
}
