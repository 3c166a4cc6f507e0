package heddle.isl;

import com.sun.jna.Pointer;
import heddle.solver.Scheduler;
import heddle.solver.Scheduler.Code;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns isl's syntax tree into plain records. Its counters are {@code c0}, {@code c1} and so on.
 */
record AstReader(Isl isl, Notation notation, String prefix) {
  /** {@code isl_ast_node_type}, in its order. */
  private enum Kind {
    NONE,
    FOR,
    IF,
    BLOCK,
    MARK,
    USER
  }

  /** {@code isl_ast_expr_type}, in its order. */
  private enum Form {
    OPERATION,
    NAME,
    NUMBER
  }

  /** {@code isl_ast_expr_op_type}, in its order. */
  private enum Operator {
    AND,
    AND_THEN,
    OR,
    OR_ELSE,
    MAX,
    MIN,
    NEGATE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    EXACT_QUOTIENT,
    FLOOR_QUOTIENT,
    POSITIVE_QUOTIENT,
    POSITIVE_REMAINDER,
    REMAINDER_FOR_A_TEST,
    CONDITIONAL,
    SELECT,
    EQUAL,
    AT_MOST,
    LESS,
    AT_LEAST,
    GREATER,
    CALL
  }

  List<Code> code(Pointer node) throws Isl.Exhausted {
    return switch (Kind.values()[isl.number("ast_node_get_type", node)]) {
      case FOR -> List.of(loop(node));
      case IF ->
          List.of(
              new Scheduler.Branch(
                  test(expression("if_get_cond", node)),
                  child("if_get_then_node", node),
                  isl.number("ast_node_if_has_else_node", node) == 1
                      ? child("if_get_else_node", node)
                      : List.of()));
      case BLOCK -> block(isl.keep("ast_node_list", "ast_node_block_get_children", node));
      case USER -> {
        List<Pointer> call = operands(expression("user_get_expr", node));
        yield List.of(
            new Scheduler.Run(numberIn(nameOf(call.get(0))), values(call.subList(1, call.size()))));
      }
      case NONE, MARK -> throw new IllegalStateException("isl gave a mark");
    };
  }

  private List<Code> block(Pointer children) throws Isl.Exhausted {
    List<Code> all = new ArrayList<>();
    for (int i = 0; i < isl.number("ast_node_list_size", children); i++) {
      all.addAll(code(isl.keep("ast_node", "ast_node_list_get_at", children, i)));
    }
    return List.copyOf(all);
  }

  private Code loop(Pointer node) throws Isl.Exhausted {
    Pointer name = expression("for_get_iterator", node);
    Poly counter = value(name);
    Poly last = test(expression("for_get_cond", node)).slack().orElseThrow().plus(counter);
    return new Scheduler.Loop(
        numberIn(nameOf(name)),
        counter.asAtom().orElseThrow(),
        value(expression("for_get_init", node)),
        last,
        value(expression("for_get_inc", node)).constant().intValueExact(),
        child("for_get_body", node));
  }

  private List<Code> child(String getter, Pointer node) throws Isl.Exhausted {
    return code(isl.keep("ast_node", "ast_node_" + getter, node));
  }

  private Pointer expression(String getter, Pointer node) throws Isl.Exhausted {
    return isl.keep("ast_expr", "ast_node_" + getter, node);
  }

  private Condition test(Pointer expression) throws Isl.Exhausted {
    if (formOf(expression) != Form.OPERATION) {
      return Condition.zero(value(expression)).not();
    }
    Pointer a = operands(expression).get(0);
    Pointer b = operands(expression).get(1);
    Operator operator = operatorOf(expression);
    return switch (operator) {
      case AND, AND_THEN -> test(a).and(test(b));
      case OR, OR_ELSE -> test(a).or(test(b));
      case EQUAL -> Condition.equal(value(a), value(b));
      case AT_MOST -> Condition.atMost(value(a), value(b));
      case LESS -> Condition.less(value(a), value(b));
      case AT_LEAST -> Condition.atMost(value(b), value(a));
      case GREATER -> Condition.less(value(b), value(a));
      default -> throw new IllegalStateException("isl gave a test by " + operator);
    };
  }

  private Poly value(Pointer expression) throws Isl.Exhausted {
    return switch (formOf(expression)) {
      case NUMBER -> Poly.of(isl.value("ast_expr_get_val", expression));
      case NAME -> {
        String name = nameOf(expression);
        yield Poly.of(
            name.startsWith("c") ? new Atom.Local(prefix + numberIn(name)) : notation.named(name));
      }
      case OPERATION -> operation(operatorOf(expression), operands(expression));
    };
  }

  private Poly operation(Operator operator, List<Pointer> operands) throws Isl.Exhausted {
    if (operator == Operator.CONDITIONAL || operator == Operator.SELECT) {
      return Arithmetic.choose(
          test(operands.get(0)), value(operands.get(1)), value(operands.get(2)));
    }
    List<Poly> values = values(operands);
    Poly a = values.get(0);
    Poly b = values.get(values.size() - 1);
    return switch (operator) {
      case MAX -> values.stream().reduce(Arithmetic::max).orElseThrow();
      case MIN -> values.stream().reduce(Arithmetic::min).orElseThrow();
      case NEGATE -> a.negate();
      case ADD -> a.plus(b);
      case SUBTRACT -> a.minus(b);
      case MULTIPLY -> a.times(b);
      case EXACT_QUOTIENT, FLOOR_QUOTIENT, POSITIVE_QUOTIENT -> Arithmetic.floor(a, b.constant());
      case POSITIVE_REMAINDER, REMAINDER_FOR_A_TEST ->
          a.minus(Arithmetic.floor(a, b.constant()).times(b));
      default -> throw new IllegalStateException("isl gave a value by " + operator);
    };
  }

  private List<Poly> values(List<Pointer> expressions) throws Isl.Exhausted {
    List<Poly> values = new ArrayList<>();
    for (Pointer each : expressions) {
      values.add(value(each));
    }
    return List.copyOf(values);
  }

  private List<Pointer> operands(Pointer operation) throws Isl.Exhausted {
    List<Pointer> operands = new ArrayList<>();
    for (int i = 0; i < isl.number("ast_expr_op_get_n_arg", operation); i++) {
      operands.add(isl.keep("ast_expr", "ast_expr_op_get_arg", operation, i));
    }
    return operands;
  }

  private Form formOf(Pointer expression) {
    return Form.values()[isl.number("ast_expr_get_type", expression)];
  }

  private Operator operatorOf(Pointer operation) {
    return Operator.values()[isl.number("ast_expr_op_get_type", operation)];
  }

  private String nameOf(Pointer expression) throws Isl.Exhausted {
    return isl.text("id_get_name", isl.keep("id", "ast_expr_get_id", expression));
  }

  private static int numberIn(String name) {
    return Integer.parseInt(name.substring(1));
  }
}
