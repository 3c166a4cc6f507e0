package heddle.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.EntryScan;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Plans a run of loops for a device, with one guard and one set of transfers. Each loop of the run
 * is a kernel, or a loop on the host around more such loops. {@link Interludes} has the rest.
 */
final class DeviceRegions {
  private final Profile profile;
  private final Frames frames;

  private final Residency residency;

  DeviceRegions(Profile profile, Frames frames, Residency residency) {
    this.residency = residency;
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
    if (!study.nest().obstacles().isEmpty()) {
      throw new Refusal(study.nest().obstacles().get(0).reason());
    }
    // Which side makes an access is told by its place in the text.
    if (study.nest().accesses().stream().anyMatch(each -> !study.range().contains(each.offset()))) {
      throw new Refusal(
          Cause.NOT_ON_DEVICE.at(
              -1, "code that is written elsewhere, as a member's initializer is,"));
    }
    try {
      return plan(study, kernelSites, weighed, false);
    } catch (Refusal shallow) {
      if (shallow.reason().cause() == Cause.TOO_SMALL
          || kernelSites.size() > 1
          || kernelSites.isEmpty()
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
    DeviceStacks inner = new DeviceStacks(study, profile, frames.objectionToCopy(study).isEmpty());
    for (Site site : kernelSites) {
      Candidate outer =
          deep ? Candidate.normalized(study, site, profile) : outerOf(study, site, inner);
      // Only the last step of a guard may allocate, as nothing would free what an earlier one did.
      if (deep && !outer.pooled().isEmpty()) {
        throw new Refusal(Cause.SHARED_SCRATCH.at(-1, outer.pooled().get(0).variable().name()));
      }
      if (!study.sites().equals(List.of(site)) && outer.needsOwnRegion()) {
        throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a total or a counter that kernels share"));
      }
      // A deep copy keeps the overlaps that the outer loop allows, which an inner one may not.
      stacks.add(deep ? Stacks.of(outer) : inner.of(outer));
    }
    Placement placement =
        Placement.of(study, Lists.transform(stacks, Stack::outer), deep, profile, residency);
    if (stacks.isEmpty() && placement.guests().isEmpty()) {
      throw new Refusal(Cause.NOT_ON_DEVICE.at(-1, "a loop without kernels"));
    }
    if (weighed && study.sites().isEmpty() && !placement.guests().shareData()) {
      throw new Refusal(Cause.TOO_SMALL.at(-1, "a data region"));
    }
    checkHeaders(study, stacks);
    boolean estimated = weighed && profile.minWork() > 0;
    boolean offered = weighed && residency.isCalled() && !study.sites().isEmpty();
    Enforcement tests = conditions(study, stacks, placement, estimated || offered);
    Optional<Refusal> tooSmall = Optional.empty();
    try {
      if (estimated) {
        weigh(study, stacks, placement, tests);
      }
    } catch (Refusal refusal) {
      if (!offered || refusal.reason().cause() != Cause.TOO_SMALL) {
        throw refusal;
      }
      tooSmall = Optional.of(refusal);
    }
    Region region = carryOut(study, stacks, placement, tests);
    checkNotShadowed(study, region);
    placement.guests().check(region, tests);
    Optional<Resident> terms =
        offered && frames.objectionToCopy(study).isEmpty()
            ? Resident.of(study, stacks, placement, tests)
            : Optional.empty();
    if (terms.isEmpty() && tooSmall.isPresent()) {
      throw tooSmall.get();
    }
    terms.ifPresent(residency::offer);
    return terms.isEmpty()
        ? region
        : Resident.switchable(region, tooSmall.isEmpty(), profile.outlines());
  }

  /** Its scratch arrays are cached only if a whole team takes each iteration. */
  private Candidate outerOf(Study study, Site site, DeviceStacks inner) throws Refusal {
    Optional<Candidate> cached =
        Candidate.cached(study, site, profile).filter(own -> !inner.of(own).lanes().isEmpty());
    return cached.isPresent() ? cached.get() : Candidate.of(study, site, profile);
  }

  /** Adds the test that the device would pay. */
  private void weigh(Study study, List<Stack> stacks, Placement placement, Enforcement tests)
      throws Refusal {
    Costs core = new Costs(study, profile);
    DeviceCosts costs = new DeviceCosts(study, profile, tests.guard().established());
    Enforcement trial = conditions(study, stacks, placement, true);
    Region region = carryOut(study, stacks, placement, trial);
    List<Transfer> transfers = region.transfers();
    List<Launch> launches = new ArrayList<>(placement.ownLaunches(study, stacks));
    launches.addAll(placement.guests().launches());
    Poly gain = costs.gainOnDevice(launches).minus(core.overhead(trial.overheads(), List.of()));
    List<Footprint> moved = Lists.transform(placement.moved(), tests.footprints()::of);
    for (int i = 0; i < moved.size(); i++) {
      Transfer transfer = transfers.get(i);
      boolean refilled =
          region.refills().anyMatch(each -> each.data().name().equals(transfer.name()));
      gain =
          gain.minus(costs.copy(moved.get(i), transfer.direction().copies() + (refilled ? 1 : 0)));
    }
    for (Updates.Need need : placement.updated()) {
      Optional<Bounds> part = new Updates(study, trial, need).part();
      gain = gain.minus(costs.update(need, part, tests.footprints().of(need.base())));
    }
    // A deep copy is made on the host as well as on the device.
    for (Footprint staged : Lists.transform(placement.staged(), tests.footprints()::of)) {
      gain = gain.minus(costs.copy(staged, staged.isWritten() ? 4 : 2));
    }
    core.demand(
        costs.isLoss(gain) ? Poly.ZERO : gain, profile.minWork(), tests.guard(), "a device");
  }

  private Region carryOut(Study study, List<Stack> stacks, Placement placement, Enforcement tests)
      throws Refusal {
    tests.testData();
    for (EntryScan scan :
        stacks.stream().flatMap(Stack::all).flatMap(each -> each.scan().stream()).toList()) {
      tests.add(scan);
    }
    List<Optional<Grid>> grids = new ArrayList<>();
    for (Stack stack : stacks) {
      grids.add(
          profile.outlines()
              ? Optional.of(new Grids(study, profile, tests.guard()).of(stack))
              : Optional.empty());
    }
    Rewrite.Draft copy = new Rewrite.Draft();
    Mapping mapping = new Mapping(study, placement.kernels(), tests, copy);
    Staging staging =
        new Staging(study, placement.kernels(), placement.staged(), tests.guard(), copy);
    Pointers pointers = placement.staged().isEmpty() ? mapping : staging;
    if (placement.standIns().isPresent()) {
      placement.standIns().get().write(tests.guard(), mapping, copy);
    }
    // A guest must send nothing, as its caller has newer data on the device.
    boolean mayRefill =
        profile.savesCopies()
            && !residency.isCalled()
            && stacks.stream().noneMatch(stack -> stack.outer().needsOwnRegion());
    Map<Base, Transfer> mapped =
        mapping.transfers(placement.moved(), placement.interludes()::deviceWrites, mayRefill);
    List<Transfer> transfers = new ArrayList<>(mapped.values());
    List<Stretch> stretches = placement.interludes().stretches(mapped);
    Residence residence =
        new Residence(
            Stream.concat(
                    mapping.refills().stream(), updatesOf(study, placement, tests, mapped).stream())
                .toList(),
            placement.guests().regions(),
            mapping.spared());
    List<Kernel> kernels = new ArrayList<>();
    for (int i = 0; i < stacks.size(); i++) {
      Stack stack = stacks.get(i);
      DeviceText text = placement.kernels().get(i);
      text.dropColdBranches(copy);
      Treatment treatment = new Treatment(study, stack.outer(), tests, copy);
      if (stack.outer().normalization().isPresent()) {
        treatment.recount(
            pointers,
            staging.rebindings(),
            transfers,
            profile.outlines() && profile.tunes(Tuning.TRANSPOSE) && stack.lanes().isEmpty());
      }
      List<Transfer> data =
          stacks.size() == 1 && stretches.isEmpty() && residence.guests().isEmpty()
              ? transfers
              : mapped.keySet().stream().filter(text::touches).map(mapped::get).toList();
      kernels.add(
          treatment.kernel(
              stack,
              Kernel.Level.DEVICE,
              false,
              new Kernel.OnDevice(
                  List.copyOf(data), staging.pointers(), placement.constants(), grids.get(i))));
    }
    if (!placement.staged().isEmpty()) {
      tests.stage(placement.staged());
      staging.travel(profile);
    }
    if (!residence.guests().isEmpty()) {
      mapping.useAliases();
      copy.before(new Statement.Simple(new Expression.Prefix("++", Resident.FLAG)));
      copy.last(new Statement.Simple(new Expression.Prefix("--", Resident.FLAG)));
    }
    Guard guard = tests.guard();
    boolean copied = profile.outlines() || !guard.tests().isEmpty() || !stretches.isEmpty();
    return frames.region(
        study,
        guard,
        copied,
        kernels,
        copy.build(),
        transfers,
        stretches,
        residence,
        placement.callees());
  }

  private List<Update> updatesOf(
      Study study, Placement placement, Enforcement tests, Map<Base, Transfer> mapped)
      throws Refusal {
    List<Update> updates = new ArrayList<>();
    for (Updates.Need need : placement.updated()) {
      updates.addAll(
          new Updates(study, tests, need)
              .of(requireNonNull(mapped.get(need.base())), profile.savesCopies()));
    }
    // Between two statements, what the first wrote leaves before the second fetches anything.
    updates.sort(Comparator.comparing(update -> update.data().direction()));
    return List.copyOf(updates);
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
    if (!placement.guests().isEmpty()) {
      needs = needs.and(study.requirements()).and(placement.guests().needs());
    }
    // Where there is a guard anyway, it may as well spare the sections their tests for emptiness.
    boolean guarded =
        estimated
            || !needs.isTrue()
            || !placement.updated().isEmpty()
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
    placement.guests().enforce(tests);
    return tests;
  }

  /** The host's copy of written memory is stale inside the region, so no header may read it. */
  private static void checkHeaders(Study study, List<Stack> stacks) throws Refusal {
    List<Access> accesses = study.nest().accesses();
    for (Access access : accesses) {
      boolean written =
          accesses.stream()
              .filter(other -> other.write() && other.base().equals(access.base()))
              .anyMatch(
                  write -> stacks.stream().noneMatch(stack -> stack.outer().accumulates(write)));
      if (written && Placement.isInAHeader(access, stacks)) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(
                access.offset(), "a loop bound beside data that the loop writes"));
      }
    }
  }
}
