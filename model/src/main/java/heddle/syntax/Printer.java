package heddle.syntax;

import static java.util.stream.Collectors.joining;

/** Prints expressions with the parentheses that C needs, and those that compilers warn about. */
final class Printer {
  static final int ANY = 0;
  static final int CONJUNCT = 2;

  private static final int BITWISE = 3;
  private static final int COMPARISON = 4;
  private static final int SHIFT = 5;
  private static final int PREFIX = 8;
  private static final int POSTFIX = 9;

  private Printer() {}

  /** The text of an expression, in parentheses if it binds less tightly than its context. */
  static String print(Expression expression, int context) {
    if (expression instanceof Expression.Binary binary) {
      int own = precedence(binary.operator());
      boolean confusing = own == SHIFT || own == BITWISE;
      int left = confusing ? PREFIX : own == COMPARISON ? own + 1 : own;
      int right = confusing ? PREFIX : own + 1;
      String text =
          operand(binary.left(), left, binary.operator())
              + (" " + binary.operator() + " ")
              + operand(binary.right(), right, binary.operator());
      return group(text, own, context);
    }
    if (expression instanceof Expression.Conditional choice) {
      String text =
          print(choice.test(), ANY + 1)
              + (" ? " + print(choice.then(), ANY + 1))
              + (" : " + print(choice.otherwise(), ANY + 1));
      return group(text, ANY, context);
    }
    if (expression instanceof Expression.Prefix prefix) {
      return group(prefix.operator() + print(prefix.operand(), PREFIX), PREFIX, context);
    }
    if (expression instanceof Expression.Index index) {
      return print(index.array(), POSTFIX) + "[" + print(index.index(), ANY) + "]";
    }
    if (expression instanceof Expression.Member member) {
      return member.owner() instanceof Expression.Prefix prefix && prefix.operator().equals("*")
          ? print(prefix.operand(), POSTFIX) + "->" + member.name()
          : print(member.owner(), POSTFIX) + "." + member.name();
    }
    if (expression instanceof Expression.Call call) {
      return call.arguments().stream()
          .map(Expression::print)
          .collect(joining(", ", call.name() + "(", ")"));
    }
    return ((Expression.Token) expression).text();
  }

  private static String operand(Expression operand, int context, String operator) {
    boolean andInOr =
        operator.equals("||")
            && operand instanceof Expression.Binary inner
            && inner.operator().equals("&&");
    return print(operand, andInOr ? PREFIX : context);
  }

  private static String group(String text, int own, int context) {
    return own < context ? "(" + text + ")" : text;
  }

  private static int precedence(String operator) {
    return switch (operator) {
      case "||" -> 1;
      case "&&" -> CONJUNCT;
      case "&", "|" -> BITWISE;
      case "==", "!=", "<", "<=", ">", ">=" -> COMPARISON;
      case "<<" -> SHIFT;
      case "+", "-" -> 6;
      case "*", "/", "%" -> 7;
      default -> throw new IllegalArgumentException("no operator " + operator);
    };
  }
}
