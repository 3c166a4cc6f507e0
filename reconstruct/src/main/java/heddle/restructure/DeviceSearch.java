package heddle.restructure;

import static heddle.restructure.DeviceTiming.with;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Coordinates;
import heddle.affine.Dependence;
import heddle.affine.Step;
import heddle.affine.Touch;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.solver.Scheduler;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the fastest {@link Stages} of a nest, from the outside in.
 *
 * <p>The steps fall into the smallest groups that can follow each other. A group becomes a product,
 * or a phase over the axes that no dependence crosses. Or else one loop goes around it: an axis, a
 * loop of the scheduler's band, or the band's wavefront.
 */
final class DeviceSearch {
  private static final int MAX_GROUPS = 300;
  private static final int DIMENSIONS = 3;

  /** What a loop around a group must leave of its time, as estimates are rough. */
  private static final double WORTHWHILE = 0.8;

  private final AffineNest nest;
  private final DeviceTiming timing;
  private final Bands bands;
  private final boolean tiles;
  private int groups;

  /** {@code depth} is how many of the source's loops are around, or -1 if any other is. */
  private record At(List<Row> around, Order order, int depth) {}

  DeviceSearch(AffineNest nest, DeviceTiming timing, Scheduler scheduler, boolean tiles) {
    this.nest = nest;
    this.timing = timing;
    this.bands = new Bands(nest, scheduler);
    this.tiles = tiles;
  }

  Stages best() throws Refusal {
    return new Stages(
        nest,
        arrange(nest.steps(), new At(List.of(), new Order(nest.dependences(), nest.prover()), 0)));
  }

  private List<Stage> arrange(List<Step> steps, At at) throws Refusal {
    List<Stage> stages = new ArrayList<>();
    for (List<Step> group : at.order().groupsOf(steps)) {
      stages.add(best(group, at));
    }
    return stages;
  }

  private Stage best(List<Step> group, At at) throws Refusal {
    if (++groups > MAX_GROUPS) {
      throw new Refusal(Cause.TOO_COMPLEX.at(-1));
    }
    List<Dependence> left = at.order().among(group);
    List<Axis> common =
        group.get(0).axes().stream()
            .filter(axis -> group.stream().allMatch(step -> step.axes().contains(axis)))
            .filter(axis -> !isFixed(Row.of(axis, group), group, at.around()))
            .toList();
    List<Axis> parallel =
        common.stream()
            .filter(
                axis ->
                    isOffered(axis)
                        && never(left, Row.of(axis, group), gap -> Condition.zero(gap).not()))
            .toList();
    List<Stage> flat = new ArrayList<>(phasesOf(group, parallel, at));
    if (group.size() == 1 && left.stream().allMatch(Dependence::isBetweenTerms)) {
      productOf(group.get(0), parallel, at).ifPresent(flat::add);
      flat.addAll(sumsOf(group.get(0), parallel, common, at));
    }
    Comparator<Stage> faster = Comparator.comparingDouble(stage -> timing.of(stage, at.around()));
    Stage best = flat.stream().min(faster).orElseThrow();
    if (!(best instanceof Stage.Phase phase)
        || group.stream()
            .allMatch(step -> DeviceTiming.inTurn(step, phase, at.around()).isEmpty())) {
      return best;
    }
    List<Stage> loops = new ArrayList<>();
    for (Row row : serialRowsOf(group, common, left, at)) {
      boolean next =
          at.depth() >= 0
              && common.stream().limit(1).anyMatch(axis -> Row.of(axis, group).equals(row))
              && group.get(0).axes().indexOf(common.get(0)) == at.depth();
      At inside =
          new At(with(at.around(), row), at.order().within(row), next ? at.depth() + 1 : -1);
      List<Stage> body = arrange(group, inside);
      loops.add(new Stage.Sequence(group, row, body, waitsIn(body, inside.order())));
    }
    return loops.stream()
        .min(faster)
        .filter(loop -> timing.of(loop, at.around()) < WORTHWHILE * timing.of(best, at.around()))
        .orElse(best);
  }

  /** In a translation, only the loops that a directive meant may run at once. */
  private boolean isOffered(Axis axis) {
    return nest.study().subject().unit().syntax().hints().offers(axis.site().source().range());
  }

  private static boolean isFixed(Row row, List<Step> group, List<Row> around) {
    return group.stream().allMatch(step -> new Basis(step, around).fixes(row));
  }

  private boolean never(List<Dependence> left, Row row, Function<Poly, Condition> gap) {
    return left.stream()
        .allMatch(
            each ->
                nest.prover().refutesCheaply(each.pairs().and(gap.apply(row.distanceOf(each)))));
  }

  /**
   * One for each choice of the loop that neighbouring threads share, with the others outside it.
   */
  private List<Stage> phasesOf(List<Step> group, List<Axis> parallel, At at) {
    List<Stage> all = new ArrayList<>();
    for (Axis first : Lists.reverse(parallel)) {
      List<Axis> order = new ArrayList<>(Lists.reverse(parallel));
      order.add(0, first);
      all.add(new Stage.Phase(group, independent(order, group, at, DIMENSIONS), Optional.empty()));
    }
    all.add(new Stage.Phase(group, List.of(), Optional.empty()));
    return all;
  }

  /** The first few axes that those before them leave free. */
  private static List<Axis> independent(List<Axis> order, List<Step> group, At at, int most) {
    List<Row> rows = new ArrayList<>(at.around());
    List<Axis> kept = new ArrayList<>();
    for (Axis axis : order) {
      if (kept.size() < most && !isFixed(Row.of(axis, group), group, rows)) {
        rows.add(Row.of(axis, group));
        kept.add(axis);
      }
    }
    return kept;
  }

  /** The ways to spread a total's terms too, if one loop is all that adds them. */
  private List<Stage> sumsOf(Step step, List<Axis> parallel, List<Axis> common, At at) {
    List<Step> group = List.of(step);
    List<Axis> outer = independent(Lists.reverse(parallel), group, at, DIMENSIONS - 1);
    Stage.Phase plain = new Stage.Phase(group, outer, Optional.empty());
    List<Axis> rest = DeviceTiming.inTurn(step, plain, at.around());
    Basis fixed = new Basis(step, DeviceTiming.rowsOf(plain, at.around()));
    if (step.accumulation().isEmpty()
        || nest.study().subject().exactFloat()
        || rest.size() != 1
        || !common.contains(rest.get(0))
        || !isOffered(rest.get(0))
        || !step.touches().stream()
            .filter(Touch::total)
            .flatMap(total -> total.subscripts().stream())
            .allMatch(
                subscript ->
                    subscript
                        .filter(
                            own ->
                                own.factors().stream().allMatch(atom -> atom instanceof Atom.Local))
                        .filter(
                            own ->
                                !own.mentions(
                                    atom ->
                                        Coordinates.varies(atom)
                                            && !step.counters().contains(atom)))
                        .filter(own -> fixed.fixes(new Row(ImmutableMap.of(step, own))))
                        .isPresent())) {
      return List.of();
    }
    return Collections2.permutations(with(outer, rest.get(0))).stream()
        .<Stage>map(order -> new Stage.Phase(group, order, Optional.of(rest.get(0))))
        .toList();
  }

  private Optional<Stage> productOf(Step step, List<Axis> parallel, At at) {
    return Optional.of(step)
        .filter(any -> tiles && at.depth() >= 0 && step.axes().size() == at.depth() + 3)
        .flatMap(any -> Contraction.of(nest, step, new Contraction.Blocks(1, 1)))
        .filter(product -> parallel.containsAll(List.of(product.i(), product.j())))
        .filter(product -> product.terms().size() == 1 || !nest.study().subject().exactFloat())
        .map(Stage.Product::new);
  }

  /** The loops that some dependence goes forward in, and none backward. */
  private List<Row> serialRowsOf(
      List<Step> group, List<Axis> common, List<Dependence> left, At at) {
    List<Row> rows = new ArrayList<>(Lists.transform(common, axis -> Row.of(axis, group)));
    if (at.depth() >= 0 && group.stream().anyMatch(step -> step.axes().size() > at.depth() + 1)) {
      List<Row> band = bands.of(group, at.depth(), left);
      rows.addAll(band);
      for (int count = 2; count <= band.size(); count++) {
        rows.add(band.stream().limit(count).reduce(Row::plus).orElseThrow());
      }
    }
    return rows.stream()
        .distinct()
        .filter(row -> !isFixed(row, group, at.around()))
        .filter(row -> never(left, row, gap -> Condition.less(gap, Poly.ZERO)))
        .filter(row -> !never(left, row, gap -> Condition.less(Poly.ZERO, gap)))
        .toList();
  }

  private static List<Boolean> waitsIn(List<Stage> body, Order order) {
    List<Boolean> waits = new ArrayList<>();
    List<Step> since = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      List<Step> own = body.get(i).steps();
      boolean needs =
          order.among(Stream.concat(since.stream(), own.stream()).toList()).stream()
              .anyMatch(each -> own.contains(each.from()) != own.contains(each.to()));
      waits.add(needs);
      if (needs) {
        since.clear();
      }
      since.addAll(own);
    }
    return waits;
  }
}
