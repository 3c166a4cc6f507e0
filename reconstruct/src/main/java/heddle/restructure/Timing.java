package heddle.restructure;

import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.plan.Machine;
import heddle.restructure.Level.Mode;
import java.util.List;

/** Estimates the cycles that some paths take at some sizes. It only has to rank them. */
final class Timing {
  private static final double CYCLES_AN_OPERATION = 0.5;
  private static final int VECTOR_BYTES = 32;

  /** The least time between an addition and the next one to the same total. */
  private static final double LATENCY = 4;

  /** What is left of the loads and stores in a jammed loop. */
  private static final double JAMMED = 0.6;

  /** The cycles to enter a loop: a plain one, one on lanes, and one that then joins their sums. */
  private static final double ENTRY = 6;

  private static final double LANES_ENTRY = 25;
  private static final double SUM_ENTRY = 50;

  /** A fork counts as this part of the least work for threads, which is more than it takes. */
  private static final double FORKS_IN_LEAST_WORK = 5;

  /** The cycles to copy an element into or out of a product's buffers. */
  private static final double PACKING = 3;

  /** The cycles for each byte of fresh memory, which the system must map and clear. */
  private static final double FRESH_BYTE = 0.6;

  private final Machine machine;
  private final Sizes sizes;
  private final Traffic traffic;

  Timing(Machine machine, Sizes sizes) {
    this(machine, sizes, new Traffic(machine.cacheBytes(), List.of()));
  }

  Timing(Machine machine, Sizes sizes, Traffic traffic) {
    this.machine = machine;
    this.sizes = sizes;
    this.traffic = traffic;
  }

  double of(List<Path> paths) {
    List<Walk> walks =
        paths.stream()
            .filter(path -> path.product().isEmpty())
            .map(path -> new Walk(path, sizes))
            .toList();
    double[] waiting = traffic.cycles(walks);
    double total = 0;
    for (int i = 0; i < waiting.length; i++) {
      total += onThreads(walks.get(i), computing(walks.get(i)) + waiting[i], paths);
    }
    for (Path path : paths) {
      total += path.product().map(this::of).orElse(0.0);
    }
    return total;
  }

  /** The cycles to get memory for some bytes in each iteration of some axes. */
  double allocating(long bytes, List<Axis> axes) {
    return axes.stream()
        .mapToDouble(sizes::of)
        .reduce(FRESH_BYTE * (double) bytes, (a, b) -> a * b);
  }

  private double computing(Walk walk) {
    Step step = walk.path.step();
    double each = CYCLES_AN_OPERATION * step.operations();
    if (walk.innermost < 0) {
      return each * walk.instances;
    }
    Mode mode = walk.path.levels().get(walk.innermost).mode();
    long scattered = traffic.scattered(walk);
    double entry = ENTRY;
    if (mode == Mode.CHAINED) {
      each = Math.max(LATENCY, step.accumulation().isPresent() ? each : step.operations());
    } else if (mode.hasLanes() && step.straight() && scattered == 0) {
      long widest = step.touches().stream().mapToLong(touch -> touch.bytes()).max().orElse(1);
      double lanes = (double) VECTOR_BYTES / Math.max(Float.BYTES, widest);
      each = (mode == Mode.SUM ? Math.max(LATENCY, each) : each) / lanes;
      entry = mode == Mode.SUM ? SUM_ENTRY : LANES_ENTRY;
    }
    double cycles =
        (each + CYCLES_AN_OPERATION * (double) scattered) * walk.instances
            + entry * walk.entries(walk.innermost);
    return walk.path.modes().contains(Mode.JAMMED) ? JAMMED * cycles : cycles;
  }

  private double onThreads(Walk walk, double cycles, List<Path> all) {
    List<Level> levels = walk.path.levels();
    for (int depth = 0; depth < levels.size(); depth++) {
      if (levels.get(depth).mode().hasThreads()) {
        double width = walk.trips[depth];
        double forks = walk.entries(depth);
        if (depth > 0 && levels.get(depth - 1).rows().size() > 1) {
          double waves = walk.trips[depth - 1] + width;
          forks *= waves / walk.trips[depth - 1];
          width *= walk.trips[depth - 1] / waves;
        }
        int own = depth;
        long sharers = all.stream().filter(other -> walk.path.depthWith(other) > own).count();
        return cycles / speedUp(width) + forks * fork() / (double) sharers;
      }
    }
    return cycles;
  }

  /** With few iterations, some threads wait for the last ones. */
  private double speedUp(double iterations) {
    int threads = machine.threads();
    return Math.max(1, iterations / Math.max(1, (iterations + (threads - 1) / 2.0) / threads));
  }

  private double fork() {
    return (double) machine.leastThreadWork() / FORKS_IN_LEAST_WORK;
  }

  private double of(Contraction product) {
    double rows = sizes.of(product.i());
    double columns = sizes.of(product.j());
    double depth = sizes.of(product.k());
    double share = sizes.instancesOf(product.step()) / (rows * columns * depth);
    double strips = Math.ceil(rows / Contraction.ROWS);
    double across = Math.ceil(columns / product.blocks().width());
    double down = Math.ceil(depth / product.blocks().depth());
    double padded =
        strips * Contraction.ROWS * Math.ceil(columns / product.slice()) * product.slice();
    double cycles =
        padded * depth * (double) product.bytes() / (2 * VECTOR_BYTES)
            + PACKING * (depth * columns + rows * depth * across + rows * columns * down);
    double each = cycles / speedUp(strips) + 2 * fork() * across * down;
    long panel = product.bytes() * product.blocks().depth() * product.blocks().width();
    return share * each * product.terms().size() + allocating(panel, List.of());
  }
}
