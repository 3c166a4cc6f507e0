package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.memory.Ranges;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The first cost model: a count of operations as a polynomial in a region's sizes, less what a
 * device would spend on copies and launches.
 */
final class Costs {
  /** The guess for a loop whose length is data. */
  private static final int UNKNOWN_TRIPS = 8;

  /** A copy runs at about 8 GB/s, and a core at about 4 G operations a second. */
  private static final int BYTES_PER_OPERATION = 2;

  /** About 50 microseconds, for a launch and the wait for a kernel too small to fill the device. */
  private static final int LAUNCH = 200_000;

  /** An atomic update that no other thread contends for: about 5 nanoseconds. */
  private static final int ATOMIC = 20;

  /** Two threads save half of the work, so an overhead counts twice. */
  private static final int SERIAL_WEIGHT = 2;

  private final Study study;
  private final Nest nest;
  private final Map<Integer, Poly> trips = new HashMap<>();

  Costs(Study study) {
    this.study = study;
    this.nest = study.nest();
  }

  /** The operations of the whole region. */
  Poly work() {
    return nest.loops().stream()
        .map(loop -> entries(loop).times(tripsOf(loop)).times(loop.cost()))
        .collect(
            Collectors.collectingAndThen(
                Collectors.reducing(Poly.ZERO, Poly::plus), Costs::leadingTerms));
  }

  /** The work, less that of moving each array and starting each kernel. */
  Poly gainOnDevice(List<Loop> kernels, List<Footprint> moved) {
    Poly gain = work();
    for (Loop kernel : kernels) {
      gain = gain.minus(leadingTerms(entries(kernel)).times(LAUNCH));
    }
    for (Footprint footprint : moved) {
      Poly elements =
          footprint.accesses().stream()
              .map(this::elementsOf)
              .max(Comparator.comparingInt(Poly::degree).thenComparing(Poly::constant))
              .orElseThrow();
      long bytes = footprint.base().shape().elementBytes() * (footprint.isWritten() ? 2 : 1);
      gain = gain.minus(leadingTerms(elements).times(Math.max(1, bytes / BYTES_PER_OPERATION)));
    }
    return gain;
  }

  /**
   * What the scans before a region and the atomics in it cost, as work that it must make up for.
   */
  Poly overhead(List<Enforcement.Overhead> scans, List<Proof> proofs) {
    Poly total = Poly.ZERO;
    for (Enforcement.Overhead scan : scans) {
      total = total.plus(turnsOf(scan.loops()).times(scan.operations()));
    }
    for (Access access : nest.accesses()) {
      if (access.write()
          && proofs.stream()
              .flatMap(proof -> proof.remedies().atomics().stream())
              .anyMatch(update -> update.owns(access))) {
        total = total.plus(turnsOf(access.loops()).times(ATOMIC));
      }
    }
    return leadingTerms(total).times(SERIAL_WEIGHT);
  }

  private Poly turnsOf(List<Integer> loops) {
    return loops.stream().map(nest::loop).map(this::tripsOf).reduce(Poly.ONE, Poly::times);
  }

  /** Whether the loops inside a loop are longer in some of its iterations than in others. */
  boolean isUneven(Loop loop) {
    return nest.loops().stream()
        .filter(loop::encloses)
        .flatMap(inner -> inner.count().stream())
        .anyMatch(count -> count.trips().factors().contains(loop.counter()));
  }

  /**
   * Adds the test that a gain is large enough, unless that is decided already.
   *
   * @param what the overhead, for the refusal
   */
  void demand(Poly gain, long least, Guard guard, String what) throws Refusal {

    Poly present = gain.withPresentMacros();
    Poly leading = gain.withoutConstant();
    boolean hopeless =
        present.isConstant()
            ? present.constant().compareTo(BigInteger.valueOf(least)) < 0
            : leading.range().high().compareTo(BigInteger.valueOf(least)) < 0
                || (leading.terms().values().stream().allMatch(factor -> factor.signum() < 0)
                    && work().leadingSign() > 0)
                || study.premises().prover().refutesCheaply(Condition.atMost(Poly.of(least), gain));
    if (hopeless) {
      throw new Refusal(Cause.TOO_SMALL.at(-1, what));
    }
    BigInteger rest = BigInteger.valueOf(least).subtract(gain.constant());
    if (!gain.isConstant() && rest.signum() > 0) {
      guard.estimate(leading, rest);
    }
  }

  private Poly constantOrSelf(Atom atom) {
    for (Condition fact : study.facts().conjuncts()) {
      if (fact instanceof Condition.Comparison equation
          && equation.relation() == Condition.Relation.EQUAL
          && equation.value().withoutConstant().equals(Poly.of(atom))) {
        return Poly.of(equation.value().constant().negate());
      }
    }
    return Poly.of(atom);
  }

  /** The terms that aren't a factor of another, and so decide the value when sizes are large. */
  private static Poly leadingTerms(Poly value) {
    // A loop from 1000000 to n is as long as n says only if n is much larger.
    boolean offset = value.degree() == 1 && value.constant().bitLength() > 10;
    return offset
        ? value
        : value.select(
            (term, factor) ->
                value.terms().keySet().stream()
                    .noneMatch(
                        other ->
                            other.degree() > term.degree() && other.dividedBy(term).isPresent()));
  }

  private Poly entries(Loop loop) {
    return turnsOf(loop.around());
  }

  private Poly elementsOf(Access access) {
    return access.loops().stream()
        .map(nest::loop)
        .filter(
            loop ->
                access.address().parts().stream().anyMatch(part -> part.mentions(loop.counter())))
        .map(this::tripsOf)
        .reduce(Poly.ONE, Poly::times);
  }

  /** The most iterations that one entry of a loop has. */
  private Poly tripsOf(Loop loop) {
    return trips.computeIfAbsent(
        loop.id(),
        unused ->
            loop.count()
                .flatMap(
                    count ->
                        Ranges.of(
                            count.trips(), loop.entry(), nest.id(), study.premises().prover()))
                .map(bounds -> bounds.high().map(this::constantOrSelf))
                .filter(most -> Guard.canSpell(study, most))
                .orElse(Poly.of(UNKNOWN_TRIPS)));
  }
}
