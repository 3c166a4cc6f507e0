package heddle.plan;

import heddle.symbolic.Base;
import heddle.syntax.Expression;
import heddle.syntax.Variable;
import java.util.Optional;

/**
 * Memory that a device needs.
 *
 * @param section the elements of the first dimension; absent for a whole variable
 */
public record Transfer(
    Base base, Variable variable, Optional<Section> section, Direction direction) {
  /** {@code [start:length]}. */
  public record Section(Expression start, Expression length) {}

  /** Which way it is copied. */
  public enum Direction {
    IN,
    OUT,
    BOTH
  }

  /** As OpenMP and OpenACC both write it. */
  public String print() {
    return variable.name()
        + section
            .map(part -> "[" + part.start().printBound() + ":" + part.length().printBound() + "]")
            .orElse("");
  }
}
