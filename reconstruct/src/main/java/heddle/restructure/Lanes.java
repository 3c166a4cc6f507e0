package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Dependence;
import heddle.affine.Step;
import heddle.restructure.Level.Mode;
import java.util.List;

/**
 * Decides how a step's two innermost loops use vector lanes and registers.
 *
 * @param simd whether the target has that directive, without which no compiler reorders a sum
 */
record Lanes(AffineNest nest, boolean simd) {
  /** The mode of an innermost loop, which is the last of those around a position. */
  Mode modeOf(List<Step> group, List<Dependence> carried, Position inside) {
    if (carried.isEmpty()) {
      return Mode.LANES;
    }
    if (group.size() == 1
        && simd
        && !nest.study().subject().exactFloat()
        && group.get(0).straight()
        && carried.stream().allMatch(Dependence::isBetweenTerms)
        && keepsItsTotal(group.get(0), inside.levels(), inside.levels().size() - 1)) {
      return Mode.SUM;
    }
    return carried.stream().anyMatch(Dependence::isRecurrence) ? Mode.CHAINED : Mode.SERIAL;
  }

  /** Jamming pays if just one of the two loops adds to the same total all along. */
  boolean canJam(List<Step> group, Position at, List<Path> body) {
    Path path = body.get(0);
    int depth = at.levels().size();
    return group.size() == 1
        && path.step().accumulation().isPresent()
        && path.step().straight()
        && path.levels().size() == depth + 2
        && path.levels().get(depth + 1).mode().hasLanes()
        && !path.levels().get(depth + 1).mode().hasThreads()
        && at.order().among(group).stream().allMatch(Dependence::isBetweenTerms)
        && keepsItsTotal(path.step(), path.levels(), depth)
            != (path.levels().get(depth + 1).mode() == Mode.SUM);
  }

  /** Whether the text of a step's total means one place in all iterations of one of its loops. */
  private boolean keepsItsTotal(Step step, List<Level> levels, int depth) {
    List<Level> points = levels.stream().filter(level -> !level.isTiling()).toList();
    double[] direction =
        new Basis(step, points.stream().map(Level::row).toList())
            .direction(points.size() - (levels.size() - depth));
    return nest
        .scopeOf(step)
        .keeping(step.accumulation().orElseThrow().targets().get(0).mentions())
        .axes(step)
        .stream()
        .allMatch(axis -> direction[step.axes().indexOf(axis)] == 0);
  }
}
