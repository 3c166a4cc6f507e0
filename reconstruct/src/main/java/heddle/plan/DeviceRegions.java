package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Plans a run of loops for a device, with one guard and one set of transfers. Each loop of the run
 * is a kernel, or a loop on the host around more such loops. {@link Interludes} has the rest.
 */
final class DeviceRegions {
  private final Profile profile;
  private final Frames frames;

  DeviceRegions(Profile profile, Frames frames) {
    this.profile = profile;
    this.frames = frames;
  }

  /**
   * Plans a study's loops, with clauses if they can move its data and otherwise with a deep copy.
   *
   * @param weighed whether the cost model has a say, or only whether it can be done at all
   */
  Region plan(Study study, List<Site> kernelSites, boolean weighed) throws Refusal {
    study.subject().pragmas().checkNoDeviceCode();
    study.subject().pragmas().checkFree(study.range(), study.nest().callees());
    try {
      return plan(study, kernelSites, weighed, false);
    } catch (Refusal shallow) {
      if (shallow.reason().cause() == Cause.TOO_SMALL
          || kernelSites.size() > 1
          || !study.sites().equals(kernelSites)
          || study.nest().accesses().stream()
              .noneMatch(each -> each.base() instanceof Base.Loaded)) {
        throw shallow;
      }
      try {
        return plan(study, kernelSites, weighed, true);
      } catch (Refusal deep) {
        throw deep.reason().cause() == Cause.TOO_SMALL ? deep : shallow;
      }
    }
  }

  private Region plan(Study study, List<Site> kernelSites, boolean weighed, boolean deep)
      throws Refusal {
    List<Stack> stacks = new ArrayList<>();
    for (Site site : kernelSites) {
      Candidate outer =
          deep ? Candidate.normalized(study, site, profile) : Candidate.of(study, site, profile);
      // Only the last step of a guard may allocate, as nothing would free what an earlier one did.
      if (deep && !outer.pooled().isEmpty()) {
        throw new Refusal(Cause.SHARED_SCRATCH.at(-1, outer.pooled().get(0).variable().name()));
      }
      if (!study.sites().equals(List.of(site)) && outer.needsOwnRegion()) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a total or a counter that kernels share"));
      }
      stacks.add(
          new DeviceStacks(study, profile, frames.objectionToCopy(study).isEmpty()).of(outer));
    }
    Placement placement = Placement.of(study, Lists.transform(stacks, Stack::outer), deep, profile);
    checkHeaders(study, stacks);
    boolean estimated = weighed && profile.minWork() > 0;
    Enforcement tests = conditions(study, stacks, placement, estimated);
    Costs core = new Costs(study, profile);
    DeviceCosts costs = new DeviceCosts(study, profile, tests.guard().established());
    List<Footprint> moved = Lists.transform(placement.moved(), tests.footprints()::of);
    for (Range stretch : placement.interludes().ranges()) {
      if (!costs.isShort(stretch, moved)) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(stretch.start(), "a long serial loop"));
      }
    }
    if (estimated) {
      Enforcement trial = conditions(study, stacks, placement, true);
      List<Transfer> transfers = carryOut(study, stacks, placement, trial).transfers();
      Poly gain =
          costs
              .gainOnDevice(stacks, placement.interludes().ranges())
              .minus(core.overhead(trial.overheads(), List.of()));
      for (int i = 0; i < moved.size(); i++) {
        gain = gain.minus(costs.copy(moved.get(i), transfers.get(i).direction().copies()));
      }
      // A deep copy is made on the host as well as on the device.
      for (Footprint staged : Lists.transform(placement.staged(), tests.footprints()::of)) {
        gain = gain.minus(costs.copy(staged, staged.isWritten() ? 4 : 2));
      }
      core.demand(gain, profile.minWork(), tests.guard(), "a device");
    }
    Region region = carryOut(study, stacks, placement, tests);
    checkNotShadowed(study, region);
    return region;
  }

  private Region carryOut(Study study, List<Stack> stacks, Placement placement, Enforcement tests)
      throws Refusal {
    tests.testData();
    Rewrite.Draft copy = new Rewrite.Draft();
    Mapping mapping = new Mapping(study, placement.kernels(), tests, copy);
    Staging staging =
        new Staging(study, placement.kernels().get(0), placement.staged(), tests.guard(), copy);
    Pointers pointers = placement.staged().isEmpty() ? mapping : staging;
    if (placement.standIns().isPresent()) {
      placement.standIns().get().write(tests.guard(), mapping, copy);
    }
    Map<Base, Transfer> mapped = mapping.transfers(placement.moved());
    List<Transfer> transfers = new ArrayList<>(mapped.values());
    List<Stretch> stretches = placement.interludes().stretches(mapped);
    List<Kernel> kernels = new ArrayList<>();
    for (int i = 0; i < stacks.size(); i++) {
      Stack stack = stacks.get(i);
      DeviceText text = placement.kernels().get(i);
      text.dropColdBranches(copy);
      Treatment treatment = new Treatment(study, stack.outer(), tests, copy);
      if (stack.outer().normalization().isPresent()) {
        treatment.recount(pointers, staging.rebindings(), transfers);
      }
      List<Transfer> data =
          stacks.size() == 1 && stretches.isEmpty()
              ? transfers
              : mapped.keySet().stream().filter(text::touches).map(mapped::get).toList();
      kernels.add(
          treatment.kernel(
              stack,
              Kernel.Level.DEVICE,
              false,
              new Kernel.OnDevice(List.copyOf(data), staging.pointers(), placement.constants())));
    }
    if (!placement.staged().isEmpty()) {
      tests.stage(placement.staged());
      staging.travel(profile.runtime());
    }
    Guard guard = tests.guard();
    boolean copied = !guard.tests().isEmpty() || !stretches.isEmpty();
    return frames.region(study, guard, copied, kernels, copy.build(), transfers, stretches);
  }

  /**
   * Each kernel of a data region spells its sections again, where a name may mean something else.
   */
  private static void checkNotShadowed(Study study, Region region) throws Refusal {
    List<String> words =
        region.transfers().stream()
            .flatMap(each -> Conditionals.wordsOf(each.print()).stream())
            .toList();
    for (Variable local : new Changes(study, region.range()).declared()) {
      if (region.holdsData() && words.contains(local.name())) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(local.offset(), "a name that hides a bound"));
      }
    }
  }

  private static Enforcement conditions(
      Study study, List<Stack> stacks, Placement placement, boolean estimated) throws Refusal {
    List<Proof> proofs = stacks.stream().map(stack -> stack.outer().proof()).toList();
    Condition needs = Condition.all(stacks.stream().map(Stack::needs).toList());
    // Where there is a guard anyway, it may as well spare the sections their tests for emptiness.
    boolean guarded =
        estimated
            || !needs.isTrue()
            || proofs.stream().anyMatch(proof -> !proof.condition().isTrue())
            || placement.moved().stream().anyMatch(base -> base instanceof Base.Loaded);
    Enforcement tests =
        new Enforcement(
            study,
            proofs,
            placement.overlaps(study),
            guarded ? study.premises().loopsRun().and(needs) : needs);
    tests.keepWithinAllocations(placement.moved());
    for (Stack stack : stacks) {
      tests.guard().limitProduct(stack.lengths(), Stacks.MAX_COLLAPSED);
    }
    return tests;
  }

  /** The host's copy of written memory is stale inside the region, so no header may read it. */
  private static void checkHeaders(Study study, List<Stack> stacks) throws Refusal {
    List<Access> accesses = study.nest().accesses();
    for (Access access : accesses) {
      boolean inKernel =
          stacks.stream()
              .map(stack -> Iterables.getLast(stack.loops()))
              .anyMatch(
                  inner ->
                      inner.normalization().isPresent()
                          || (access.loops().contains(inner.loop().id())
                              && !inner.header().range().contains(access.offset())));
      boolean written =
          accesses.stream()
              .filter(other -> other.write() && other.base().equals(access.base()))
              .anyMatch(
                  write -> stacks.stream().noneMatch(stack -> stack.outer().accumulates(write)));
      boolean inHeader =
          !inKernel
              && stacks.stream()
                  .anyMatch(
                      stack -> stack.outer().site().source().range().contains(access.offset()));
      if (inHeader && written) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(
                access.offset(), "a loop bound beside data that the loop writes"));
      }
    }
  }
}
