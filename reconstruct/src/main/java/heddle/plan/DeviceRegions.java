package heddle.plan;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans a run of loops for a device, with one guard and one set of transfers. Each loop of the run
 * is a kernel, or a loop on the host around nothing but more such loops.
 */
final class DeviceRegions {
  private final Profile profile;
  private final Frames frames;

  DeviceRegions(Profile profile, Frames frames) {
    this.profile = profile;
    this.frames = frames;
  }

  /**
   * Plans a study's loops.
   *
   * @param weighed whether the cost model has a say, or only whether it can be done at all
   */
  Region plan(Study study, List<Site> kernelSites, boolean weighed) throws Refusal {
    study.subject().pragmas().checkNoDeviceCode();
    study.subject().pragmas().checkFree(study.range(), study.nest().callees());
    List<Stack> stacks = new ArrayList<>();
    for (Site site : kernelSites) {
      Candidate outer = Candidate.of(study, site, profile);
      DeviceCode.check(study, outer, profile);
      stacks.add(new Stacks(study, profile).of(outer));
    }
    checkHostCode(study, stacks);
    List<Proof> proofs = stacks.stream().map(stack -> stack.outer().proof()).toList();
    List<Base> moved = Transfers.moved(study, proofs);

    boolean estimated = weighed && profile.minWork() > 0;
    Enforcement tests = conditions(study, stacks, moved, estimated);
    if (estimated) {
      Enforcement trial = conditions(study, stacks, moved, true);
      trial.testData();
      new Transfers(study, trial).of(moved);
      Costs costs = new Costs(study);
      Poly gain =
          costs
              .gainOnDevice(
                  Lists.transform(proofs, Proof::loop),
                  Lists.transform(moved, tests.footprints()::of))
              .minus(costs.overhead(trial.overheads(), List.of()));
      costs.demand(gain, profile.minWork(), tests.guard(), "a device");
    }
    tests.testData();
    List<Transfer> transfers = new Transfers(study, tests).of(moved);

    List<Kernel> kernels = new ArrayList<>();
    Rewrite rewrite = Rewrite.NONE;
    for (Stack stack : stacks) {
      Treatment treatment = new Treatment(study, stack.outer(), tests);
      kernels.add(kernelOf(study, stack, treatment, tests, transfers));
      rewrite = treatment.rewrite();
      boolean needsOwnRegion =
          !rewrite.equals(Rewrite.NONE) || stack.outer().proof().sharing().testsAStart();
      if (needsOwnRegion && !study.sites().equals(List.of(stack.outer().site()))) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a total that kernels share"));
      }
    }
    Region region =
        frames.region(
            study, tests.guard(), !tests.guard().tests().isEmpty(), kernels, rewrite, transfers);
    checkNotShadowed(study, region);
    return region;
  }

  /**
   * Each kernel of a data region spells its sections again, where a name may mean something else.
   */
  private static void checkNotShadowed(Study study, Region region) throws Refusal {
    List<String> words =
        region.transfers().stream()
            .flatMap(each -> Conditionals.wordsOf(each.print()).stream())
            .toList();
    for (Variable local : study.subject().function().locals()) {
      if (region.holdsData()
          && region.range().contains(local.offset())
          && words.contains(local.name())) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(local.offset(), "a name that hides a bound"));
      }
    }
  }

  private static Enforcement conditions(
      Study study, List<Stack> stacks, List<Base> moved, boolean estimated) throws Refusal {
    List<Proof> proofs = stacks.stream().map(stack -> stack.outer().proof()).toList();
    Condition needs = Condition.all(stacks.stream().map(Stack::needs).toList());
    // Where there is a guard anyway, it may as well spare the sections their tests for emptiness.
    boolean guarded =
        estimated || !needs.isTrue() || proofs.stream().anyMatch(p -> !p.condition().isTrue());
    Enforcement tests =
        new Enforcement(
            study,
            proofs,
            overlaps(study, moved),
            guarded ? study.premises().loopsRun().and(needs) : needs);
    tests.keepWithinAllocations(moved);
    for (Stack stack : stacks) {
      tests.guard().limitProduct(stack.lengths(), Stacks.MAX_COLLAPSED);
    }
    return tests;
  }

  /**
   * Ranges that overlap in part can't both be mapped, even if neither is written. What goes by
   * value must not be what some kernel writes.
   */
  private static List<Proof.Overlap> overlaps(Study study, List<Base> moved) {
    List<Footprint> all = study.footprints(study.premises().loopsRun()).all();
    List<Proof.Overlap> overlaps = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      for (Footprint second : all.subList(i + 1, all.size())) {
        Footprint first = all.get(i);
        boolean mayMeet =
            (moved.contains(first.base()) && moved.contains(second.base()))
                ? !study.origins().areDistinctObjects(first.base(), second.base())
                : study.mayClobber(first.accesses(), second.accesses());
        if (mayMeet) {
          overlaps.add(new Proof.Overlap(first.base(), second.base(), false));
        }
      }
    }
    return overlaps;
  }

  /** The host's copy of written memory is stale inside the region, so the host may not read it. */
  private static void checkHostCode(Study study, List<Stack> stacks) throws Refusal {
    Nest nest = study.nest();
    for (Access access : nest.accesses()) {
      boolean onDevice =
          stacks.stream()
              .map(stack -> Iterables.getLast(stack.loops()))
              .anyMatch(
                  inner ->
                      access.loops().contains(inner.loop().id())
                          && !inner.header().range().contains(access.offset()));
      boolean written =
          nest.accesses().stream()
              .anyMatch(other -> other.write() && other.base().equals(access.base()));
      if (!onDevice && written) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(
                access.offset(), "a loop bound beside data that the loop writes"));
      }
    }
  }

  private static Kernel kernelOf(
      Study study, Stack stack, Treatment treatment, Enforcement tests, List<Transfer> transfers)
      throws Refusal {
    List<Kernel> lanes = new ArrayList<>();
    for (Candidate lane : stack.lanes()) {
      lanes.add(new Treatment(study, lane, tests).kernel(List.of(), false, List.of(), List.of()));
    }
    ImmutableSet<Variable> named = stack.outer().site().source().mentions();
    return treatment.kernel(
        stack.loops().stream().skip(1).map(each -> each.header().counter()).toList(),
        false,
        transfers.stream().filter(transfer -> named.contains(transfer.variable())).toList(),
        lanes);
  }
}
