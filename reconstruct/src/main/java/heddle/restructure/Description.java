package heddle.restructure;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import heddle.affine.Step;
import heddle.restructure.Level.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Says in words how a schedule differs from the source. */
record Description(Schedule schedule, boolean threads) {

  /** What moves instances. A schedule with none of that is the source's own. */
  List<String> moves() {
    List<String> all = new ArrayList<>();
    if (anyPair((a, b) -> sharedLoops(a, b) < a.step().depthWith(b.step()))) {
      all.add("loops split");
    }
    if (anyPair((a, b) -> sharedLoops(a, b) > a.step().depthWith(b.step()))) {
      all.add("loops fused");
    }
    if (schedule.paths().stream().anyMatch(Description::isInterchanged)) {
      all.add("loops interchanged");
    }
    if (schedule.paths().stream()
        .anyMatch(
            path ->
                path.levels().stream().anyMatch(each -> axesOf(each, path.step()).size() > 1))) {
      all.add("loops skewed");
    }
    schedule.paths().stream()
        .map(Description::tilesOf)
        .filter(sizes -> !sizes.isEmpty())
        .distinct()
        .forEach(sizes -> all.add("tiles of " + sizes));
    if (schedule.levels().anyMatch(level -> level.mode() == Mode.JAMMED)) {
      all.add("unrolled and jammed");
    }
    if (schedule.products().findAny().isPresent()) {
      all.add("matrix product on packed panels");
    }
    return all;
  }

  List<String> changes() {
    List<String> all = moves();
    schedule.nest().expansions().stream()
        .map(each -> each.variable().name() + " expanded")
        .distinct()
        .forEach(all::add);
    if (schedule.levels().anyMatch(level -> level.rows().size() > 1)) {
      all.add("a wavefront on threads");
    } else if (threads && schedule.forks()) {
      all.add("on threads");
    }
    return List.copyOf(all);
  }

  boolean reordersSums() {
    return schedule.levels().anyMatch(level -> level.mode() == Mode.SUM)
        || schedule.products().anyMatch(product -> product.terms().size() > 1);
  }

  private boolean anyPair(BiPredicate<Path, Path> test) {
    List<Path> paths = schedule.paths();
    return IntStream.range(0, paths.size())
        .anyMatch(
            i -> paths.subList(0, i).stream().anyMatch(other -> test.test(paths.get(i), other)));
  }

  /**
   * How many of the loops that both are in, or that their tiles stand for, the source could have.
   */
  private static long sharedLoops(Path a, Path b) {
    List<Level> shared = a.levels().subList(0, a.depthWith(b));
    long points = shared.stream().filter(level -> !level.isTiling()).count();
    return points > 0 || shared.isEmpty() ? points : 1;
  }

  private static List<Integer> axesOf(Level level, Step step) {
    return IntStream.range(0, step.axes().size())
        .filter(i -> level.row().at(step).mentions(step.axes().get(i).atom()))
        .boxed()
        .toList();
  }

  private static boolean isInterchanged(Path path) {
    List<Integer> innermost =
        path.levels().stream()
            .filter(level -> !level.isTiling())
            .flatMap(
                level ->
                    axesOf(level, path.step()).stream().max(Comparator.naturalOrder()).stream())
            .toList();
    return !Comparators.isInOrder(innermost, Comparator.naturalOrder());
  }

  private static String tilesOf(Path path) {
    return path.levels().stream()
        .filter(Level::isTiling)
        .map(level -> level.tiles().get(0).toString())
        .collect(joining(" x "));
  }
}
