package heddle.restructure;

import com.google.common.collect.Lists;
import heddle.affine.Step;
import heddle.affine.Timetable.Promise;
import heddle.affine.Timetable.Tick;
import heddle.restructure.Level.Mode;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a step stands in a new nest.
 *
 * @param levels the loops around it, outermost first
 * @param place its number among what the innermost holds
 * @param product present if its remaining loops are a matrix product's
 */
record Path(Step step, List<Level> levels, int place, Optional<Contraction> product) {

  /** The same with other loops from some depth on. */
  Path with(int depth, List<Level> others) {
    List<Level> changed = new ArrayList<>(levels);
    for (int i = 0; i < others.size(); i++) {
      changed.set(depth + i, others.get(i));
    }
    return new Path(step, List.copyOf(changed), place, product);
  }

  /** The number of what holds it at some depth. */
  int placeAt(int depth) {
    return depth < levels.size() ? levels.get(depth).place() : place;
  }

  /** The same on one thread. */
  Path serial() {
    return with(Map.of(Mode.THREADS, Mode.SERIAL, Mode.THREADS_AND_LANES, Mode.LANES));
  }

  /** The same with the terms of its sum in their order. */
  Path inOrder() {
    return with(Map.of(Mode.SUM, Mode.CHAINED, Mode.JAMMED, Mode.SERIAL));
  }

  private Path with(Map<Mode, Mode> others) {
    return with(
        0,
        levels.stream()
            .map(each -> each.in(others.getOrDefault(each.mode(), each.mode())))
            .toList());
  }

  /** How many of their outermost loops the two have in common. */
  int depthWith(Path other) {
    int depth = 0;
    while (depth < Math.min(levels.size(), other.levels.size())
        && levels.get(depth).place() == other.levels.get(depth).place()) {
      depth++;
    }
    return depth;
  }

  /** Its time: each level's place and value, and last its own place. */
  List<Tick> ticks() {
    List<Tick> ticks = new ArrayList<>();
    for (Level level : levels) {
      ticks.add(new Tick(Poly.of(level.place()), Promise.IN_ORDER));
      ticks.add(new Tick(level.timeOf(step), level.mode().promise));
    }
    ticks.add(new Tick(Poly.of(place), Promise.IN_ORDER));
    return ticks;
  }

  List<Mode> modes() {
    return Lists.transform(levels, Level::mode);
  }
}
