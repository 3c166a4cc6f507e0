package heddle.races;

import java.util.List;
import java.util.Optional;

/**
 * One thing that is wrong with a construct.
 *
 * @param name the variable, array or pointer that it is about
 * @param places offsets into the user's file
 */
public record Fault(
    Flaw flaw, String name, List<Integer> places, Optional<String> witness, Optional<Fix> fix) {
  public String message() {
    return flaw.about(name);
  }

  /** Whether another reading's fault is about the same variable, and has the same cure. */
  public boolean hasTheFixOf(Fault other) {
    return name.equals(other.name) && fix.map(Fix::describe).equals(other.fix.map(Fix::describe));
  }

  public Fault withoutFix() {
    return new Fault(flaw, name, places, witness, Optional.empty());
  }
}
