package heddle.simulation;

import heddle.probes.Occurrence;
import heddle.probes.Scope;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * Something that went wrong in a run.
 *
 * @param at the construct that is to blame
 * @param name the array, pointer or variable that it is about
 * @param variable that variable, if it is the memory itself and not a pointer to it
 * @param datum the item of a clause that is to blame
 * @param sites the offsets of the accesses in the probed text
 * @param story who did what
 * @param firm whether it would happen for any sizes and index lists that get this far
 */
public record Incident(
    Kind kind,
    Occurrence at,
    String name,
    Optional<Variable> variable,
    Optional<Scope.Datum> datum,
    List<Integer> sites,
    String story,
    boolean firm) {

  /** What went wrong. */
  public enum Kind {
    /** Nothing orders two accesses, of which one is a write. */
    RACE,
    /** The same, and the barrier that a {@code nowait} takes away would. */
    OVERTAKING,
    /** A vector instruction would run two such accesses in the wrong order. */
    LANES,
    /** A private copy is read before it is set. */
    UNSET,
    /** An original is read after only its copies were set. */
    LOST,
    /** A linear variable moves by another step than its clause says. */
    STEP,
    OUTSIDE_SECTION,
    PAST_OBJECT,
    UNMAPPED,
    /** The device reads what was never copied in. */
    NOT_SENT,
    /** What the device wrote is never copied out. */
    NOT_FETCHED,
    /** What was never set on the device is copied out. */
    CLOBBERED,
    STALE_HOST,
    STALE_DEVICE
  }
}
