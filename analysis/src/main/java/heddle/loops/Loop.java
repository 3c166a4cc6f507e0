package heddle.loops;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.List;
import java.util.Optional;

/**
 * A loop of a nest, also one in a callee.
 *
 * @param id the number of its {@link Atom.Counter}
 * @param header its header block in the region's own routine; -1 in a callee
 * @param around the ids of the nest's loops around it, outermost first
 * @param entry holds exactly when control reaches it
 * @param count how long it runs, if its test alone decides that from values fixed before it
 * @param cost the operations of one iteration, without those of the loops inside
 * @param borrows whether it touches a block that an iteration of a loop around it allocated. The
 *     nest has no accesses to such a block
 */
public record Loop(
    int id,
    int header,
    List<Integer> around,
    Condition entry,
    Optional<Count> count,
    List<Induction> inductions,
    long cost,
    boolean borrows) {

  /**
   * The length of a counted loop.
   *
   * @param stay holds of the counter in just those iterations that pass the test
   * @param trips how many those are, if there are any
   */
  public record Count(Condition stay, Poly trips) {}

  public Atom.Counter counter() {
    return new Atom.Counter(id, false);
  }

  /** Holds when its first iteration passes the test. */
  public Condition runs() {
    return count.orElseThrow().stay().mapValues(value -> value.replace(counter(), Poly.ZERO));
  }

  public boolean encloses(Loop other) {
    return other.around.contains(id);
  }
}
