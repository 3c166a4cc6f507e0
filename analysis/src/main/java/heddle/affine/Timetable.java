package heddle.affine;

import heddle.solver.Solver;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;

/**
 * When each touch of each instance happens, as a list of coordinates in lexicographic order.
 *
 * <p>{@link #keeps} is the one judge of a new order. It knows nothing of bands or tiles, and asks
 * the solver, not the scheduler.
 */
public interface Timetable {
  /** What a coordinate promises of two instances that agree in all before it. */
  enum Promise {
    /** The one with the lesser value runs first. */
    IN_ORDER,
    /** Nothing. */
    AT_ONCE,
    /** Nothing, but the terms of a total all arrive. */
    SUMMED
  }

  /** One coordinate of time. */
  record Tick(Poly value, Promise promise) {}

  List<Tick> timeOf(Step step, Touch touch);

  /** Whether each dependence of a nest is proved to keep its order. */
  default boolean keeps(AffineNest nest, List<Dependence> dependences) {
    return dependences.stream()
        .map(dependence -> dependence.pairs().and(breach(dependence)))
        .distinct()
        .allMatch(breach -> nest.prover().solve(breach) instanceof Solver.Impossible);
  }

  /** Holds of the pairs whose second instance isn't sure to run after their first. */
  private Condition breach(Dependence dependence) {
    List<Tick> first = timeOf(dependence.from(), dependence.first());
    List<Tick> second = timeOf(dependence.to(), dependence.second());
    List<Condition> ways = new ArrayList<>();
    Condition same = Condition.always();
    for (int i = 0; i < Math.min(first.size(), second.size()) && !same.isFalse(); i++) {
      Poly gap = Dependence.distance(first.get(i).value(), second.get(i).value());
      List<Promise> promises = List.of(first.get(i).promise(), second.get(i).promise());
      if (promises.stream().allMatch(Promise.IN_ORDER::equals)) {
        ways.add(same.and(Condition.less(gap, Poly.ZERO)));
      } else if (promises.contains(Promise.AT_ONCE) || !dependence.isBetweenTerms()) {
        ways.add(same.and(Condition.zero(gap).not()));
      }
      same = same.and(Condition.zero(gap));
    }
    ways.add(same);
    return Condition.any(ways);
  }
}
