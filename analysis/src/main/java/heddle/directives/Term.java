package heddle.directives;

import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An expression in a clause, with its macros expanded and without its parentheses.
 *
 * @param symbol what {@link Form} says for each form
 * @param variable the one that a name means
 * @param value that of an integer literal, an enumerator or a constant variable
 * @param text as the user wrote it, with its parentheses and, where it holds whole uses, its macros
 */
public record Term(
    Form form,
    String symbol,
    List<Term> operands,
    Optional<Variable> variable,
    Optional<BigInteger> value,
    String text,
    Range range) {
  /** The shape of a term. */
  public enum Form {
    /** The symbol is an identifier, perhaps qualified. */
    NAME,
    /** The symbol is a number, a character or a string. */
    LITERAL,
    /** The symbol is a macro, whose whole expansion is the operand. */
    MACRO,
    /** The symbol is one of {@code + - ! ~ * & sizeof}. */
    UNARY,
    /** The symbol is the operator. */
    BINARY,
    /** {@code a ? b : c}. */
    CONDITIONAL,
    /** {@code a[b]}. */
    INDEX,
    /** The symbol is a member of the operand. {@code p->m} is a member of {@code *p}. */
    MEMBER,
    /** The first operand is called with the others. Heddle's own macros are calls. */
    CALL,
    /** The symbol is the type to which the operand is converted. */
    CAST,
    /** The symbol is a type, as under {@code sizeof}. */
    TYPE
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  /** What is left without the macros around it. */
  public Term expanded() {
    return form == Form.MACRO ? operand(0).expanded() : this;
  }

  /** This term and all those in it. */
  public Stream<Term> andParts() {
    return Stream.concat(Stream.of(this), operands.stream().flatMap(Term::andParts));
  }

  /** Its value in this build, if it is made of integer constants. */
  public Optional<BigInteger> constant() {
    List<BigInteger> known = operands.stream().flatMap(each -> each.constant().stream()).toList();
    if (known.isEmpty() || known.size() < operands.size()) {
      return value;
    }
    BigInteger left = known.get(0);
    BigInteger right = known.get(known.size() - 1);
    return Optional.ofNullable(
        switch (form) {
          case MACRO -> left;
          case UNARY -> symbol.equals("-") ? left.negate() : symbol.equals("+") ? left : null;
          case BINARY ->
              switch (symbol) {
                case "+" -> left.add(right);
                case "-" -> left.subtract(right);
                case "*" -> left.multiply(right);
                case "/" -> right.signum() == 0 ? null : left.divide(right);
                default -> null;
              };
          default -> null;
        });
  }

  /** Its text as an operand of {@code +} or {@code -}. */
  public String summand() {
    Term inner = expanded();
    boolean tight =
        inner.form != Form.CONDITIONAL
            && (inner.form != Form.BINARY || "*/%".contains(inner.symbol));
    return tight || isGrouped(inner.text) ? text : "(" + text + ")";
  }

  private static boolean isGrouped(String text) {
    int depth = 0;
    for (int i = 0; i < text.length() - 1; i++) {
      depth += text.charAt(i) == '(' ? 1 : text.charAt(i) == ')' ? -1 : 0;
      if (depth == 0) {
        return false;
      }
    }
    return depth > 0;
  }

  static Term number(BigInteger value, Range range) {
    String text = value.toString();
    return new Term(
        Form.LITERAL, text, List.of(), Optional.empty(), Optional.of(value), text, range);
  }

  /** This term plus a small number, which is folded into a literal that ends it. */
  public Term plus(int amount) {
    BigInteger more = BigInteger.valueOf(amount);
    if (form == Form.LITERAL && isPlainNumber()) {
      return number(value.orElseThrow().add(more), range);
    }
    Term rest = this;
    if (isSum() && operand(1).isPlainNumber()) {
      BigInteger last = operand(1).value.orElseThrow();
      more = more.add(symbol.equals("+") ? last : last.negate());
      rest = operand(0);
    }
    return more.signum() == 0
        ? rest
        : rest.joined(more.signum() > 0 ? "+" : "-", number(more.abs(), range));
  }

  /** This term plus another. */
  public Term plus(Term other) {
    if (other.isPlainNumber()) {
      return plus(other.value.orElseThrow().intValue());
    }
    return isPlainNumber() ? other.plus(this) : joined("+", other);
  }

  /** This term minus another. */
  public Term minus(Term other) {
    return other.isPlainNumber() ? plus(-other.value.orElseThrow().intValue()) : joined("-", other);
  }

  private boolean isSum() {
    return form == Form.BINARY && (symbol.equals("+") || symbol.equals("-"));
  }

  /** A suffix, as in {@code n - 1LL}, widens the sum that it is in. */
  private boolean isPlainNumber() {
    return form == Form.LITERAL
        && value
            .filter(each -> each.bitLength() < 31 && each.toString().equals(symbol))
            .isPresent();
  }

  private Term joined(String operator, Term right) {
    return new Term(
        Form.BINARY,
        operator,
        List.of(this, right),
        Optional.empty(),
        Optional.empty(),
        (isSum() ? text : summand()) + " " + operator + " " + right.summand(),
        range);
  }
}
