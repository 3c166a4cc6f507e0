package heddle.restructure;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Splitting;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.loops.Assumptions;
import heddle.loops.Site;
import heddle.plan.FilePlanner;
import heddle.plan.Grid;
import heddle.plan.Plan;
import heddle.plan.Planner;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.plan.Shipment;
import heddle.plan.Tuning;
import heddle.solver.Scheduler;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a new order on a device to the outermost nests that gain by one. A nest whose kernels are
 * as good as they stand keeps them, since those keep the user's loops.
 */
public final class DeviceNests {
  /** Launches matter if there are this many, and each takes less than some barriers. */
  private static final int MANY = 100;

  private static final double SHORT = 3 * DeviceTiming.BARRIER;

  private final Subject subject;
  private final Profile profile;
  private final Scheduler scheduler;
  private final List<Region> regions;
  private final Map<Integer, Reason> left;

  private DeviceNests(FilePlanner.Task task, Plan plan, Scheduler scheduler) {
    this.subject = task.subject();
    this.profile = task.profile();
    this.scheduler = scheduler;
    this.regions = new ArrayList<>(plan.regions());
    this.left = new LinkedHashMap<>(plan.left());
  }

  public static Plan improve(FilePlanner.Task task, Plan plan, Scheduler scheduler) {
    DeviceNests all = new DeviceNests(task, plan, scheduler);
    if (!task.subject().function().instance()) {
      Restructurer.visit(task.subject().function().loops(), all::attempt);
    }
    all.regions.sort(Comparator.comparingInt(region -> region.range().start()));
    return new Plan(List.copyOf(all.regions), ImmutableMap.copyOf(all.left), plan.unmoved());
  }

  /** Says whether the loops inside some neighbouring ones need no look. */
  private boolean attempt(List<SourceLoop> loops) {
    Range range = new Range(loops.get(0).range().start(), Iterables.getLast(loops).range().end());
    List<Region> inside = regions.stream().filter(each -> each.range().overlaps(range)).toList();
    List<Site> sites = loops.stream().flatMap(loop -> subject.siteOf(loop).stream()).toList();
    if (loops.stream().allMatch(loop -> loop.children().isEmpty())
        || sites.size() < loops.size()
        || loops.stream().anyMatch(loop -> loop.outline().isEmpty() && !loop.children().isEmpty())
        || subject.unit().syntax().hints().spares(range)
        || inside.stream()
            .anyMatch(
                own ->
                    !range.contains(own.range())
                        || own.isGuest()
                        || !own.residence().guests().isEmpty())) {
      return false;
    }
    try {
      Study study = new Study(subject, sites, Assumptions.NONE);
      if (Planner.mayLaunchKernels(study.nest())) {
        return false;
      }
      Shipment shipment = new Shipment(study, profile);
      Optional<Stages> stages = betterThan(inside, AffineNest.of(study));
      if (stages.isPresent()) {
        Region region = new DeviceNestWriter(stages.get(), profile, scheduler).region(shipment);
        regions.removeAll(inside);
        regions.add(region);
      }
      return true;
    } catch (Refusal refusal) {
      return false;
    } catch (RuntimeException fault) {
      left.put(range.start(), Cause.INTERNAL_FAULT.at(-1, fault.toString()));
      return true;
    }
  }

  private Optional<Stages> betterThan(List<Region> plain, AffineNest nest) throws Refusal {
    DeviceTiming timing = new DeviceTiming(Sizes.likely(nest));
    Stages best = new DeviceSearch(nest, timing, scheduler, profile.tunes(Tuning.TILES)).best();
    Optional<AffineNest> split = Splitting.of(nest);
    if (split.isPresent()) {
      Stages other =
          new DeviceSearch(split.get(), timing, scheduler, profile.tunes(Tuning.TILES)).best();
      best = timeOf(other, timing) < 0.8 * timeOf(best, timing) ? other : best;
    }
    List<Grid.Spread> spreads =
        plain.stream()
            .flatMap(region -> region.kernels().stream())
            .flatMap(kernel -> kernel.device().grid().orElseThrow().spreads().stream())
            .toList();
    // A loop that is no axis would lose its threads.
    if (spreads.stream()
        .anyMatch(
            own -> nest.steps().stream().anyMatch(step -> step.range().contains(own.loop())))) {
      return Optional.empty();
    }
    int deepest = nest.steps().stream().mapToInt(step -> step.axes().size()).max().orElseThrow();
    boolean gains =
        best.all().anyMatch(stage -> isNew(stage, spreads, deepest))
            || (plain.size() > 1 && best.all().anyMatch(DeviceNests::isParallel))
            || (profile.tunes(Tuning.PERSISTENT)
                && best.outermost().stream()
                    .anyMatch(stage -> hasShortPhases(stage, spreads, timing)));
    if (gains && !best.keeps(best.nest(), best.nest().dependences())) {
      throw new Refusal(Cause.UNDECIDED.at(-1));
    }
    return Optional.of(best).filter(any -> gains);
  }

  private static double timeOf(Stages stages, DeviceTiming timing) {
    return stages.outermost().stream().mapToDouble(stage -> timing.of(stage, List.of())).sum();
  }

  private static boolean isParallel(Stage stage) {
    return stage instanceof Stage.Phase phase && !phase.spread().isEmpty();
  }

  /** Whether threads share the most work in a way that the plain kernels don't have. */
  private static boolean isNew(Stage stage, List<Grid.Spread> spreads, int deepest) {
    if (!(stage instanceof Stage.Phase phase)) {
      return stage instanceof Stage.Product;
    }
    boolean busiest = phase.steps().stream().anyMatch(step -> step.axes().size() == deepest);
    for (Axis axis : busiest ? phase.spread() : List.<Axis>of()) {
      Optional<Grid.Dimension> own =
          spreads.stream()
              .filter(spread -> spread.loop().equals(axis.site().source().range()))
              .map(Grid.Spread::dimension)
              .findFirst();
      if (own.isEmpty()
          || (axis.equals(phase.spread().get(0))
              && !List.of(Grid.Dimension.X, Grid.Dimension.LANES).contains(own.get()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasShortPhases(
      Stage stage, List<Grid.Spread> spreads, DeviceTiming timing) {
    if (!(stage instanceof Stage.Sequence loop)
        || stage.andInner().noneMatch(DeviceNests::isParallel)) {
      return false;
    }
    Range outermost = loop.steps().get(0).axes().get(0).site().source().range();
    boolean guessed =
        loop.steps().stream()
            .anyMatch(
                step ->
                    Iterables.getLast(step.axes()).site().source().children().stream()
                        .anyMatch(inner -> step.range().contains(inner.range())));
    if (guessed || spreads.stream().anyMatch(spread -> spread.loop().equals(outermost))) {
      return false;
    }
    double launches = timing.turnsOf(loop.steps().get(0), List.of(loop.row())) * loop.body().size();
    return launches >= MANY && timing.of(loop, List.of()) < SHORT * launches;
  }
}
