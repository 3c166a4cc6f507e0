package heddle.affine;

import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Restates a nest's values as affine ones. Each product that is fixed in the nest becomes a
 * parameter, and each counter a function of coordinates. Both are {@link Atom.Local}s, whose range
 * no small coefficient can notice.
 */
public final class Coordinates {
  private static final String COORDINATE = "%x";
  private static final String PARAMETER = "%p";
  private static final String LATER = "'";

  private final int nest;
  private final Map<Monomial, Atom> parameters = new LinkedHashMap<>();
  private final Map<Atom, Poly> meanings = new HashMap<>();
  private final Map<Atom, Poly> counters = new HashMap<>();

  Coordinates(int nest) {
    this.nest = nest;
  }

  static Atom of(int loop) {
    return new Atom.Local(COORDINATE + loop);
  }

  /** Whether an atom is a coordinate, as against a parameter or an operation. */
  public static boolean varies(Atom atom) {
    return atom instanceof Atom.Local local && local.name().startsWith(COORDINATE);
  }

  /** The same coordinate of the later one of two instances. */
  public static Atom later(Atom atom) {
    return varies(atom) ? new Atom.Local(atom.key() + LATER) : atom;
  }

  public static Poly later(Poly value) {
    return value.map(atom -> Poly.of(later(atom)));
  }

  /** Says what a loop's counter is. By default it is that loop's coordinate. */
  void define(Atom counter, Poly value) {
    counters.put(counter, value);
  }

  /** A value of parameters, in the nest's own terms. */
  public Poly meaningOf(Poly value) {
    return value.map(atom -> meanings.getOrDefault(atom, Poly.of(atom)));
  }

  public boolean isParameter(Atom atom) {
    return meanings.containsKey(atom);
  }

  Optional<Poly> restate(Poly value) {
    Poly sum = Poly.ZERO;
    for (Map.Entry<Monomial, BigInteger> term : value.terms().entrySet()) {
      Optional<Poly> factor = restate(term.getKey());
      if (factor.isEmpty() || term.getValue().bitLength() >= Integer.SIZE - 2) {
        return Optional.empty();
      }
      sum = sum.plus(factor.get().times(term.getValue()));
    }
    return Optional.of(sum);
  }

  private Optional<Poly> restate(Monomial term) {
    Poly value = Poly.of(BigInteger.ONE, term);
    if (value.isConstant()) {
      return Optional.of(value);
    }
    if (!value.variesIn(nest)) {
      Atom parameter =
          parameters.computeIfAbsent(term, any -> new Atom.Local(PARAMETER + parameters.size()));
      meanings.put(parameter, value);
      return Optional.of(Poly.of(parameter));
    }
    Atom atom = value.asAtom().orElse(null);
    if (atom instanceof Atom.Counter counter) {
      return Optional.of(counters.getOrDefault(counter, Poly.of(of(counter.loop()))));
    }
    if (atom instanceof Atom.Operation operation
        && List.of(Atom.Operator.MIN, Atom.Operator.MAX, Atom.Operator.FLOOR)
            .contains(operation.operator())) {
      return restate(operation.left())
          .flatMap(
              a ->
                  restate(operation.right())
                      .map(b -> Arithmetic.apply(operation.operator(), a, b)));
    }
    return Optional.empty();
  }

  /** The same condition, if all of it is affine. */
  Optional<Condition> restate(Condition condition) {
    return condition.values().allMatch(value -> restate(value).isPresent())
        ? Optional.of(condition.mapValues(value -> restate(value).orElseThrow()))
        : Optional.empty();
  }

  /** What a condition implies, by those of its conjuncts that bound a polyhedron. */
  Condition weaken(Condition condition) {
    return Condition.all(
        condition.conjuncts().stream()
            .filter(
                part ->
                    part instanceof Condition.Comparison comparison
                        && comparison.relation() != Condition.Relation.UNEQUAL)
            .flatMap(part -> restate(part).stream())
            .toList());
  }
}
