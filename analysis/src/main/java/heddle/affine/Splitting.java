package heddle.affine;

import heddle.solver.Prover;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Splits a step where it writes what all its other instances read. In {@code a[j] += a[k]} only
 * {@code j == k} orders anything, so the instances on either side of it are independent.
 */
public final class Splitting {
  private static final int MAX_STEPS = 12;

  /** The guess for the share of a step's instances that lie on one plane. */
  private static final double ON_A_PLANE = 0.001;

  private Splitting() {}

  /** The same nest with more steps, if it has any to split. */
  public static Optional<AffineNest> of(AffineNest nest) {
    List<Step> steps = new ArrayList<>();
    List<Scope> scopes = new ArrayList<>();
    for (Step step : nest.steps()) {
      List<Step> parts = List.of(step);
      for (Poly plane : planesOf(step, nest.prover())) {
        parts = parts.stream().flatMap(part -> sidesOf(part, plane).stream()).toList();
        if (parts.size() > MAX_STEPS) {
          return Optional.empty();
        }
      }
      for (Step part : parts) {
        if (!nest.prover().refutesCheaply(part.domain())) {
          steps.add(part.with(steps.size(), part.domain(), part.share()));
          scopes.add(nest.scopeOf(step));
        }
      }
    }
    return steps.size() > nest.steps().size() && steps.size() <= MAX_STEPS
        ? Optional.of(nest.with(List.copyOf(steps), List.copyOf(scopes)))
        : Optional.empty();
  }

  private static List<Step> sidesOf(Step step, Poly plane) {
    return List.of(
        step.with(0, step.domain().and(Condition.less(plane, Poly.ZERO)), step.share() / 2),
        step.with(0, step.domain().and(Condition.zero(plane)), step.share() * ON_A_PLANE),
        step.with(0, step.domain().and(Condition.less(Poly.ZERO, plane)), step.share() / 2));
  }

  /** Where a write and a read that differ in one subscript meet, with instances on both sides. */
  private static List<Poly> planesOf(Step step, Prover prover) {
    Prover running = prover.assuming(step.domain());
    return step.touches().stream()
        .filter(Touch::write)
        .flatMap(write -> step.touches().stream().flatMap(read -> gapOf(write, read).stream()))
        .filter(gap -> gap.factors().stream().filter(Coordinates::varies).count() > 1)
        .filter(
            gap ->
                !gap.mentions(atom -> Coordinates.varies(atom) && !step.counters().contains(atom)))
        .filter(
            gap -> !running.provesAtMost(gap, Poly.ZERO) && !running.provesAtMost(Poly.ZERO, gap))
        .distinct()
        .toList();
  }

  private static Optional<Poly> gapOf(Touch write, Touch read) {
    List<Optional<Poly>> own = write.subscripts();
    if (!write.array().equals(read.array()) || read.write()) {
      return Optional.empty();
    }
    List<Optional<Poly>> gaps =
        IntStream.range(0, own.size())
            .mapToObj(i -> own.get(i).flatMap(a -> read.subscripts().get(i).map(a::minus)))
            .filter(gap -> !gap.equals(Optional.of(Poly.ZERO)))
            .toList();
    return gaps.size() == 1 ? gaps.get(0) : Optional.empty();
  }
}
