package heddle.syntax;

import java.util.List;
import java.util.stream.Stream;

/** A C expression that Heddle writes. {@link #print} is the only place that spells one. */
public sealed interface Expression {
  /** A name, a literal, or text that binds as tightly. */
  record Token(String text) implements Expression {}

  /** A prefix operator, {@code sizeof} or a cast. */
  record Prefix(String operator, Expression operand) implements Expression {}

  /** An infix operator. */
  record Binary(Expression left, String operator, Expression right) implements Expression {}

  /** {@code test ? then : otherwise}. */
  record Conditional(Expression test, Expression then, Expression otherwise)
      implements Expression {}

  /** {@code array[index]}. */
  record Index(Expression array, Expression index) implements Expression {}

  /** {@code owner.name}, printed with an arrow after a dereference. */
  record Member(Expression owner, String name) implements Expression {}

  /** A call of a function or a macro. */
  record Call(String name, List<Expression> arguments) implements Expression {}

  /** The operands of its {@code &&}, or else itself. */
  default List<Expression> conjuncts() {
    return this instanceof Binary both && both.operator().equals("&&")
        ? Stream.concat(both.left().conjuncts().stream(), both.right().conjuncts().stream())
            .toList()
        : List.of(this);
  }

  static Expression of(Object token) {
    return new Token(token.toString());
  }

  /** A value converted to the type of a pointer. The sum has none of the pointer's qualifiers. */
  static Expression castLike(Expression pointer, Expression value) {
    return new Prefix("(__typeof__(" + new Binary(pointer, "+", of(0)).print() + "))", value);
  }

  /** The operands joined by one operator. There must be at least one. */
  static Expression join(String operator, List<Expression> operands) {
    return operands.stream().reduce((a, b) -> new Binary(a, operator, b)).orElseThrow();
  }

  default String print() {
    return Printer.print(this, Printer.ANY);
  }

  /** The text as an operand of {@code &&}. */
  default String printConjunct() {
    return Printer.print(this, Printer.CONJUNCT);
  }

  /** The text where a colon would be misread, as in an array section. */
  default String printBound() {
    return Printer.print(this, Printer.ANY + 1);
  }
}
