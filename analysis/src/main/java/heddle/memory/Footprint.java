package heddle.memory;

import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.util.List;
import java.util.Optional;

/**
 * What a region touches of one base.
 *
 * @param bounds on the subscript of the base's first dimension; absent if some access has none
 * @param unbounded the accesses that have no bounds
 */
public record Footprint(
    Base base, Optional<Bounds> bounds, List<Access> accesses, List<Access> unbounded) {

  public boolean isRead() {
    return accesses.stream().anyMatch(access -> !access.write());
  }

  public boolean isWritten() {
    return accesses.stream().anyMatch(Access::write);
  }

  /** Bounds that hold without looking at the accesses: those of a declared object. */
  public Optional<Bounds> whole() {
    if (!(base instanceof Base.Storage storage) || hasFlexibleSize(storage.variable().type())) {
      return Optional.empty();
    }
    Poly last = base.shape().array() ? Poly.of(new Atom.Extent(base, 0)).plus(-1) : Poly.ZERO;
    return Optional.of(new Bounds(Poly.ZERO, last, Condition.always(), true));
  }

  private static boolean hasFlexibleSize(CType type) {
    return type instanceof CType.Array array && array.length() < 0 && !array.variable();
  }
}
