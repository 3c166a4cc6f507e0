package heddle.dependence;

import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Splits an equation between flat subscripts into one a dimension. If {@code stride * q + r == 0}
 * and {@code |r| < stride}, then both q and r are 0. The strides tried are the counters' factors.
 */
final class Delinearization {
  private static final int MAX_DEPTH = 4;

  private final Conflict conflict;
  private final Premises premises;
  private final boolean mayAssume;
  private Condition assumed = Condition.always();

  /**
   * A splitter for one pair of accesses.
   *
   * @param mayAssume whether a stride may be taken as wide enough, for a guard to test
   */
  Delinearization(Conflict conflict, Premises premises, boolean mayAssume) {
    this.conflict = conflict;
    this.premises = premises;
    this.mayAssume = mayAssume;
  }

  /** What the splits so far have taken for granted. */
  Condition assumed() {
    return assumed;
  }

  /** A condition that is the same as the given one wherever both accesses run. */
  Condition split(Condition overlap) {
    List<Condition> parts = new ArrayList<>();
    for (Condition part : overlap.conjuncts()) {
      parts.add(
          part instanceof Condition.Comparison comparison
                  && comparison.relation() == Condition.Relation.EQUAL
              ? split(comparison.value(), MAX_DEPTH)
              : part);
    }
    return Condition.all(parts);
  }

  private Condition split(Poly difference, int depth) {
    List<Poly> strides = depth == 0 ? List.of() : stridesOf(difference);
    for (boolean assuming : mayAssume ? List.of(false, true) : List.of(false)) {
      for (Poly stride : strides) {
        Poly.Division division = difference.dividedBy(stride);
        Poly nearest =
            stride.isConstant()
                ? Arithmetic.divide(Poly.of(division.remainder().constant()), stride)
                : Poly.ZERO;
        for (Poly shift : List.of(nearest, nearest.plus(1), nearest.plus(-1))) {
          Poly rest = division.remainder().minus(stride.times(shift));
          if (assuming ? assumeNarrow(rest, stride) : isNarrow(rest, stride)) {
            return split(division.quotient().plus(shift), depth - 1).and(split(rest, depth - 1));
          }
        }
      }
    }
    return Condition.zero(difference);
  }

  /** The factors of the counters, the innermost dimension's first. */
  private List<Poly> stridesOf(Poly difference) {
    int loop = conflict.loop().id();
    return difference.factors().stream()
        .filter(atom -> Poly.of(atom).variesIn(loop))
        .flatMap(atom -> difference.coefficientOf(atom).stream())
        .filter(stride -> !stride.isZero() && !stride.variesIn(loop))
        .map(stride -> stride.times(stride.leadingSign()))
        .flatMap(stride -> Stream.of(stride, primitive(stride)))
        .filter(stride -> !stride.equals(Poly.ONE))
        .distinct()
        .sorted(
            Comparator.comparing(Poly::isConstant)
                .thenComparing(Poly::degree)
                .thenComparing(stride -> stride.terms().get(stride.terms().firstKey())))
        .toList();
  }

  private static Poly primitive(Poly stride) {
    return stride.dividedBy(Poly.of(stride.content().gcd(stride.constant()))).quotient();
  }

  private boolean isNarrow(Poly rest, Poly stride) {
    Prover running = premises.prover().assuming(assumed).assuming(conflict.domain());
    Condition narrow = narrow(rest, rest, stride);
    return narrow.conjuncts().stream().allMatch(part -> running.refutesCheaply(part.not()))
        || (Math.max(rest.degree(), stride.degree()) > 1 && running.proves(narrow));
  }

  private boolean assumeNarrow(Poly rest, Poly stride) {
    Optional<Condition> wide =
        premises
            .boundsOf(rest, conflict.domain(), assumed)
            .map(bounds -> narrow(bounds.low(), bounds.high(), stride))
            .flatMap(premises::throughout)
            .filter(condition -> premises.isUseful(assumed.and(condition)));
    wide.ifPresent(condition -> assumed = assumed.and(condition));
    return wide.isPresent();
  }

  private static Condition narrow(Poly low, Poly high, Poly stride) {
    return low.isZero() && high.isZero()
        ? Condition.zero(stride).not()
        : Condition.less(high, stride).and(Condition.less(low.negate(), stride));
  }
}
