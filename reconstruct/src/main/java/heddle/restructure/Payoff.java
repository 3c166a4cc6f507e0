package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Dependence;
import heddle.affine.Expansion;
import heddle.affine.Step;
import heddle.plan.Kernel;
import heddle.plan.Machine;
import heddle.restructure.Level.Mode;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Weighs a new order against the source's own with its directives. */
final class Payoff {
  /** How many times as fast the new order must be at the likely sizes. */
  private static final double LEAST_GAIN = 1.2;

  /**
   * The same at the least sizes that the guard lets through, where fixed costs make an estimate
   * roughest. A nest that never gains much needs only the square root of its gain.
   */
  private static final double MARGIN = 1.5;

  private static final double SHRINKING = 0.7;
  private static final double SMALLEST = 8;

  private final AffineNest nest;
  private final Machine machine;
  private final List<Path> original = new ArrayList<>();
  private final Traffic before;
  private final long teamCycles;

  /**
   * Follows the source's order.
   *
   * @param kernels those that the nest has without restructuring
   * @param teamCycles what it takes to have any threads at all
   */
  Payoff(AffineNest nest, Machine machine, List<Kernel> kernels, long teamCycles) {
    this.teamCycles = teamCycles;
    this.nest = nest;
    this.machine = machine;
    this.before =
        new Traffic(
            machine.cacheBytes(), nest.expansions().stream().map(Expansion::array).toList());
    follow(nest.steps(), List.of(), new Order(nest.dependences(), nest.prover()), kernels);
  }

  private void follow(List<Step> steps, List<Level> around, Order order, List<Kernel> kernels) {
    int depth = around.size();
    for (Step step : steps) {
      List<Step> inside = steps.stream().filter(other -> other.depthWith(step) > depth).toList();
      if (inside.isEmpty()) {
        original.add(new Path(step, around, step.number(), Optional.empty()));
      } else if (inside.get(0).equals(step)) {
        Axis axis = step.axes().get(depth);
        Row row = Row.of(axis, inside);
        List<Level> levels = new ArrayList<>(around);
        levels.add(
            Level.over(
                step.number(),
                row,
                0,
                modeOf(axis, inside, order.carriedBy(row, inside), kernels)));
        follow(inside, levels, order.within(row), kernels);
      }
    }
  }

  /** Compilers put an independent innermost loop on lanes by themselves. */
  private static Mode modeOf(
      Axis axis, List<Step> steps, List<Dependence> carried, List<Kernel> kernels) {
    List<Kernel.Level> directives =
        kernels.stream()
            .filter(kernel -> kernel.range().equals(axis.site().source().range()))
            .map(Kernel::level)
            .toList();
    boolean innermost =
        steps.stream().allMatch(step -> step.axes().indexOf(axis) == step.axes().size() - 1);
    if (directives.contains(Kernel.Level.THREADS)) {
      return innermost ? Mode.THREADS_AND_LANES : Mode.THREADS;
    }
    if (innermost && (carried.isEmpty() || directives.contains(Kernel.Level.LANES))) {
      return carried.isEmpty() ? Mode.LANES : Mode.SUM;
    }
    return innermost && carried.stream().anyMatch(Dependence::isRecurrence)
        ? Mode.CHAINED
        : Mode.SERIAL;
  }

  double gainOf(Schedule schedule, Sizes sizes) {
    Timing timing = new Timing(machine, sizes);
    double time =
        timing.of(schedule.paths())
            + (double) (schedule.forks() && machine.threads() > 1 ? teamCycles : 0);
    for (Expansion each : nest.expansions()) {
      List<Axis> axes = new ArrayList<>(each.axes());
      // A scratch array is taken to be as long as the last axis.
      each.scratch().ifPresent(any -> axes.add(nest.axes().get(nest.axes().size() - 1)));
      time += timing.allocating(each.variable().type().bytes(), axes);
    }
    Timing old = new Timing(machine, sizes, before);
    // A guard keeps the directives' threads from work that is too small for them.
    return Math.min(
            old.of(original) + (double) teamCycles,
            old.of(original.stream().map(Path::serial).toList()))
        / time;
  }

  boolean pays(Schedule schedule, Sizes sizes) {
    return gainOf(schedule, sizes) >= LEAST_GAIN;
  }

  /** That each size is as large as it is where the gain runs out, if all shrink by turns. */
  Condition leastSizes(Schedule schedule, Sizes likely) {
    double margin = Math.min(MARGIN, Math.sqrt(gainOf(schedule, likely)));
    Sizes least = likely;
    for (Sizes last = null; !least.equals(last); ) {
      last = least;
      for (var size : last.values().entrySet()) {
        Sizes smaller = least.with(size.getKey(), size.getValue() * SHRINKING);
        if (size.getValue() * SHRINKING >= SMALLEST && gainOf(schedule, smaller) >= margin) {
          least = smaller;
        }
      }
    }
    List<Condition> tests = new ArrayList<>();
    least
        .values()
        .forEach(
            (size, value) ->
                tests.add(
                    Condition.atMost(
                        Poly.of(
                            BigDecimal.valueOf(value)
                                .round(new MathContext(2, RoundingMode.DOWN))
                                .toBigInteger()),
                        nest.coordinates().meaningOf(size))));
    return Condition.all(tests);
  }
}
