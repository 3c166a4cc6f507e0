package heddle.plan;

import heddle.syntax.Expression;
import java.util.Optional;

/**
 * Memory that a device needs.
 *
 * @param name the variable that leads to it
 * @param section the elements of the first dimension; absent for a whole variable
 */
public record Transfer(String name, Optional<Section> section, Direction direction) {

  /** {@code [start:length]}. */
  public record Section(Expression start, Expression length) {}

  /** Which way it is copied. */
  public enum Direction {
    IN,
    OUT,
    BOTH,
    NEITHER;

    int copies() {
      return switch (this) {
        case NEITHER -> 0;
        case IN, OUT -> 1;
        case BOTH -> 2;
      };
    }
  }

  /** The first elements behind a pointer. */
  static Transfer of(Expression pointer, Expression length, Direction direction) {
    return new Transfer(
        pointer.print(), Optional.of(new Section(Expression.of(0), length)), direction);
  }

  /** As OpenMP and OpenACC both write it. */
  public String print() {
    return name
        + section
            .map(part -> "[" + part.start().printBound() + ":" + part.length().printBound() + "]")
            .orElse("");
  }
}
