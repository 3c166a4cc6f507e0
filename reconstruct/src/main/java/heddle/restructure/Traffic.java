package heddle.restructure;

import com.google.common.primitives.ImmutableDoubleArray;
import heddle.affine.Coordinates;
import heddle.affine.Step;
import heddle.affine.Touch;
import heddle.symbolic.Poly;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Estimates the cycles that some walks wait for memory.
 *
 * <p>What one iteration of a loop touches stays in a cache if it fits there. So each line comes in
 * once for every run of the outermost such loop. A line costs less in a long run of neighbours.
 */
final class Traffic {
  private static final int LINE_BYTES = 64;
  private static final int FIRST_CACHE_BYTES = 32 << 10;

  /** The guess for the values of a subscript that a step's own loops or its data decide. */
  private static final int HIDDEN_RANGE = 8;

  /** The cycles for a line that a cache lacks, and those for the start of each run of lines. */
  private record Cache(double lines, double perLine, double perRun) {}

  /** The touches of one array that differ by constants. {@code base} is what one instance spans. */
  private record Stream(
      String array, long bytes, List<Optional<double[]>> factors, ImmutableDoubleArray base) {}

  /** The lines that a stream touches, and how many of them lie side by side. */
  private record Area(double lines, double run) {}

  private final List<Cache> caches;
  private final List<String> ignored;
  private final Map<Step, List<Stream>> streams = new HashMap<>();

  /** The {@code ignored} arrays take no room. */
  Traffic(long cacheBytes, List<String> ignored) {
    this.caches =
        List.of(
            new Cache((double) FIRST_CACHE_BYTES / LINE_BYTES, 2, 6),
            new Cache(0.75 * (double) cacheBytes / LINE_BYTES, 10, 40));
    this.ignored = ignored;
  }

  private List<Stream> streamsOf(Step step) {
    return streams.computeIfAbsent(
        step,
        unused -> {
          Map<List<Object>, Stream> all = new LinkedHashMap<>();
          for (Touch touch : step.touches()) {
            if (!ignored.contains(touch.array()) && !touch.subscripts().isEmpty()) {
              all.putIfAbsent(List.of(touch.array(), touch.moving()), streamOf(touch, step));
            }
          }
          return List.copyOf(all.values());
        });
  }

  private static Stream streamOf(Touch touch, Step step) {
    return new Stream(
        touch.array(),
        touch.bytes(),
        touch.subscripts().stream()
            .map(each -> each.map(value -> Basis.coefficientsOf(value, step)))
            .toList(),
        ImmutableDoubleArray.copyOf(
            touch.subscripts().stream()
                .mapToDouble(
                    each ->
                        each.filter(value -> hides(value, step)).isPresent() ? HIDDEN_RANGE : 1)));
  }

  private static boolean hides(Poly value, Step step) {
    return value.mentions(atom -> Coordinates.varies(atom) && !step.counters().contains(atom));
  }

  /**
   * How many of a walk's streams its innermost loop takes out of their rows, or through them fast.
   */
  long scattered(Walk walk) {
    if (walk.innermost < 0) {
      return 0;
    }
    double[] stride = walk.strides[walk.innermost];
    return streamsOf(walk.path.step()).stream()
        .filter(
            stream -> {
              int last = stream.factors().size() - 1;
              for (int i = 0; i <= last; i++) {
                double move =
                    stream
                        .factors()
                        .get(i)
                        .map(own -> Math.abs(Basis.dot(own, stride)))
                        .orElse(2.0);
                if (move > (i == last ? 1 : 0)) {
                  return true;
                }
              }
              return false;
            })
        .count();
  }

  /** For each walk. */
  double[] cycles(List<Walk> walks) {
    Area[][][] areas = walks.stream().map(this::areasOf).toArray(Area[][][]::new);
    double[] cycles = new double[walks.size()];
    for (int own = 0; own < cycles.length; own++) {
      Walk walk = walks.get(own);
      int[] shared = walks.stream().mapToInt(other -> walk.path.depthWith(other.path)).toArray();
      List<Stream> all = streamsOf(walk.path.step());
      for (Cache cache : caches) {
        int depth = Math.max(0, walk.trips.length - 1);
        while (depth > 0 && linesOf(walks, areas, shared, depth) <= cache.lines()) {
          depth--;
        }
        for (int i = 0; i < all.size(); i++) {
          Area area = areas[own][depth][i];
          cycles[own] +=
              walk.entries(depth)
                  * area.lines()
                  * (cache.perLine() + cache.perRun() / area.run())
                  / (double) sharers(all.get(i).array(), walks, shared, depth);
        }
      }
    }
    return cycles;
  }

  /** What one iteration of the loop just outside some depth touches. */
  private double linesOf(List<Walk> walks, Area[][][] areas, int[] shared, int depth) {
    Map<String, Double> byArray = new LinkedHashMap<>();
    for (int other = 0; other < shared.length; other++) {
      if (shared[other] >= depth) {
        Map<String, Double> own = new LinkedHashMap<>();
        List<Stream> all = streamsOf(walks.get(other).path.step());
        for (int i = 0; i < all.size(); i++) {
          own.merge(all.get(i).array(), areas[other][depth][i].lines(), Double::sum);
        }
        own.forEach((array, lines) -> byArray.merge(array, lines, Math::max));
      }
    }
    return byArray.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** How many statements inside the loop at some depth go through an array, one after another. */
  private long sharers(String array, List<Walk> walks, int[] shared, int depth) {
    return Math.max(
        1,
        IntStream.range(0, shared.length)
            .filter(other -> shared[other] > depth)
            .mapToObj(other -> walks.get(other).path.step())
            .filter(step -> streamsOf(step).stream().anyMatch(each -> each.array().equals(array)))
            .map(Step::range)
            .distinct()
            .count());
  }

  /** By depth and stream, what the loops from that depth inwards touch. */
  private Area[][] areasOf(Walk walk) {
    List<Stream> all = streamsOf(walk.path.step());
    Area[][] areas = new Area[walk.trips.length + 1][all.size()];
    for (int i = 0; i < all.size(); i++) {
      Stream stream = all.get(i);
      double[] ranges = stream.base().toArray();
      double cells = Arrays.stream(ranges).reduce(1, (a, b) -> a * b);
      areas[walk.trips.length][i] = areaOf(stream, ranges, cells);
      for (int depth = walk.trips.length - 1; depth >= 0; depth--) {
        cells *= widen(ranges, stream, walk, depth) ? walk.trips[depth] : 1;
        areas[depth][i] = areaOf(stream, ranges, cells);
      }
    }
    return areas;
  }

  /** Adds one loop to the ranges of a stream's subscripts, and says whether it moves any. */
  private static boolean widen(double[] ranges, Stream stream, Walk walk, int depth) {
    boolean moves = false;
    for (int d = 0; d < ranges.length; d++) {
      double[] factors = stream.factors().get(d).orElse(null);
      double move = LINE_BYTES;
      double whole = walk.sizes[walk.sizes.length - 1];
      if (factors != null) {
        move = Math.abs(Basis.dot(factors, walk.strides[depth]));
        whole = stream.base().get(d);
        for (int axis = 0; axis < factors.length; axis++) {
          whole += Math.abs(factors[axis]) * (walk.sizes[axis] - 1);
        }
      }
      ranges[d] = Math.min(whole, ranges[d] + move * (walk.trips[depth] - 1));
      moves |= move > 0;
    }
    return moves;
  }

  private static Area areaOf(Stream stream, double[] ranges, double cells) {
    double run = 1 + (ranges[ranges.length - 1] - 1) * (double) stream.bytes() / LINE_BYTES;
    double lines = run;
    for (int d = 0; d < ranges.length - 1; d++) {
      lines *= ranges[d];
    }
    return lines > cells ? new Area(cells, 1) : new Area(lines, run);
  }
}
