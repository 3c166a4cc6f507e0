package heddle.restructure;

import com.google.common.collect.ImmutableList;
import heddle.affine.Step;
import java.util.List;
import java.util.Optional;

/**
 * The inside of some new loops.
 *
 * @param depth how many of the source's loops those have settled
 * @param points the loops of a band or a strip that have no place yet
 * @param threaded whether no further loop may start threads
 */
record Position(
    List<Level> levels, Order order, int depth, Stage stage, List<Point> points, boolean threaded) {

  /** A loop, and the most iterations that a tile leaves it, or 0. */
  record Point(Row row, int span) {}

  /** What is around a position. */
  enum Stage {
    /** Only loops of the source. */
    OPEN,
    /** A band, whose points come before any further loop of the source. */
    BAND,
    /** A strip, whose point carries no dependence and so may go anywhere. */
    STRIP
  }

  static Position outside(Order order, boolean threaded) {
    return new Position(List.of(), order, 0, Stage.OPEN, List.of(), threaded);
  }

  boolean isOpen() {
    return stage == Stage.OPEN;
  }

  boolean mayKeepALoop() {
    return stage != Stage.BAND || points.isEmpty();
  }

  /** The source's next loop, if it is around all of some steps. */
  Optional<Row> nextLoopOf(List<Step> steps) {
    return steps.stream().allMatch(step -> step.depthWith(steps.get(0)) > depth)
        ? Optional.of(Row.of(steps.get(0).axes().get(depth), steps))
        : Optional.empty();
  }

  Basis basisOf(Step step) {
    return new Basis(
        step, levels.stream().filter(level -> !level.isTiling()).map(Level::row).toList());
  }

  Position in(List<Level> more, boolean threads) {
    List<Level> all = ImmutableList.<Level>builder().addAll(levels).addAll(more).build();
    return new Position(all, order, depth, stage, points, threaded || threads);
  }

  Position inBand(List<Point> band) {
    return new Position(levels, order, depth, Stage.BAND, band, threaded);
  }

  /** In a strip of the source's next loop. */
  Position sinking(Point point) {
    return new Position(
        levels, order.within(point.row()), depth + 1, Stage.STRIP, List.of(point), threaded);
  }

  /** Past one of its points, or else the source's next loop. */
  Position past(Point point) {
    return new Position(
        levels,
        order.within(point.row()),
        points.contains(point) ? depth : depth + 1,
        stage,
        points.stream().filter(other -> !other.equals(point)).toList(),
        threaded);
  }
}
