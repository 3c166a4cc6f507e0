package heddle.memory;

import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.Optional;

/** Addresses as numbers, as a guard compares them. */
public final class Locations {
  private Locations() {}

  public static Poly of(Base base) {
    return Poly.of(new Atom.Location(base));
  }

  public static Optional<Poly> of(Address address) {
    return offsetOf(address).map(of(address.base())::plus);
  }

  /** How many bytes an address lies above its base, unless a row's length is set at run time. */
  public static Optional<Poly> offsetOf(Address address) {
    Poly bytes = address.bytes();
    for (int i = 0; i < address.rows().size(); i++) {
      long stride = address.base().shape().levels().get(i).bytes();
      if (stride <= 0 && !address.rows().get(i).isZero()) {
        return Optional.empty();
      }
      bytes = bytes.plus(address.rows().get(i).times(stride));
    }
    return Optional.of(bytes);
  }

  public static boolean areIn(Condition condition) {
    return condition.mentions(atom -> atom instanceof Atom.Location);
  }

  /** No object is so large that a sum or a difference of its addresses wraps around. */
  public static Condition unwrapped(Condition condition) {
    return condition.map(
        atom ->
            atom instanceof Atom.Wrap wrap
                    && wrap.bits() == Long.SIZE
                    && wrap.value().mentions(inner -> inner instanceof Atom.Location)
                ? wrap.value()
                : Poly.of(atom));
  }
}
