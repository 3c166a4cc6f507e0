package heddle.scalars;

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

  public boolean isFloating() {
    return variable.type() instanceof CType.Floating;
  }

  /**
   * Whether it is right only from a finite start. Compilers start each thread's extreme at the
   * largest finite number, and combine with a comparison that a NaN doesn't survive.
   */
  public boolean needsFiniteStart() {
    return isFloating() && (operator == Operator.MIN || operator == Operator.MAX);
  }
}
