package heddle.loops;

import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How often a test on a counter holds before it first fails.
 *
 * @param premise what must hold before the loop for the counter to move toward its limit
 */
record TripCount(Loop.Count count, Condition premise) {
  /** Solves a conjunction of comparisons, each linear in the counter. */
  static Optional<TripCount> of(Condition test, Atom.Counter counter) {
    List<Condition> stay = new ArrayList<>();
    List<Condition> premises = new ArrayList<>();
    List<Poly> limits = new ArrayList<>();
    for (Condition part : test.conjuncts()) {
      if (!(part instanceof Condition.Comparison comparison)
          || comparison.relation() == Condition.Relation.EQUAL) {
        return Optional.empty();
      }
      Poly slack = comparison.value();
      Poly pace = slack.coefficientOf(counter).map(Poly::negate).orElse(Poly.ZERO);
      Poly room = slack.replace(counter, Poly.ZERO);
      if (comparison.relation() == Condition.Relation.UNEQUAL) {
        // `i != n` is `i < n`, if i starts at or below n and lands on it.
        if (!pace.isConstant() || pace.isZero()) {
          return Optional.empty();
        }
        room = room.times(pace.leadingSign());
        pace = pace.times(pace.leadingSign());
        premises.add(
            Condition.nonNegative(room).and(Condition.zero(Arithmetic.remainder(room, pace))));
        room = room.plus(-1);
      }
      Condition advances = Condition.less(Poly.ZERO, pace);
      if (advances.isFalse() || room.variesIn(counter.loop()) || pace.variesIn(counter.loop())) {
        return Optional.empty();
      }
      premises.add(advances);
      stay.add(Condition.atMost(pace.times(Poly.of(counter)), room));
      limits.add(
          pace.isConstant()
              ? Arithmetic.floor(room, pace.constant()).plus(1)
              : Arithmetic.divide(room.plus(pace), pace));
    }
    return limits.stream()
        .reduce(Arithmetic::min)
        .map(
            trips ->
                new TripCount(new Loop.Count(Condition.all(stay), trips), Condition.all(premises)));
  }
}
