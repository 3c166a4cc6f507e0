package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.affine.Timetable;
import heddle.affine.Touch;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A nest's order on a device. */
record Stages(AffineNest nest, List<Stage> outermost) implements Timetable {
  Stream<Stage> all() {
    return outermost.stream().flatMap(Stage::andInner);
  }

  @Override
  public List<Tick> timeOf(Step step, Touch touch) {
    List<Tick> ticks = new ArrayList<>();
    int place = placeOf(step, outermost);
    ticks.add(new Tick(Poly.of(place), Promise.IN_ORDER));
    Stage stage = outermost.get(place);
    while (stage instanceof Stage.Sequence loop) {
      place = placeOf(step, loop.body());
      long barriers = loop.waits().stream().limit(place + 1L).filter(waits -> waits).count();
      ticks.add(new Tick(loop.row().at(step), Promise.IN_ORDER));
      ticks.add(new Tick(Poly.of(barriers), Promise.IN_ORDER));
      ticks.add(new Tick(Poly.of(place), Promise.AT_ONCE));
      stage = loop.body().get(place);
    }
    if (stage instanceof Stage.Product tiles) {
      ticks.add(new Tick(tiles.product().i().order(), Promise.AT_ONCE));
      ticks.add(new Tick(tiles.product().j().order(), Promise.AT_ONCE));
      ticks.add(new Tick(tiles.product().k().order(), Promise.SUMMED));
      return ticks;
    }
    Stage.Phase phase = (Stage.Phase) stage;
    for (Axis axis : phase.spread()) {
      if (phase.summed().filter(axis::equals).isEmpty()) {
        ticks.add(new Tick(axis.order(), Promise.AT_ONCE));
      }
    }
    phase.summed().ifPresent(axis -> ticks.add(new Tick(axis.order(), Promise.SUMMED)));
    inSource(step).forEach(value -> ticks.add(new Tick(value, Promise.IN_ORDER)));
    return ticks;
  }

  private static int placeOf(Step step, List<Stage> stages) {
    return stages.stream().map(stage -> stage.steps().contains(step)).toList().indexOf(true);
  }

  /** A step's time in the source: the place and the iteration of each loop, and its own place. */
  List<Poly> inSource(Step step) {
    List<Poly> time = new ArrayList<>();
    for (Axis axis : step.axes()) {
      time.add(
          Poly.of(
              nest.steps().stream()
                  .filter(other -> other.axes().contains(axis))
                  .findFirst()
                  .orElseThrow()
                  .number()));
      time.add(axis.order());
    }
    time.add(Poly.of(step.number()));
    return time;
  }
}
