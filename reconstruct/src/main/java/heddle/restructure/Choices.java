package heddle.restructure;

import heddle.plan.Machine;
import heddle.plan.Profile;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a new nest may use.
 *
 * @param machine its threads are those that the nest may start
 * @param directives whether the target has OpenMP
 * @param tile the edge of every tile, if the user has chosen one. Whatever can be tiled then is
 * @param weighsSizes whether its guard tests that it is large enough to gain
 */
record Choices(Machine machine, boolean directives, OptionalInt tile, boolean weighsSizes) {
  /** A tile's extent along the innermost loop, and along each of the others. */
  record Shape(int length, int edge) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape(128, 8),
          new Shape(128, 16),
          new Shape(128, 32),
          new Shape(512, 16),
          new Shape(512, 32));

  /** The edge that goes with the largest panel. */
  private static final int FULL_EDGE = 32;

  /** Only a target that has OpenMP on the host gets directives, and none inside others' threads. */
  static Choices of(Profile profile, OptionalInt tile) {
    boolean directives = profile.gpu().map(Profile.Gpu::hostThreads).orElse(true);
    Machine host = profile.host();
    // With the cost model off a schedule is still chosen by its cost, unless the user has set its
    // tiles.
    long least = profile.minWork() == 0 && tile.isPresent() ? 1 : host.leastThreadWork();
    int threads = directives && !profile.insideThreads() ? host.threads() : 1;
    return new Choices(
        new Machine(threads, least, host.cacheBytes(), Optional.empty()),
        directives,
        tile,
        profile.minWork() > 0);
  }

  List<Shape> shapes() {
    return tile.isEmpty()
        ? SHAPES
        : List.of(new Shape(tile.getAsInt() * Math.max(1, tile.getAsInt() / 2), tile.getAsInt()));
  }

  /** The widths of strips to try. */
  List<Integer> strips() {
    return tile.isEmpty() ? List.of(16, 256) : List.of(tile.getAsInt());
  }

  /** A panel takes up to three quarters of the cache, in whole slices of either type. */
  Contraction.Blocks blocks() {
    int edge = Math.min(FULL_EDGE, tile.orElse(FULL_EDGE));
    int depth = Contraction.Blocks.MAX_DEPTH * edge / FULL_EDGE;
    int slice = Contraction.Blocks.SLICE_BYTES / Float.BYTES;
    long fitting = machine.cacheBytes() * 3 / 4 / Double.BYTES / depth;
    long width = Math.min(fitting, Contraction.Blocks.MAX_WIDTH * edge / FULL_EDGE);
    return new Contraction.Blocks(depth, (int) Math.max(1, width / slice) * slice);
  }
}
