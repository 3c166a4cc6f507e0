package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Assumptions;
import heddle.loops.Site;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import heddle.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Walks a function's loops from the outside in, and takes the outermost that a target can run. */
public final class Planner {
  private final Subject subject;
  private final Profile profile;
  private final Function<SourceLoop, Optional<Finding>> findings;
  private final ThreadRegions threads;
  private final DeviceRegions device;
  private final List<Region> regions = new ArrayList<>();
  private final Map<Integer, Reason> left = new LinkedHashMap<>();

  private Planner(
      Subject subject, Profile profile, Function<SourceLoop, Optional<Finding>> findings) {
    this.subject = subject;
    this.profile = profile;
    this.findings = findings;
    Frames frames = new Frames(new Conditionals(subject.unit()));
    this.threads = new ThreadRegions(profile, frames);
    this.device = new DeviceRegions(profile, frames);
  }

  public static Plan plan(
      Subject subject, Profile profile, Function<SourceLoop, Optional<Finding>> findings) {
    Planner planner = new Planner(subject, profile, findings);
    planner.plan(subject.function().loops());
    return new Plan(List.copyOf(planner.regions), ImmutableMap.copyOf(planner.left));
  }

  private void plan(List<SourceLoop> loops) {
    if (profile.device()) {
      planOnDevice(loops);
      return;
    }
    for (SourceLoop loop : loops) {
      take(loop, parallel(loop).flatMap(finding -> attempt(loop, () -> threads.plan(finding))));
    }
  }

  private void take(SourceLoop loop, Optional<Region> region) {
    Reason reason = left.get(loop.range().start());
    if (region.isPresent()) {
      regions.add(region.get());
    } else if (reason != null && reason.cause() == Cause.TOO_SMALL) {
      loop.andDescendants().forEach(inner -> left.put(inner.range().start(), reason));
    } else {
      plan(loop.children());
    }
  }

  private void planOnDevice(List<SourceLoop> loops) {
    List<List<Finding>> kernels = loops.stream().map(this::kernelsOf).toList();
    for (int start = 0, end; start < loops.size(); start = end) {
      end = start + 1;
      while (end < loops.size()
          && !kernels.get(start).isEmpty()
          && !kernels.get(end).isEmpty()
          && loops.get(start).is(SourceLoop.Trait.IN_BLOCK)
          && loops.get(end).is(SourceLoop.Trait.FOLLOWS_LOOP)) {
        end++;
      }
      List<Finding> all = kernels.subList(start, end).stream().flatMap(List::stream).toList();
      Optional<Region> shared =
          end - start > 1 ? offload(loops.subList(start, end), all) : Optional.empty();
      shared.ifPresent(regions::add);
      for (int i = start; i < end && shared.isEmpty(); i++) {
        take(loops.get(i), offload(loops.subList(i, i + 1), kernels.get(i)));
      }
    }
  }

  /** The loop if a device can run it, or the kernels that are all there is in it, or none. */
  private List<Finding> kernelsOf(SourceLoop loop) {
    Optional<Finding> own = parallel(loop);
    if (own.flatMap(
            finding ->
                attempt(loop, () -> device.plan(finding.study(), List.of(finding.site()), false)))
        .isPresent()) {
      return List.of(own.orElseThrow());
    }
    if (!loop.is(SourceLoop.Trait.ONLY_LOOPS)
        || loop.is(SourceLoop.Trait.HAS_EXIT)
        || loop.header().isEmpty()
        || subject.siteOf(loop).filter(Site::anchored).isEmpty()) {
      return List.of();
    }
    List<List<Finding>> inner = loop.children().stream().map(this::kernelsOf).toList();
    return inner.contains(List.of()) ? List.of() : inner.stream().flatMap(List::stream).toList();
  }

  private Optional<Region> offload(List<SourceLoop> run, List<Finding> kernels) {
    if (kernels.isEmpty()) {
      return Optional.empty();
    }
    List<Site> sites = run.stream().map(loop -> subject.siteOf(loop).orElseThrow()).toList();
    List<Site> launched = kernels.stream().map(Finding::site).toList();
    boolean pinned = kernels.stream().anyMatch(kernel -> kernel.study().assumptions().pinsMacros());
    return attempt(
        run.get(0),
        () -> {
          Study study =
              sites.size() == 1 && sites.equals(launched)
                  ? kernels.get(0).study()
                  : new Study(
                      subject,
                      sites,
                      pinned ? Assumptions.NONE.withPinnedMacros() : Assumptions.NONE);
          return device.plan(study, launched, true);
        });
  }

  private Optional<Finding> parallel(SourceLoop loop) {
    return findings.apply(loop).filter(finding -> finding.verdict() instanceof Verdict.Parallel);
  }

  private interface Attempt {
    Region run() throws Refusal;
  }

  private Optional<Region> attempt(SourceLoop loop, Attempt attempt) {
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
}
