package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.edit.Layout;
import heddle.loops.Assumptions;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import heddle.verdict.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the loops that can share one team of threads: a run of neighbours, or all the loops in the
 * body of a serial one. A team takes the place of the regions that they have by themselves.
 */
final class Teams {
  private final Planner planner;
  private final Subject subject;
  private final TeamRegions regions;
  private final Layout layout;

  Teams(Planner planner, Subject subject, TeamRegions regions) {
    this.planner = planner;
    this.subject = subject;
    this.regions = regions;
    this.layout = Layout.of(subject.unit().source());
  }

  void plan(List<SourceLoop> loops) {
    List<TeamRegions.Member> run = new ArrayList<>();
    for (SourceLoop loop : loops) {
      Optional<TeamRegions.Member> member =
          memberOf(loop)
              .filter(each -> each.own().isPresent() && loop.is(SourceLoop.Trait.IN_BLOCK));
      if (member.isEmpty() || !continues(run, loop)) {
        planRun(run);
        run.clear();
      }
      member.ifPresent(run::add);
      if (planner.regionOf(loop).isEmpty() && !planner.isTooSmall(loop) && !planAround(loop)) {
        plan(loop.children());
      }
    }
    planRun(run);
  }

  private boolean continues(List<TeamRegions.Member> run, SourceLoop loop) {
    return !run.isEmpty()
        && loop.is(SourceLoop.Trait.FOLLOWS_LOOP)
        && layout.holdsNoCode(
            new Range(Iterables.getLast(run).loop().range().end(), loop.range().start()));
  }

  private void planRun(List<TeamRegions.Member> run) {
    if (run.size() > 1) {
      planner.tryQuietly(run.get(0).loop(), () -> regions.planRun(run)).ifPresent(planner::replace);
    }
  }

  private boolean planAround(SourceLoop loop) {
    List<TeamRegions.Member> members =
        loop.children().stream().flatMap(inner -> memberOf(inner).stream()).toList();
    if (members.isEmpty() || members.size() < loop.children().size()) {
      return false;
    }
    Optional<Region> team =
        TimeLoop.of(subject, loop)
            .flatMap(steps -> planner.tryQuietly(loop, () -> regions.planSteps(steps, members)));
    team.ifPresent(planner::replace);
    return team.isPresent();
  }

  /**
   * A loop that threads can run, and whose proof needs no more than a guard of any region tests.
   */
  private Optional<TeamRegions.Member> memberOf(SourceLoop loop) {
    Optional<Region> own = planner.regionOf(loop);
    // A sum on one core's lanes would lose them, and is faster there than on two threads.
    boolean onLanes =
        own.stream()
            .flatMap(Region::andFallbacks)
            .anyMatch(region -> region.kernels().get(0).level() == Kernel.Level.LANES);
    return planner
        .parallel(loop)
        .filter(any -> !onLanes && (own.isPresent() || planner.isTooSmall(loop)))
        .filter(Teams::assumesOnlyMacros)
        .map(finding -> new TeamRegions.Member(finding, own));
  }

  private static boolean assumesOnlyMacros(Finding finding) {
    return finding
        .study()
        .assumptions()
        .withPinnedMacros()
        .equals(Assumptions.NONE.withPinnedMacros());
  }
}
