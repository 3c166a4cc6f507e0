package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.CalleeLoops;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Variable;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Restates what is known of a callee's region in the terms of a caller's nest, for one call. */
final class Binding {
  private final CalleeLoops.Visit visit;
  private final Set<Variable> unbound;
  private final Set<Atom> steady;
  private boolean failed;

  /**
   * The binding where a visit starts.
   *
   * @param unbound the variables whose values there are not the ones meant
   * @param steady the caller's loads that keep their values all through its region
   */
  Binding(CalleeLoops.Visit visit, Set<Variable> unbound, Set<Atom> steady) {
    this.visit = visit;
    this.unbound = unbound;
    this.steady = steady;
  }

  Poly of(Poly value) throws Refusal {
    return checked(value.map(this::bind));
  }

  Condition of(Condition condition) throws Refusal {
    return checked(condition.map(this::bind));
  }

  /** Where a base starts. */
  Address of(Base base) throws Refusal {
    return checked(place(Address.of(base).map(this::bind)));
  }

  private <T> T checked(T result) throws Refusal {
    if (failed) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "an argument that a guard can't follow"));
    }
    return result;
  }

  /** The values inside the atom are the caller's already. */
  private Poly bind(Atom atom) {
    if (atom instanceof Atom.Entry entry) {
      return orFail(
          Optional.ofNullable(visit.numbers().get(entry.variable()))
              .filter(any -> !unbound.contains(entry.variable())),
          Poly.ONE);
    }
    if (atom instanceof Atom.Load load) {
      Atom own = new Atom.Load(place(load.address()), load.type());
      return Poly.of(orFail(Optional.of(own).filter(steady::contains), own));
    }
    if (atom instanceof Atom.Extent extent) {
      Base base = place(Address.of(extent.base()).map(this::bind)).base();
      failed |= !base.shape().levels().equals(extent.base().shape().levels());
      failed |= extent.dimension() == 0 && !base.equals(extent.base());
      return Poly.of(new Atom.Extent(base, extent.dimension()));
    }
    failed |=
        !(atom instanceof Atom.Macro
            || atom instanceof Atom.Operation
            || atom instanceof Atom.Choice
            || atom instanceof Atom.Wrap);
    return Poly.of(atom);
  }

  /** Moves an address, whose subscripts are the caller's already, to the caller's base. */
  private Address place(Address address) {
    Base base = address.base();
    if (base instanceof Base.Loaded loaded) {
      Base own = new Base.Loaded(place(loaded.address()), loaded.type(), loaded.owned());
      return new Address(own, address.rows(), address.bytes());
    }
    if (!(base instanceof Base.Pointee pointee)) {
      failed |=
          !(base instanceof Base.Storage storage
              && storage.variable().storage() == Variable.Storage.GLOBAL);
      return address;
    }
    return orFail(
        Optional.ofNullable(visit.pointers().get(pointee.variable()))
            .filter(any -> !unbound.contains(pointee.variable()))
            .flatMap(start -> from(start, address)),
        address);
  }

  /** An array of rows must start at a row of the same shape. */
  private static Optional<Address> from(Address start, Address offset) {
    if (offset.rows().isEmpty()) {
      return Optional.of(start.plus(offset.bytes()));
    }
    if (!start.base().shape().levels().equals(offset.base().shape().levels())
        || !start.bytes().isZero()
        || !start.rows().stream().skip(1).allMatch(Poly::isZero)) {
      return Optional.empty();
    }
    return Optional.of(
        new Address(
            start.base(),
            IntStream.range(0, start.rows().size())
                .mapToObj(i -> start.rows().get(i).plus(offset.rows().get(i)))
                .toList(),
            offset.bytes()));
  }

  private <T> T orFail(Optional<T> found, T otherwise) {
    failed |= found.isEmpty();
    return found.orElse(otherwise);
  }
}
