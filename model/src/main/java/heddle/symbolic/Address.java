package heddle.symbolic;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * A place in memory. Extents don't enter it, so it holds for every size that a build declares.
 *
 * @param rows the subscript of each dimension but the last
 * @param bytes the offset in the last dimension
 */
public record Address(Base base, List<Poly> rows, Poly bytes) {
  public static Address of(Base base) {
    return new Address(base, Collections.nCopies(base.shape().rank() - 1, Poly.ZERO), Poly.ZERO);
  }

  public Address plus(Poly offset) {
    return new Address(base, rows, bytes.plus(offset));
  }

  public Address plusRows(int dimension, Poly count) {
    List<Poly> moved = new ArrayList<>(rows);
    moved.set(dimension, rows.get(dimension).plus(count));
    return new Address(base, List.copyOf(moved), bytes);
  }

  /** Whether the two differ at most in their last dimension. */
  public boolean sharesRowWith(Address other) {
    return base.equals(other.base) && rows.equals(other.rows);
  }

  /** All the values that it is computed from, those that locate its base included. */
  public List<Poly> parts() {
    List<Poly> parts = new ArrayList<>(rows);
    parts.add(bytes);
    if (base instanceof Base.Loaded loaded) {
      parts.addAll(loaded.address().parts());
    }
    return parts;
  }

  public boolean variesIn(int loop) {
    return !base.isFixedIn(loop) || parts().stream().anyMatch(part -> part.variesIn(loop));
  }

  public Address map(Function<Atom, Poly> rewrite) {
    return new Address(
        base instanceof Base.Loaded loaded
            ? new Base.Loaded(loaded.address().map(rewrite), loaded.type(), loaded.owned())
            : base,
        rows.stream().map(row -> row.map(rewrite)).toList(),
        bytes.map(rewrite));
  }

  public String key() {
    return base.key() + rows + "+" + bytes;
  }
}
