package heddle.memory;

import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.util.stream.Stream;

/**
 * The least and the greatest value of something over the iterations of a region.
 *
 * @param when holds if there is any such iteration; the bounds mean nothing otherwise
 * @param exact whether some iteration reaches each bound whenever {@code when} holds
 */
public record Bounds(Poly low, Poly high, Condition when, boolean exact) {
  /**
   * The loop is undefined if it runs, but compilers reject such a section even if it never does.
   */
  public boolean leaveTheArray(Base base) {
    if (!(base instanceof Base.Storage storage
        && storage.variable().type() instanceof CType.Array array)) {
      return false;
    }
    Poly first = low.withPresentMacros();
    Poly last = high.withPresentMacros();
    return (first.isConstant() && first.leadingSign() < 0)
        || (array.length() >= 0
            && Stream.of(first, last, last.minus(first))
                .anyMatch(end -> end.isConstant() && end.plus(-array.length()).leadingSign() >= 0));
  }
}
