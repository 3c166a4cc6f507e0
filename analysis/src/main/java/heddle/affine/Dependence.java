package heddle.affine;

import com.google.common.collect.Streams;
import heddle.solver.Prover;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The instances of two steps that may touch one cell, with at least one write, in this order.
 *
 * @param pairs holds of the coordinates of {@code from}, and the {@link Coordinates#later} ones of
 *     {@code to}
 */
public record Dependence(Step from, Touch first, Step to, Touch second, Condition pairs) {
  /** Whether it orders only two additions to one total. */
  public boolean isBetweenTerms() {
    return from.equals(to) && first.total() && second.total();
  }

  /** Whether the second reads what the first wrote, a fixed distance away. */
  public boolean isRecurrence() {
    return first.write()
        && to.touches().stream()
            .filter(read -> read.array().equals(first.array()) && (!read.write() || read.total()))
            .anyMatch(read -> read.moving().equals(first.moving()));
  }

  /** The same for fewer pairs. */
  public Dependence where(Condition more) {
    return new Dependence(from, first, to, second, pairs.and(more));
  }

  /** How much later the second instance is by some measure, which has a value for each step. */
  public static Poly distance(Poly from, Poly to) {
    return Coordinates.later(to).minus(from);
  }

  /** One for each pair of touches and each axis that may be the first to tell the two apart. */
  static List<Dependence> among(List<Step> steps, Prover prover) {
    List<Dependence> all = new ArrayList<>();
    for (Step from : steps) {
      for (Step to : steps) {
        List<Condition> orders = ordersOf(from, to);
        Condition both = from.domain().and(to.domain().mapValues(Coordinates::later));
        for (Touch first : orderingTouchesOf(from)) {
          for (Touch second : orderingTouchesOf(to)) {
            if (first.array().equals(second.array()) && (first.write() || second.write())) {
              Condition meeting = both.and(meeting(first, second));
              orders.stream()
                  .map(meeting::and)
                  .filter(pairs -> !prover.refutesCheaply(pairs))
                  .forEach(pairs -> all.add(new Dependence(from, first, to, second, pairs)));
            }
          }
        }
      }
    }
    return all;
  }

  /** A write stands for a read of the same cell by the same instance. */
  private static List<Touch> orderingTouchesOf(Step step) {
    return step.touches().stream()
        .filter(
            read ->
                read.write()
                    || step.touches().stream()
                        .noneMatch(
                            write ->
                                write.write()
                                    && write.goesWith(read)
                                    && write.when().equals(read.when())))
        .toList();
  }

  private static Condition meeting(Touch first, Touch second) {
    Set<Condition> parts = new LinkedHashSet<>();
    Streams.forEachPair(
        first.subscripts().stream(),
        second.subscripts().stream(),
        (Optional<Poly> a, Optional<Poly> b) ->
            a.flatMap(own -> b.map(other -> Condition.zero(distance(own, other))))
                .ifPresent(parts::add));
    return Condition.all(parts).and(first.when()).and(second.when().mapValues(Coordinates::later));
  }

  /** The ways in which an instance of one step may come before one of another. */
  private static List<Condition> ordersOf(Step from, Step to) {
    List<Condition> orders = new ArrayList<>();
    Condition same = Condition.always();
    for (Axis axis : from.axes().subList(0, from.depthWith(to))) {
      Poly gap = distance(axis.order(), axis.order());
      orders.add(same.and(Condition.less(Poly.ZERO, gap)));
      same = same.and(Condition.zero(gap));
    }
    if (from.number() < to.number()) {
      orders.add(same);
    }
    return orders;
  }
}
