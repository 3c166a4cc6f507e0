package heddle.restructure;

import com.google.common.collect.ImmutableList;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.affine.Touch;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Estimates the microseconds that a stage takes on a large GPU, inside some serial loops. A phase
 * takes a barrier, and the longer of its traffic and of what one thread does in turn.
 */
record DeviceTiming(Sizes sizes) {
  static final double BARRIER = 2.5;

  /** One thread's iteration, whose loads mostly wait for the one before. */
  static final double TURN = 0.125;

  private static final double BYTES_EACH = 3e6;
  private static final double TERMS_EACH = 5e6;

  /** What a load takes from the cache if its neighbours have no use for the rest. */
  private static final int SECTOR = 32;

  /** A thread adds up at least this many terms. */
  static final int TERMS = 8;

  double of(Stage stage, List<Row> around) {
    if (stage instanceof Stage.Sequence loop) {
      List<Row> inside = with(around, loop.row());
      return loop.body().stream().mapToDouble(each -> of(each, inside)).sum();
    }
    double turns = turnsOf(stage.steps().get(0), around);
    if (stage instanceof Stage.Product tiles) {
      Contraction product = tiles.product();
      double padded = 1;
      for (Axis axis : List.of(product.i(), product.j())) {
        padded *= Math.max(1, 64 / sizes.of(axis));
      }
      return turns * (2 * BARRIER + sizes.of(product.k()) * TURN / 4)
          + sizes.instancesOf(product.step()) * padded * product.terms().size() / TERMS_EACH;
    }
    Stage.Phase phase = (Stage.Phase) stage;
    double bytes = 0;
    double waits = 0;
    for (Step step : phase.steps()) {
      bytes += sizes.instancesOf(step) * bytesOf(step, phase, around);
      waits +=
          inTurn(step, phase, around).stream().mapToDouble(sizes::of).reduce(1, (a, b) -> a * b);
    }
    // Atomics make a total's last bits differ from run to run, so they must gain much.
    double summing = phase.summed().isPresent() ? 1.5 : 1;
    return summing * (turns * BARRIER + Math.max(bytes / BYTES_EACH, turns * waits * TURN));
  }

  static <T> List<T> with(List<T> some, T last) {
    return ImmutableList.<T>builder().addAll(some).add(last).build();
  }

  double turnsOf(Step step, List<Row> around) {
    double turns = 1;
    for (Row row : around) {
      double[] factors = Basis.coefficientsOf(row.at(step), step);
      double length = 0;
      for (int i = 0; i < factors.length; i++) {
        length += Math.abs(factors[i]) * sizes.of(step.axes().get(i));
      }
      turns *= Math.max(1, length);
    }
    return turns;
  }

  /** The serial loops around a phase, and then those that it spreads. */
  static List<Row> rowsOf(Stage.Phase phase, List<Row> around) {
    List<Row> rows = new ArrayList<>(around);
    phase.spread().forEach(axis -> rows.add(Row.of(axis, phase.steps())));
    return rows;
  }

  /** The loops of a step that are left to each thread. */
  static List<Axis> inTurn(Step step, Stage.Phase phase, List<Row> around) {
    List<Row> rows = rowsOf(phase, around);
    List<Axis> left = new ArrayList<>();
    for (Axis axis : step.axes()) {
      Row row = Row.of(axis, List.of(step));
      if (!new Basis(step, rows).fixes(row)) {
        rows.add(row);
        left.add(axis);
      }
    }
    return left;
  }

  /** What an instance moves, given how neighbouring threads' subscripts differ. */
  private static double bytesOf(Step step, Stage.Phase phase, List<Row> around) {
    if (phase.spread().isEmpty()) {
      return 0;
    }
    double[] along = new Basis(step, rowsOf(phase, around)).direction(around.size());
    double bytes = 0;
    for (Touch touch : step.touches()) {
      boolean jumps = false;
      boolean moves = false;
      for (int i = 0; i < touch.subscripts().size(); i++) {
        Optional<Poly> subscript = touch.subscripts().get(i);
        double gap =
            Math.abs(
                subscript
                    .map(own -> Basis.dot(Basis.coefficientsOf(own, step), along))
                    .orElse(2.0));
        moves |= gap > 0;
        jumps |= gap > (i + 1 == touch.subscripts().size() ? touch.bytes() : 0);
      }
      boolean kept = touch.total() && phase.summed().isPresent();
      bytes += kept ? 0 : jumps ? SECTOR : moves ? touch.bytes() : 1;
    }
    return bytes;
  }
}
