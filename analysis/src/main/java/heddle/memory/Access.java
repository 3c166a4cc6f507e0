package heddle.memory;

import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.List;

/**
 * A read or a write of memory.
 *
 * @param aliasType its type under C's aliasing rules; empty if it may alias anything
 * @param domain holds of the counters exactly when it runs
 * @param loops the ids of the loops around it, outermost first
 * @param offset its place in the file; in a callee, the place of the outermost call
 * @param instruction its load or store in the routine that holds the region, or -1
 */
public record Access(
    Address address,
    long bytes,
    boolean write,
    String aliasType,
    Condition domain,
    List<Integer> loops,
    int offset,
    int instruction) {

  public Base base() {
    return address.base();
  }

  /** The same access of other bytes. */
  public Access at(Address start, long length) {
    return new Access(start, length, write, aliasType, domain, loops, offset, instruction);
  }

  /** Whether its place is data that changes in a loop. */
  public boolean followsDataIn(int loop) {
    return address.parts().stream()
        .flatMap(part -> part.atoms().stream())
        .anyMatch(
            atom ->
                (atom instanceof Atom.Unknown || atom instanceof Atom.Load)
                    && Poly.of(atom).variesIn(loop));
  }

  /** Whether C's aliasing rules let the two touch the same bytes. */
  public boolean mayAlias(String otherType) {
    return aliasType.isEmpty() || otherType.isEmpty() || aliasType.equals(otherType);
  }

  /** Whether it is known to read a floating-point number. */
  public boolean readsFraction() {
    return !write && (aliasType.equals("double") || aliasType.equals("float"));
  }

  /** The first subscript that it touches in its base's first dimension. */
  public Poly first() {
    return subscript(0);
  }

  /** The last subscript that it touches in its base's first dimension. */
  public Poly last() {
    return subscript(bytes - 1);
  }

  private Poly subscript(long within) {
    return address.rows().isEmpty()
        ? Arithmetic.floor(
            address.bytes().plus(within), BigInteger.valueOf(base().shape().elementBytes()))
        : address.rows().get(0);
  }
}
