package heddle.symbolic;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.BigIntegerMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Evaluates the text of an integer expression with C's precedence and conversions. It evaluates
 * every operand, and fails the test where an operation on 32 bits leaves its type.
 */
final class CInterpreter {
  private static final Pattern TOKEN =
      Pattern.compile("\\((?:long long|signed char|unsigned int)\\)|\\w+|--|[<>=!]=|&&|\\|\\||\\S");

  private static final List<List<String>> LEVELS =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("==", "!="),
          List.of("<", "<=", ">", ">="),
          List.of("+", "-"),
          List.of("*", "/", "%"));

  /** In the order in which the usual arithmetic conversions prefer them. */
  private enum Type {
    INT,
    UNSIGNED,
    LONG
  }

  private record Value(BigInteger number, Type type) {}

  private final String text;
  private final Point at;
  private final Deque<String> tokens = new ArrayDeque<>();
  private boolean beyondLong;

  private CInterpreter(String text, Point at) {
    this.text = text;
    this.at = at;
    TOKEN.matcher(text).results().map(MatchResult::group).forEach(tokens::add);
  }

  /** Empty if something exceeds {@code long long}, which a guard has to rule out first. */
  static Optional<BigInteger> evaluate(String text, Point at) {
    CInterpreter interpreter = new CInterpreter(text, at);
    BigInteger result = interpreter.conditional().number();
    assertThat(interpreter.tokens).as("what is left of %s", text).isEmpty();
    return interpreter.beyondLong ? Optional.empty() : Optional.of(result);
  }

  private Value conditional() {
    Value test = binary(0);
    if (!"?".equals(tokens.peek())) {
      return test;
    }
    tokens.pop();
    Value then = conditional();
    expect(":");
    Value otherwise = conditional();
    return typed((test.number.signum() != 0 ? then : otherwise).number, common(then, otherwise));
  }

  private Value binary(int level) {
    if (level == LEVELS.size()) {
      return unary();
    }
    Value left = binary(level + 1);
    while (!tokens.isEmpty() && LEVELS.get(level).contains(tokens.peek())) {
      String operator = tokens.pop();
      left = apply(left, operator, binary(level + 1));
    }
    return left;
  }

  private Value apply(Value left, String operator, Value right) {
    Type type = common(left, right);
    BigInteger a = typed(left.number, type).number;
    BigInteger b = typed(right.number, type).number;
    return switch (operator) {
      case "+" -> typed(a.add(b), type);
      case "-" -> typed(a.subtract(b), type);
      case "*" -> typed(a.multiply(b), type);
      case "/" -> typed(a.divide(b), type);
      case "%" -> typed(a.remainder(b), type);
      case "<" -> truth(a.compareTo(b) < 0);
      case "<=" -> truth(a.compareTo(b) <= 0);
      case ">" -> truth(a.compareTo(b) > 0);
      case ">=" -> truth(a.compareTo(b) >= 0);
      case "==" -> truth(a.equals(b));
      case "!=" -> truth(!a.equals(b));
      case "&&" -> truth(a.signum() != 0 && b.signum() != 0);
      default -> truth(a.signum() != 0 || b.signum() != 0);
    };
  }

  private Value unary() {
    String token = tokens.pop();
    return switch (token) {
      case "x" -> of(at.x(), Type.INT);
      case "y" -> of(at.y(), Type.INT);
      case "z" -> of(at.z(), Type.UNSIGNED);
      case "(long long)" -> typed(unary().number, Type.LONG);
      case "(signed char)" -> of(unary().number.byteValue(), Type.INT);
      case "(unsigned int)" -> of(unary().number.longValue() & 0xffffffffL, Type.UNSIGNED);
      case "heddle_min", "heddle_max", "heddle_floor", "heddle_pick" -> call(token);
      case "-" -> {
        Value operand = unary();
        yield typed(operand.number.negate(), operand.type);
      }
      case "(" -> {
        Value inner = conditional();
        expect(")");
        yield inner;
      }
      default -> {
        BigInteger number = new BigInteger(token.replace("LL", ""));
        yield typed(number, token.endsWith("LL") || number.bitLength() > 31 ? Type.LONG : Type.INT);
      }
    };
  }

  /** The functions that Heddle defines in its output, which take and give {@code long long}. */
  private Value call(String name) {
    expect("(");
    List<BigInteger> arguments = new ArrayList<>();
    do {
      arguments.add(conditional().number);
    } while (tokens.pop().equals(","));
    BigInteger a = arguments.get(0);
    BigInteger b = arguments.get(1);
    BigInteger result =
        switch (name) {
          case "heddle_min" -> a.min(b);
          case "heddle_max" -> a.max(b);
          case "heddle_floor" -> BigIntegerMath.divide(a, b, RoundingMode.FLOOR);
          default -> a.signum() != 0 ? b : arguments.get(2);
        };
    return typed(result, Type.LONG);
  }

  private void expect(String token) {
    assertThat(tokens.pop()).as("a token of %s", text).isEqualTo(token);
  }

  private Value typed(BigInteger number, Type type) {
    if (type == Type.LONG) {
      beyondLong |= number.bitLength() > 63;
    } else if (!Interval.ofBits(32, type == Type.INT).contains(Interval.of(number))) {
      throw new AssertionError("%s at %s makes the %s %s".formatted(text, at, type, number));
    }
    return new Value(number, type);
  }

  private static Type common(Value a, Value b) {
    return a.type.compareTo(b.type) > 0 ? a.type : b.type;
  }

  private static Value of(long number, Type type) {
    return new Value(BigInteger.valueOf(number), type);
  }

  private static Value truth(boolean holds) {
    return of(holds ? 1 : 0, Type.INT);
  }
}
