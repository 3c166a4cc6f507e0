package heddle.scalars;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;

/** A variable that a loop only folds values into, with one operator. */
public record Reduction(Variable variable, Operator operator) {
  /** The operators that OpenMP and OpenACC both have. */
  public enum Operator {
    SUM("+"),
    PRODUCT("*"),
    BIT_AND("&"),
    BIT_OR("|"),
    BIT_XOR("^"),
    AND("&&"),
    OR("||"),
    MIN("min"),
    MAX("max");

    private final String spelling;

    Operator(String spelling) {
      this.spelling = spelling;
    }

    public String spelling() {
      return spelling;
    }
  }

  /** What must hold of the first value: combining with && or || turns any other into 1. */
  Condition start() {
    return (operator == Operator.AND || operator == Operator.OR)
            && variable.type() instanceof CType.Integral type
        ? Condition.within(Poly.of(new Atom.Entry(variable, type)), Interval.of(0, 1))
        : Condition.always();
  }

  public boolean isFloating() {
    return variable.type() instanceof CType.Floating;
  }

  /**
   * Whether it is right only from a finite start. Compilers start each thread's extreme at the
   * largest finite number, and combine with a comparison that a NaN doesn't survive.
   */
  public boolean needsFiniteStart() {
    return needsFiniteStart(variable.type(), operator);
  }

  public static boolean needsFiniteStart(CType type, Operator operator) {
    return type instanceof CType.Floating && (operator == Operator.MIN || operator == Operator.MAX);
  }
}
