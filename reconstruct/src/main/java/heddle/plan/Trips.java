package heddle.plan;

import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Ranges;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How often the loops of a region run, as polynomials that a guard can spell, or at a guess. */
final class Trips {
  /** The guess for a loop whose length is data. */
  private static final int UNKNOWN_TRIPS = 8;

  /** The guess for a size, where two polynomials must be compared at once. */
  private static final int TYPICAL_SIZE = 1000;

  private final Study study;
  private final Nest nest;
  private final Map<Integer, Poly> known = new HashMap<>();

  Trips(Study study) {
    this.study = study;
    this.nest = study.nest();
  }

  /** The most iterations that one entry of a loop has. */
  Poly of(Loop loop) {
    return known.computeIfAbsent(loop.id(), unused -> most(loop).orElse(Poly.of(UNKNOWN_TRIPS)));
  }

  /** How many lengths are guessed, of a loop and of those inside it. */
  long guessesIn(Loop outer) {
    return nest.loops().stream()
        .filter(loop -> (loop.equals(outer) || outer.encloses(loop)) && most(loop).isEmpty())
        .count();
  }

  /** Absent if it can only be guessed. */
  Optional<Poly> most(Loop loop) {
    return loop.count()
        .flatMap(
            count -> Ranges.of(count.trips(), loop.entry(), nest.id(), study.premises().prover()))
        .map(bounds -> bounds.high().map(this::constantOrSelf))
        .filter(most -> Guard.canSpell(study, most));
  }

  Poly turnsOf(List<Integer> loops) {
    return loops.stream().map(nest::loop).map(this::of).reduce(Poly.ONE, Poly::times);
  }

  /** The iterations that one entry of a loop has, at a guess. */
  BigInteger typicalTrips(Loop loop) {
    return typical(of(loop));
  }

  static BigInteger typical(Poly value) {
    Poly present = value.withPresentMacros();
    return present.terms().entrySet().stream()
        .map(
            term ->
                term.getValue()
                    .multiply(BigInteger.valueOf(TYPICAL_SIZE).pow(term.getKey().degree())))
        .reduce(BigInteger.ZERO, BigInteger::add)
        .abs();
  }

  static boolean isSloped(Loop loop) {
    return loop.count()
        .filter(
            count ->
                count.trips().factors().stream().anyMatch(atom -> atom instanceof Atom.Counter))
        .isPresent();
  }

  /** Whether the loops inside a loop are longer in some of its iterations than in others. */
  boolean isUneven(Loop loop) {
    return nest.loops().stream()
        .filter(loop::encloses)
        .flatMap(inner -> inner.count().stream())
        .anyMatch(count -> count.trips().factors().contains(loop.counter()));
  }

  Poly constantOrSelf(Atom atom) {
    for (Condition fact : study.facts().conjuncts()) {
      if (fact instanceof Condition.Comparison equation
          && equation.relation() == Condition.Relation.EQUAL
          && equation.value().withoutConstant().equals(Poly.of(atom))) {
        return Poly.of(equation.value().constant().negate());
      }
    }
    return Poly.of(atom);
  }

  /**
   * The terms that aren't a factor of a positive one, and so decide the value when sizes are large.
   */
  static Poly leadingTerms(Poly value) {
    // A loop from 1000000 to n is as long as n says only if n is much larger.
    boolean offset = value.degree() == 1 && value.constant().bitLength() > 10;
    return offset
        ? value
        : value.select(
            (term, factor) ->
                value.terms().entrySet().stream()
                    .noneMatch(
                        other ->
                            other.getValue().signum() > 0
                                && other.getKey().degree() > term.degree()
                                && other.getKey().dividedBy(term).isPresent()));
  }
}
