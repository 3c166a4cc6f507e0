package heddle.probes;

import heddle.directives.Clause;
import java.util.List;
import java.util.Optional;

/**
 * A variable of which a construct gives each thread its own.
 *
 * @param clauses those that name it; none if the dialect implies the copy
 * @param in whether a copy starts with the original's value
 * @param out whether the original gets the value of the last iteration or section
 * @param operator that of a reduction, as OpenMP spells it
 */
public record Copy(
    Home home,
    Kind kind,
    List<Clause> clauses,
    boolean in,
    boolean out,
    Optional<String> operator) {

  /** Why there is a copy. */
  public enum Kind {
    PLAIN,
    /** It counts a loop that the construct spreads. */
    COUNTER,
    LINEAR,
    REDUCTION,
    /** A scalar that goes to a device by value. The threads there share the one copy. */
    DEVICE
  }

  public String name() {
    return home.variable().name();
  }

  /** Whether the construct writes the original. */
  public boolean writesBack() {
    return out || kind == Kind.REDUCTION;
  }

  /** Whether the construct reads the original. */
  public boolean readsOriginal() {
    return in || kind == Kind.REDUCTION;
  }
}
