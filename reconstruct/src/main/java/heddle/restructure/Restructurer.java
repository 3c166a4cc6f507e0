package heddle.restructure;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import heddle.affine.AffineNest;
import heddle.affine.Splitting;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Assumptions;
import heddle.loops.Site;
import heddle.plan.FilePlanner;
import heddle.plan.Frames;
import heddle.plan.Kernel;
import heddle.plan.Plan;
import heddle.plan.Planner;
import heddle.plan.Profile;
import heddle.plan.Region;
import heddle.plan.ThreadRegions;
import heddle.solver.Scheduler;
import heddle.symbolic.Condition;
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
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Walks a function's nests from the outside in, and gives a new order to the outermost that gain by
 * one. The regions that such a nest had become its fallbacks.
 */
public final class Restructurer {
  private final Subject subject;
  private final boolean device;
  private final Choices choices;
  private final Scheduler scheduler;
  private final Frames frames;
  private final List<Region> regions;
  private final Map<Integer, Reason> left;
  private final Map<Integer, Reason> unmoved = new LinkedHashMap<>();

  /** The regions that the loops have if none share a team. */
  private final Supplier<List<Region>> single;

  private Restructurer(FilePlanner.Task task, Plan plan, OptionalInt tile, Scheduler scheduler) {
    this.subject = task.subject();
    this.device = task.profile().device();
    this.choices = Choices.of(task.profile(), tile);
    this.scheduler = scheduler;
    this.frames = new Frames(new Conditionals(subject.unit()));
    this.regions = new ArrayList<>(plan.regions());
    this.left = new LinkedHashMap<>(plan.left());
    this.single =
        Suppliers.memoize(() -> Planner.withoutTeams(subject, task.profile(), task.findings()));
  }

  /** A better plan for a task, with tiles of one edge if the user has chosen it. */
  public static Plan improve(
      FilePlanner.Task task, Plan plan, OptionalInt tile, Scheduler scheduler) {
    Restructurer all = new Restructurer(task, plan, tile, scheduler);
    visit(task.subject().function().loops(), all::attempt);
    all.regions.sort(Comparator.comparingInt(region -> region.range().start()));
    return new Plan(
        List.copyOf(all.regions), ImmutableMap.copyOf(all.left), ImmutableMap.copyOf(all.unmoved));
  }

  /** Tries each run of neighbouring loops, then each loop of it, and then those inside. */
  static void visit(List<SourceLoop> loops, Predicate<List<SourceLoop>> attempt) {
    for (int start = 0, end; start < loops.size(); start = end) {
      end = start + 1;
      while (end < loops.size() && loops.get(end).is(SourceLoop.Trait.FOLLOWS_LOOP)) {
        end++;
      }
      List<SourceLoop> run = loops.subList(start, end);
      if (run.size() == 1 || !attempt.test(run)) {
        run.stream()
            .filter(loop -> !attempt.test(List.of(loop)))
            .forEach(loop -> visit(loop.children(), attempt));
      }
    }
  }

  /** Restructures some neighbouring loops as one, if that can be done and pays. */
  private boolean attempt(List<SourceLoop> loops) {
    Range range = new Range(loops.get(0).range().start(), Iterables.getLast(loops).range().end());
    if (loops.stream().allMatch(loop -> loop.children().isEmpty())
        || subject.unit().syntax().hints().spares(range)) {
      return false;
    }
    List<Region> others = regions.stream().flatMap(each -> dissolvedFor(range, each)).toList();
    List<Region> inside = others.stream().filter(each -> each.range().overlaps(range)).toList();
    try {
      if (inside.stream().anyMatch(each -> each.usesDevice() || !range.contains(each.range()))) {
        throw refusal(Cause.HAS_DIRECTIVE, "it runs on a device, or inside a parallel loop");
      }
      Region region = plan(studyOf(loops), inside);
      regions.clear();
      others.stream().filter(each -> !each.range().overlaps(range)).forEach(regions::add);
      regions.add(region.takesFallbacks() ? region.withFallbacks(inside) : region);
      return true;
    } catch (Refusal refusal) {
      if (loops.size() == 1) {
        unmoved.put(range.start(), refusal.reason());
      }
    } catch (RuntimeException fault) {
      Reason reason = Cause.INTERNAL_FAULT.at(-1, fault.toString());
      left.put(range.start(), reason);
      unmoved.put(range.start(), reason);
    }
    return false;
  }

  private Study studyOf(List<SourceLoop> loops) throws Refusal {
    List<Site> sites = loops.stream().flatMap(loop -> subject.siteOf(loop).stream()).toList();
    if (sites.size() < loops.size() || loops.stream().anyMatch(loop -> loop.outline().isEmpty())) {
      throw refusal(
          Cause.NOT_CANONICAL,
          "a new order needs C99 or C++, a counted `for`, and statements that can move by themselves");
    }
    Study study = new Study(subject, sites, Assumptions.NONE);
    if (device && Planner.mayLaunchKernels(study.nest())) {
      throw refusal(Cause.HAS_DIRECTIVE, "it calls loops that may run on a device");
    }
    return study;
  }

  private static Refusal refusal(Cause cause, String message) {
    return new Refusal(new Reason(cause, message, List.of()));
  }

  /** A team that reaches out of a range gives way to its loops' own regions. */
  private Stream<Region> dissolvedFor(Range range, Region region) {
    return region.team().isPresent()
            && region.range().overlaps(range)
            && !range.contains(region.range())
        ? single.get().stream().filter(each -> region.range().contains(each.range()))
        : Stream.of(region);
  }

  private Region plan(Study study, List<Region> plain) throws Refusal {
    AffineNest nest = AffineNest.of(study);
    Sizes sizes = Sizes.likely(nest);
    List<Kernel> kernels =
        plain.stream()
            .flatMap(Region::andFallbacks)
            .flatMap(region -> region.kernels().stream())
            .flatMap(kernel -> Stream.concat(Stream.of(kernel), kernel.lanes().stream()))
            .toList();
    if (kernels.stream()
        .anyMatch(
            kernel ->
                nest.steps().stream().anyMatch(step -> step.range().contains(kernel.range())))) {
      throw refusal(
          Cause.HAS_DIRECTIVE, "a parallel loop in it could only move as a whole, and serially");
    }
    // An operation takes about half a cycle.
    long teamCycles =
        ThreadRegions.leastWork(
                Profile.THREADS.on(choices.machine()), subject, study.sites().get(0))
            / 2;
    Payoff payoff = new Payoff(nest, choices.machine(), kernels, teamCycles);
    Schedule schedule =
        Stream.concat(Stream.of(nest), Splitting.of(nest).stream())
            .flatMap(each -> bestFor(each, sizes).stream())
            .max(Comparator.comparingDouble(each -> payoff.gainOf(each, sizes)))
            .orElseThrow(() -> new Refusal(Cause.TOO_COMPLEX.at(-1)));
    if (new Description(schedule, false).moves().isEmpty()
        || (study.sites().size() > 1 && !schedule.fusesNests())
        || (choices.tile().isEmpty() && !payoff.pays(schedule, sizes))) {
      throw refusal(Cause.TOO_SMALL, "no other order would be faster");
    }
    if (!schedule.keeps(schedule.nest(), schedule.nest().dependences())) {
      throw refusal(Cause.UNDECIDED, "Heddle couldn't prove the order that it found");
    }
    Condition worthwhile =
        choices.weighsSizes() ? payoff.leastSizes(schedule, sizes) : Condition.always();
    return new NestWriter(schedule, choices, scheduler).region(worthwhile, frames);
  }

  private Optional<Schedule> bestFor(AffineNest nest, Sizes sizes) {
    return new Search(nest, choices, scheduler, new Timing(choices.machine(), sizes)).best();
  }
}
