package heddle.memory;

import heddle.symbolic.Address;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.Variable;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Which bases can't overlap, going by where their pointers came from. */
public final class Origins {
  /**
   * Where a pointer variable points.
   *
   * @param offset its distance in bytes from the root, if that is known
   */
  public record Derivation(Base root, Optional<Poly> offset) {}

  private final Map<Variable, Derivation> pointers;
  private final BiPredicate<Base, Base> traced;

  /**
   * The origins where a region starts.
   *
   * @param traced the bases that are known in some other way to be different objects
   */
  public Origins(Map<Variable, Derivation> pointers, BiPredicate<Base, Base> traced) {
    this.pointers = pointers;
    this.traced = traced;
  }

  private Derivation of(Base base) {
    Derivation own = new Derivation(base, Optional.of(Poly.ZERO));
    return base instanceof Base.Pointee pointee
        ? pointers.getOrDefault(pointee.variable(), own)
        : own;
  }

  /** Whether two bases lie in different objects, so that no range of one meets one of the other. */
  public boolean areDistinctObjects(Base first, Base second) {
    return haveDistinctRoots(first, second) || traced.test(first, second);
  }

  private boolean haveDistinctRoots(Base first, Base second) {
    Base a = of(first).root();
    Base b = of(second).root();
    if (a instanceof Base.Loaded x && x.owned() && b instanceof Base.Loaded y && y.owned()) {
      Address left = x.address();
      Address right = y.address();
      Poly gap = left.bytes().minus(right.bytes());
      return left.sharesRowWith(right)
          ? gap.isConstant() && !gap.isZero() && !left.variesIn(1)
          : areDistinctObjects(left.base(), right.base());
    }
    return !a.equals(b)
        && ((isObject(a) && isObject(b))
            || (isParameter(a) && isNew(b))
            || (isParameter(b) && isNew(a)));
  }

  /** Whether nothing that is written through one base is touched through the other. */
  public boolean areIndependent(Base first, Base second) {
    Base a = of(first).root();
    Base b = of(second).root();
    return areDistinctObjects(first, second)
        || (!a.equals(b) && (excludes(a, b) || excludes(b, a)));
  }

  /** How many bytes the second base lies above the first, if both come from one pointer. */
  public Optional<Poly> distance(Base first, Base second) {
    Derivation a = of(first);
    Derivation b = of(second);
    return a.root().equals(b.root()) && first.shape().rank() == 1 && second.shape().rank() == 1
        ? a.offset().flatMap(from -> b.offset().map(to -> to.minus(from)))
        : Optional.empty();
  }

  /** A pointer of unknown origin may be based on the restrict one, so only known roots count. */
  private static boolean excludes(Base a, Base b) {
    return (a.is(Base.Origin.RESTRICT_PARAMETER)
            && (isParameter(b) || (isObject(b) && !(b instanceof Base.Loaded))))
        || (a instanceof Base.Storage storage && storage.constant())
        || a.is(Base.Origin.CONSTANT);
  }

  private static boolean isObject(Base base) {
    return base instanceof Base.Storage
        || base.is(Base.Origin.ALLOCATION)
        || (base instanceof Base.Loaded loaded && loaded.owned());
  }

  private static boolean isParameter(Base base) {
    return base.is(Base.Origin.PARAMETER) || base.is(Base.Origin.RESTRICT_PARAMETER);
  }

  /** Whether an object came to be after the function was called. */
  private static boolean isNew(Base base) {
    return base.is(Base.Origin.ALLOCATION)
        || (base instanceof Base.Storage storage
            && storage.variable().storage() == Variable.Storage.AUTOMATIC);
  }
}
