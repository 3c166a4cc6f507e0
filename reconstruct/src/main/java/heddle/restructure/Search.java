package heddle.restructure;

import static java.util.Comparator.comparingDouble;

import heddle.affine.AffineNest;
import heddle.affine.Dependence;
import heddle.affine.Step;
import heddle.affine.Touch;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.restructure.Level.Mode;
import heddle.restructure.Position.Point;
import heddle.solver.Scheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the fastest order for a nest, from the outside in.
 *
 * <p>At each depth the steps fall into the smallest groups that can follow each other, and
 * neighbours are fused again where that pays. A group becomes a matrix product, or keeps its next
 * loop, or takes a band from the scheduler. A band's loops go in any order, with or without tiles.
 */
final class Search {
  /** About two seconds' work. */
  private static final int MAX_ESTIMATES = 30_000;

  private static final int MAX_FUSED_STEPS = 8;

  /** What a more involved candidate must leave of the time, as estimates are rough. */
  private static final double WORTHWHILE = 0.9;

  private static final double MINOR_LOSS = 1.03;

  private final AffineNest nest;
  private final Choices choices;
  private final Bands bands;
  private final Lanes lanes;
  private final Timing timing;
  private int estimates;

  private record Candidate(List<Path> paths, double time) {}

  Search(AffineNest nest, Choices choices, Scheduler scheduler, Timing timing) {
    this.nest = nest;
    this.choices = choices;
    this.bands = new Bands(nest, scheduler);
    this.lanes = new Lanes(nest, choices.directives());
    this.timing = timing;
  }

  /** Absent if the search is too long. */
  Optional<Schedule> best() {
    Order order = new Order(nest.dependences(), nest.prover());
    boolean alone = choices.machine().threads() == 1;
    try {
      return Optional.of(
          new Schedule(
              nest, withMinorSumsInOrder(arrange(nest.steps(), Position.outside(order, alone)))));
    } catch (Refusal tooLarge) {
      return Optional.empty();
    }
  }

  /** A sum is reordered only for a gain that is worth its other rounding. */
  private List<Path> withMinorSumsInOrder(List<Path> paths) {
    double allowed = timing.of(paths) * MINOR_LOSS;
    List<Path> kept = paths;
    for (Path path : paths) {
      if (path.modes().contains(Mode.SUM)) {
        List<Path> other =
            kept.stream().map(each -> each.equals(path) ? each.inOrder() : each).toList();
        kept = timing.of(other) <= allowed ? other : kept;
      }
    }
    return kept;
  }

  private List<Path> arrange(List<Step> steps, Position at) throws Refusal {
    List<Candidate> done = new ArrayList<>();
    // Where the run of groups starts that are in one loop of the source.
    int run = 0;
    List<List<Step>> groups = at.order().groupsOf(steps);
    for (int i = 0; i < groups.size(); i++) {
      List<Step> group = groups.get(i);
      done.add(best(group, at, i).orElseThrow(Search::tooLarge));
      if (done.size() > 1
          && at.isOpen()
          && mayFuse(stepsOf(done.get(done.size() - 2)), group, at)) {
        fuse(done, done.size() - 2, WORTHWHILE, at);
      }
      run = Math.min(run, done.size() - 1);
      if (i + 1 == groups.size()
          || groups.get(i + 1).get(0).depthWith(group.get(0)) <= at.depth()) {
        if (run < done.size() - 1 && at.mayKeepALoop() && choices.tile().isEmpty()) {
          fuse(done, run, 1 / WORTHWHILE, at);
        }
        run = done.size();
      }
    }
    return done.stream().flatMap(each -> each.paths().stream()).toList();
  }

  /** Makes one of the last candidates, if that leaves at most some share of their time. */
  private void fuse(List<Candidate> done, int from, double share, Position at) throws Refusal {
    List<Candidate> parts = done.subList(from, done.size());
    List<Step> steps = parts.stream().flatMap(part -> stepsOf(part).stream()).toList();
    double apart = parts.stream().mapToDouble(Candidate::time).sum();
    Optional<Candidate> fused =
        best(steps, at, parts.get(0).paths().get(0).placeAt(at.levels().size()));
    if (fused.isPresent() && fused.get().time() < share * apart) {
      parts.clear();
      done.add(fused.get());
    }
  }

  private static List<Step> stepsOf(Candidate candidate) {
    return candidate.paths().stream().map(Path::step).toList();
  }

  /** Fusion gains only by an array that both groups go through. */
  private boolean mayFuse(List<Step> first, List<Step> second, Position at) {
    List<String> arrays = largeArraysOf(first, at).toList();
    return first.size() + second.size() <= MAX_FUSED_STEPS
        && largeArraysOf(second, at).anyMatch(arrays::contains);
  }

  private static Stream<String> largeArraysOf(List<Step> steps, Position at) {
    return steps.stream()
        .filter(step -> step.axes().size() > at.depth())
        .flatMap(step -> step.touches().stream())
        .filter(touch -> !touch.subscripts().isEmpty())
        .map(Touch::array);
  }

  private Optional<Candidate> best(List<Step> group, Position at, int place) throws Refusal {
    if (group.size() == 1 && at.basisOf(group.get(0)).freedom() == 0) {
      return Optional.of(
          weigh(List.of(new Path(group.get(0), at.levels(), place, Optional.empty()))));
    }
    if (!at.mayKeepALoop()) {
      return fastest(pointLoops(group, at, place));
    }
    List<Candidate> plain = new ArrayList<>(keepingTheLoop(group, at, place));
    if (!at.isOpen()) {
      plain.addAll(pointLoops(group, at, place));
      return fastest(plain);
    }
    Optional<Candidate> kept = fastest(plain);
    Optional<Path> product = productOf(group, at, place);
    if (product.isPresent() && choices.tile().isPresent()) {
      return Optional.of(weigh(List.of(product.get())));
    }
    List<Candidate> others = new ArrayList<>(banded(group, at, place));
    others.addAll(inStrips(group, at, place));
    if (product.isPresent()) {
      others.add(weigh(List.of(product.get())));
    }
    double toBeat =
        kept.filter(any -> choices.tile().isEmpty()).map(Candidate::time).orElse(Double.MAX_VALUE);
    return fastest(others).filter(other -> other.time() < WORTHWHILE * toBeat).or(() -> kept);
  }

  private List<Candidate> keepingTheLoop(List<Step> group, Position at, int place) throws Refusal {
    Optional<Row> row = at.nextLoopOf(group);
    return row.isEmpty() ? List.of() : loopsOver(new Point(row.get(), 0), group, at, place);
  }

  /** Strips of an independent loop, in which each part of its body may have that loop innermost. */
  private List<Candidate> inStrips(List<Step> group, Position at, int place) throws Refusal {
    Row row = at.nextLoopOf(group).orElse(null);
    if (row == null
        || group.size() == 1
        || group.stream().allMatch(step -> step.axes().size() == at.depth() + 1)
        || !at.order().carriedBy(row, group).isEmpty()) {
      return List.of();
    }
    List<Candidate> all = new ArrayList<>();
    for (int width : choices.strips()) {
      Level strips = new Level(place, List.of(row), List.of(width), 0, Mode.SERIAL);
      List<Path> body = arrange(group, at.sinking(new Point(row, width)).in(List.of(strips), true));
      all.add(weigh(at.threaded() ? body : replaced(body, at, List.of(strips.in(Mode.THREADS)))));
    }
    return all;
  }

  private List<Candidate> pointLoops(List<Step> group, Position at, int place) throws Refusal {
    List<Point> points = at.points();
    List<Candidate> all = new ArrayList<>();
    for (Point point : points) {
      all.addAll(loopsOver(point, group, at, place));
    }
    // If each of the last two loops would wait on itself, their diagonals don't.
    if (points.size() == 2
        && points.get(0).span() > 0
        && all.stream().allMatch(each -> each.paths().get(0).modes().contains(Mode.CHAINED))) {
      List<Point> sorted = points.stream().sorted(Comparator.comparingInt(Point::span)).toList();
      Point diagonal =
          new Point(sorted.get(0).row().plus(sorted.get(1).row()), sorted.get(1).span());
      all.addAll(loopsOver(diagonal, group, at.inBand(List.of(diagonal, sorted.get(0))), place));
    }
    return all;
  }

  /** The ways to run a group with one loop outermost. */
  private List<Candidate> loopsOver(Point point, List<Step> group, Position at, int place)
      throws Refusal {
    Row row = point.row();
    List<Dependence> carried = at.order().carriedBy(row, group);
    Position past = at.past(point);
    if (carried.isEmpty() && group.stream().allMatch(step -> at.basisOf(step).fixes(row))) {
      return best(group, past, place).stream().toList();
    }
    Level plain = Level.over(place, row, point.span(), Mode.SERIAL);
    Position inside = past.in(List.of(plain), false);
    int freedom = group.stream().mapToInt(step -> inside.basisOf(step).freedom()).max().orElse(0);
    boolean forks = carried.isEmpty() && !at.threaded();
    List<Path> body = arrange(group, past.in(List.of(plain), forks));
    List<Mode> modes = new ArrayList<>();
    if (freedom == 0) {
      modes.add(lanes.modeOf(group, carried, inside));
    } else {
      modes.add(freedom == 1 && lanes.canJam(group, at, body) ? Mode.JAMMED : Mode.SERIAL);
    }
    if (forks) {
      modes.add(freedom == 0 ? Mode.THREADS_AND_LANES : Mode.THREADS);
    }
    List<Candidate> all = new ArrayList<>();
    for (Mode mode : modes) {
      all.add(weigh(replaced(body, at, List.of(plain.in(mode)))));
    }
    // A product starts its own threads.
    if (forks && at.isOpen() && freedom >= 3 && contractionOf(group).isPresent()) {
      all.add(weigh(arrange(group, inside)));
    }
    return all;
  }

  private static List<Path> replaced(List<Path> body, Position at, List<Level> levels) {
    return body.stream().map(path -> path.with(at.levels().size(), levels)).toList();
  }

  private Optional<Contraction> contractionOf(List<Step> group) {
    return group.size() == 1
        ? Contraction.of(nest, group.get(0), choices.blocks())
        : Optional.empty();
  }

  /** Threads share a product's panel, so none may be running yet. */
  private Optional<Path> productOf(List<Step> group, Position at, int place) {
    List<Dependence> left = at.order().among(group);
    boolean splits =
        !nest.study().subject().exactFloat() && left.stream().allMatch(Dependence::isBetweenTerms);
    return contractionOf(group)
        .filter(product -> product.step().axes().size() == at.depth() + 3)
        .filter(product -> !at.threaded() || choices.machine().threads() == 1)
        .filter(product -> product.terms().size() == 1 || splits)
        .map(product -> new Path(product.step(), at.levels(), place, Optional.of(product)))
        .filter(path -> new Schedule(nest, List.of(path)).keeps(nest, left));
  }

  private List<Candidate> banded(List<Step> group, Position at, int place) throws Refusal {
    if (group.size() == 1 && group.get(0).axes().size() == at.depth() + 1) {
      return List.of();
    }
    List<Row> rows = bands.of(group, at.depth(), at.order().among(group));
    List<Candidate> all = new ArrayList<>();
    if (!rows.isEmpty() && (rows.size() == 1 || choices.tile().isEmpty())) {
      all.addAll(
          pointLoops(
              group, at.inBand(rows.stream().map(row -> new Point(row, 0)).toList()), place));
    }
    for (Row longest : rows.size() > 1 ? rows : List.<Row>of()) {
      for (Choices.Shape shape : choices.shapes()) {
        List<Point> points =
            rows.stream()
                .map(row -> new Point(row, row.equals(longest) ? shape.length() : shape.edge()))
                .toList();
        all.addAll(tiled(points, group, at, place));
      }
    }
    return all;
  }

  /** Tiles on one thread, and on many: along a loop that carries nothing, or on a wavefront. */
  private List<Candidate> tiled(List<Point> points, List<Step> group, Position at, int place)
      throws Refusal {
    List<Point> sorted =
        points.stream()
            .sorted(
                Comparator.comparing(each -> !at.order().carriedBy(each.row(), group).isEmpty()))
            .toList();
    List<Level> tiles = new ArrayList<>();
    for (Point each : sorted) {
      int own = tiles.isEmpty() ? place : 0;
      tiles.add(new Level(own, List.of(each.row()), List.of(each.span()), 0, Mode.SERIAL));
    }
    List<Path> body = arrange(group, at.inBand(points).in(tiles, true));
    if (at.threaded()) {
      return List.of(weigh(body));
    }
    Point first = sorted.get(0);
    Point second = sorted.get(1);
    Level wave =
        new Level(
            place,
            List.of(first.row(), second.row()),
            List.of(first.span(), second.span()),
            0,
            Mode.SERIAL);
    List<Level> parallel =
        at.order().carriedBy(first.row(), group).isEmpty()
            ? List.of(tiles.get(0).in(Mode.THREADS))
            : List.of(wave, tiles.get(1).in(Mode.THREADS));
    return List.of(weigh(body), weigh(replaced(body, at, parallel)));
  }

  private Candidate weigh(List<Path> paths) throws Refusal {
    estimates += paths.size();
    if (estimates > MAX_ESTIMATES) {
      throw tooLarge();
    }
    return new Candidate(paths, timing.of(paths));
  }

  private static Optional<Candidate> fastest(List<Candidate> all) {
    return all.stream().min(comparingDouble(Candidate::time));
  }

  private static Refusal tooLarge() {
    return new Refusal(Cause.TOO_COMPLEX.at(-1));
  }
}
