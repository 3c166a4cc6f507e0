package heddle.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Nest;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import heddle.verdict.Subject;
import heddle.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Walks a function's loops from the outside in, and takes the outermost that a target can run. */
public final class Planner {
  private final Function<SourceLoop, Optional<Finding>> findings;
  private final Frames frames;
  private final List<Region> regions = new ArrayList<>();
  private final Map<Integer, Reason> left = new LinkedHashMap<>();

  private Planner(Subject subject, Function<SourceLoop, Optional<Finding>> findings) {
    this.findings = findings;
    this.frames = new Frames(new Conditionals(subject.unit()));
  }

  /** Plans a function by itself. */
  public static Plan plan(
      Subject subject, Profile profile, Function<SourceLoop, Optional<Finding>> findings) {
    return plan(subject, profile, findings, Residency.alone());
  }

  /** The regions that a function's loops have on threads, each by itself. */
  public static List<Region> withoutTeams(
      Subject subject, Profile profile, Function<SourceLoop, Optional<Finding>> findings) {
    Planner planner = new Planner(subject, findings);
    planner.planOnThreads(subject.function().loops(), new ThreadRegions(profile, planner.frames));
    return List.copyOf(planner.regions);
  }

  static Plan plan(
      Subject subject,
      Profile profile,
      Function<SourceLoop, Optional<Finding>> findings,
      Residency residency) {
    Planner planner = new Planner(subject, findings);
    List<SourceLoop> loops = subject.function().loops();
    if (profile.device()) {
      DeviceRegions device = new DeviceRegions(profile, planner.frames, residency);
      new DeviceRuns(planner, subject, device, residency).plan(loops);
      if (profile.savesCopies()) {
        new CallRuns(planner, subject, device, residency).plan();
      }
      profile
          .fallback()
          .ifPresent(host -> planner.fallBack(loops, new ThreadRegions(host, planner.frames)));
    } else {
      planner.planOnThreads(loops, new ThreadRegions(profile, planner.frames));
      if (profile.minWork() > 0 && profile.host().threads() > 1) {
        new Teams(planner, subject, new TeamRegions(profile, planner.frames)).plan(loops);
      }
    }
    planner.regions.sort(Comparator.comparingInt(region -> region.range().start()));
    return new Plan(
        List.copyOf(planner.regions), ImmutableMap.copyOf(planner.left), ImmutableMap.of());
  }

  private void planOnThreads(List<SourceLoop> loops, ThreadRegions threads) {
    for (SourceLoop loop : loops) {
      Optional<Region> region =
          parallel(loop).flatMap(finding -> attempt(loop, () -> threads.plan(finding)));
      if (!settle(loop, region)) {
        planOnThreads(loop.children(), threads);
      }
    }
  }

  /**
   * Gives threads the loops that are, or may at run time turn out to be, too small for a device.
   */
  private void fallBack(List<SourceLoop> loops, ThreadRegions threads) {
    for (SourceLoop loop : loops) {
      Optional<Region> around =
          regions.stream().filter(region -> region.range().contains(loop.range())).findFirst();
      boolean open =
          around
              .map(Region::takesFallbacks)
              .orElseGet(
                  () ->
                      isTooSmall(loop)
                          && regions.stream()
                              .noneMatch(region -> region.range().overlaps(loop.range())));
      Optional<Region> region =
          parallel(loop)
              .filter(finding -> open && !mayLaunchKernels(finding.study().nest()))
              .flatMap(finding -> tryQuietly(loop, () -> threads.plan(finding)));
      if (region.isEmpty()) {
        fallBack(loop.children(), threads);
      } else if (around.isEmpty()) {
        regions.add(region.get());
      } else {
        regions.set(
            regions.indexOf(around.get()), around.get().withFallbacks(List.of(region.get())));
      }
    }
  }

  /** Threads that mapped parts of one array at the same time would fail. */
  public static boolean mayLaunchKernels(Nest nest) {
    return !nest.takenAsPure().isEmpty()
        || (!nest.callees().isEmpty() && nest.loops().stream().anyMatch(loop -> loop.header() < 0));
  }

  /** Takes a loop's region if it has one, and says whether the loops inside need no look. */
  boolean settle(SourceLoop loop, Optional<Region> region) {
    region.ifPresent(regions::add);
    if (region.isEmpty() && isTooSmall(loop)) {
      Reason reason = requireNonNull(left.get(loop.range().start()));
      loop.andDescendants().forEach(inner -> left.put(inner.range().start(), reason));
      return true;
    }
    return region.isPresent();
  }

  void take(Region region) {
    regions.add(region);
  }

  /** Takes a region in place of those inside it. */
  void replace(Region region) {
    regions.removeIf(inner -> region.range().contains(inner.range()));
    regions.add(region);
  }

  boolean encloses(Range text) {
    return regions.stream().anyMatch(region -> region.range().contains(text));
  }

  Optional<Region> regionOf(SourceLoop loop) {
    return regions.stream().filter(region -> region.range().equals(loop.range())).findFirst();
  }

  boolean isTooSmall(SourceLoop loop) {
    Reason reason = left.get(loop.range().start());
    return reason != null && reason.cause() == Cause.TOO_SMALL;
  }

  Optional<Finding> parallel(SourceLoop loop) {
    return findings.apply(loop).filter(finding -> finding.verdict() instanceof Verdict.Parallel);
  }

  interface Attempt {
    Region run() throws Refusal;
  }

  /** A region, or none and a reason for the loop. */
  Optional<Region> attempt(SourceLoop loop, Attempt attempt) {
    int offset = loop.range().start();
    try {
      return Optional.of(attempt.run());
    } catch (Refusal refusal) {
      left.put(offset, refusal.reason());
    } catch (RuntimeException fault) {
      left.put(offset, Cause.INTERNAL_FAULT.at(-1, fault.toString()));
    }
    return Optional.empty();
  }

  /** The same for a region that the loop can do without, whose refusal is therefore no reason. */
  Optional<Region> tryQuietly(SourceLoop loop, Attempt attempt) {
    return tryQuietly(loop.range(), attempt);
  }

  /** The same for any text. */
  Optional<Region> tryQuietly(Range text, Attempt attempt) {
    try {
      return Optional.of(attempt.run());
    } catch (Refusal refusal) {
      return Optional.empty();
    } catch (RuntimeException fault) {
      left.put(text.start(), Cause.INTERNAL_FAULT.at(-1, fault.toString()));
      return Optional.empty();
    }
  }
}
