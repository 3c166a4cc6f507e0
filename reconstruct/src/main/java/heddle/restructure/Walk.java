package heddle.restructure;

import heddle.affine.Step;
import java.util.List;

/**
 * How a path goes through its step's instances at some sizes: the trips and stride of each loop.
 */
final class Walk {
  final Path path;
  final double[] sizes;
  final double[] trips;

  /** For each level, how far one iteration moves each coordinate. */
  final double[][] strides;

  final double instances;

  /** The last level that has more than one iteration, or -1. */
  final int innermost;

  Walk(Path path, Sizes guess) {
    Step step = path.step();
    List<Level> levels = path.levels();
    this.path = path;
    this.sizes = step.axes().stream().mapToDouble(guess::of).toArray();
    this.trips = new double[levels.size()];
    this.strides = new double[levels.size()][];
    List<Row> all = levels.stream().map(Level::row).toList();
    Basis ofTiles = new Basis(step, all);
    Basis ofPoints =
        new Basis(step, levels.stream().filter(each -> !each.isTiling()).map(Level::row).toList());
    int last = -1;
    for (int depth = 0, point = 0; depth < trips.length; depth++) {
      Level level = levels.get(depth);
      double[] direction =
          level.isTiling() ? ofTiles.direction(depth) : ofPoints.direction(point++);
      double length = lengthAlong(direction);
      double tile = level.isTiling() ? Math.min(length, level.tiles().get(0)) : 1;
      trips[depth] = level.span() > 0 ? Math.min(length, level.span()) : length / tile;
      strides[depth] = direction.clone();
      for (int i = 0; i < direction.length; i++) {
        strides[depth][i] *= tile;
      }
      last = trips[depth] > 1 ? depth : last;
    }
    this.innermost = last;
    this.instances = guess.instancesOf(step);
  }

  private double lengthAlong(double[] direction) {
    for (int i = 0; i < sizes.length; i++) {
      if (direction[i] != 0) {
        return Math.max(1, sizes[i] / Math.abs(direction[i]));
      }
    }
    return 1;
  }

  /** How often the loop at some depth starts. */
  double entries(int depth) {
    double inside = 1;
    double outside = 1;
    for (int i = 0; i < trips.length; i++) {
      inside *= i >= depth ? trips[i] : 1;
      outside *= i < depth ? trips[i] : 1;
    }
    return Math.min(outside, Math.max(1, instances / inside));
  }
}
