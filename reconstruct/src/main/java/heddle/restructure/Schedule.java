package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Step;
import heddle.affine.Timetable;
import heddle.affine.Touch;
import java.util.List;
import java.util.stream.Stream;

/** A new order for some steps of a nest. */
record Schedule(AffineNest nest, List<Path> paths) implements Timetable {
  @Override
  public List<Tick> timeOf(Step step, Touch touch) {
    Path path = paths.stream().filter(each -> each.step().equals(step)).findFirst().orElseThrow();
    List<Tick> ticks = path.ticks();
    path.product().ifPresent(product -> ticks.addAll(product.ticks(touch)));
    return ticks;
  }

  Stream<Level> levels() {
    return paths.stream().flatMap(path -> path.levels().stream());
  }

  Stream<Contraction> products() {
    return paths.stream().flatMap(path -> path.product().stream());
  }

  /** Whether it starts threads, where it may. */
  boolean forks() {
    return levels().anyMatch(level -> level.mode().hasThreads())
        || products().findAny().isPresent();
  }

  /** Whether steps of loops that followed each other share their outermost loop. */
  boolean fusesNests() {
    return paths.stream()
        .anyMatch(
            a ->
                paths.stream()
                    .anyMatch(b -> a.step().depthWith(b.step()) == 0 && a.depthWith(b) > 0));
  }
}
