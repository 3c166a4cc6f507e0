package heddle.plan;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Ranges;
import heddle.scalars.Sharing;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Plans a run of loops for a device, with one guard and one set of transfers. Each loop of the run
 * is a kernel, or a loop on the host around nothing but more such loops.
 */
final class DeviceRegions {
  /** Compilers multiply the trip counts of collapsed loops in the type of their counters. */
  private static final BigInteger MAX_COLLAPSED = BigInteger.valueOf(2_000_000_000);

  /** Fewer iterations than this leave most of a warp idle. */
  private static final int MIN_LANES = 16;

  private final Profile profile;
  private final Frames frames;

  DeviceRegions(Profile profile, Frames frames) {
    this.profile = profile;
    this.frames = frames;
  }

  /** A kernel's loops, outermost first, what collapsing them takes, and their greatest lengths. */
  private record Stack(
      List<Candidate> loops, Condition needs, List<Poly> lengths, List<Candidate> lanes) {}

  Region plan(Study study, List<Site> kernelSites, boolean weighed) throws Refusal {
    study.subject().pragmas().checkNoDeviceCode();
    study.subject().pragmas().checkFree(study.range(), study.nest().callees());
    List<Stack> stacks = new ArrayList<>();
    for (Site site : kernelSites) {
      Candidate outer = Candidate.of(study, site, profile);
      DeviceCode.check(study, outer, profile);
      stacks.add(withLanes(study, collapse(study, outer)));
    }
    checkHostCode(study, stacks);
    List<Candidate> loops = stacks.stream().flatMap(stack -> stack.loops().stream()).toList();
    List<Proof> proofs = new ArrayList<>(loops.stream().map(Candidate::proof).toList());
    Condition needs = Condition.all(stacks.stream().map(Stack::needs).toList());

    // Ranges that overlap in part can't both be mapped, even if neither is written.
    List<Footprint> moved = Transfers.moved(study.footprints(study.premises().loopsRun()));
    List<Proof.Overlap> overlaps = overlaps(study, moved);
    proofs.replaceAll(proof -> new Proof(proof.condition(), overlaps, proof.sharing()));

    Guard guard = new Guard(study);
    boolean guarded = !needs.isTrue() || proofs.stream().anyMatch(p -> !p.condition().isTrue());
    boolean estimated = weighed && profile.minWork() > 0;
    guard.enforce(proofs, guarded || estimated ? study.premises().loopsRun().and(needs) : needs);
    for (Stack stack : stacks) {
      guard.limitProduct(stack.lengths(), MAX_COLLAPSED);
    }
    Costs costs = new Costs(study);
    if (estimated) {
      List<Loop> launched = stacks.stream().map(stack -> stack.loops().get(0).loop()).toList();
      costs.demand(costs.gainOnDevice(launched, moved), profile.minWork(), guard, "a device");
    }
    List<Transfer> transfers = new Transfers(study, guard).all();
    guard.separate(proofs);
    List<Kernel> kernels = stacks.stream().map(stack -> kernelOf(study, stack, transfers)).toList();
    return frames.region(study, guard, !guard.tests().isEmpty(), kernels, transfers);
  }

  private static List<Proof.Overlap> overlaps(Study study, List<Footprint> moved) {
    List<Proof.Overlap> overlaps = new ArrayList<>(Transfers.overlaps(study, moved));
    // A scalar goes by value, and so must not be what some kernel writes through a pointer.
    for (Footprint scalar : study.footprints(study.premises().loopsRun()).all()) {
      for (Footprint written : moved) {
        boolean clobbers =
            written.accesses().stream()
                .anyMatch(
                    access ->
                        access.write() && access.mayAlias(scalar.accesses().get(0).aliasType()));
        if (!moved.contains(scalar)
            && clobbers
            && !study.origins().areIndependent(written.base(), scalar.base())) {
          overlaps.add(new Proof.Overlap(written.base(), scalar.base(), false));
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

  /** Takes in the loops of a perfect, rectangular nest for as long as they are parallel. */
  private Stack collapse(Study study, Candidate outer) {
    Stack stack = new Stack(List.of(outer), outer.needs(), List.of(), List.of());
    try {
      while (true) {
        Optional<Stack> deeper = deepen(study, stack);
        if (deeper.isEmpty()) {
          return stack;
        }
        stack = deeper.get();
      }
    } catch (Refusal innerLoopIsSerial) {
      return stack;
    }
  }

  private Optional<Stack> deepen(Study study, Stack stack) throws Refusal {
    SourceLoop last = Iterables.getLast(stack.loops()).site().source();
    Optional<Site> site =
        last.is(SourceLoop.Trait.ONLY_LOOPS) && last.children().size() == 1
            ? study.subject().siteOf(last.children().get(0))
            : Optional.empty();
    if (site.isEmpty()) {
      return Optional.empty();
    }
    Candidate inner = Candidate.of(study, site.get(), profile);
    Sharing outer = stack.loops().get(0).proof().sharing();
    Sharing sharing = inner.proof().sharing();
    List<Candidate> loops = Stream.concat(stack.loops().stream(), Stream.of(inner)).toList();
    boolean rectangular =
        loops.stream()
                .noneMatch(each -> inner.header().operands().contains(each.header().counter()))
            && Collections.disjoint(inner.header().operands(), outer.privates());
    if (!rectangular
        || !inner.header().counter().type().equals(stack.loops().get(0).header().counter().type())
        || inner.header().counter().type().bytes() < 4
        || inner.header().inequality()
        || sharing.counters().size() > 1
        || !sharing.lastValues().isEmpty()
        || !sharing.reductions().equals(outer.reductions())
        || !inner.proof().condition().equals(study.requirements())) {
      return Optional.empty();
    }
    Condition entry = stack.loops().get(0).loop().entry();
    List<Poly> lengths = new ArrayList<>();
    Condition runs = Condition.always();
    for (Candidate each : loops) {
      runs = runs.and(each.loop().runs());
      Poly trips = each.loop().count().orElseThrow().trips();
      Ranges.of(trips, entry, study.nest().id(), study.premises().prover())
          .map(Bounds::high)
          .filter(most -> Guard.canSpell(study, most))
          .ifPresent(lengths::add);
    }
    // Collapsed loops evaluate all their bounds at once, also where the outer one is empty.
    return study
        .premises()
        .ensuring(runs, entry)
        .filter(all -> lengths.size() == loops.size() && study.premises().isUseful(all))
        .filter(all -> !exceeds(lengths))
        .map(
            all -> new Stack(loops, stack.needs().and(inner.needs()).and(all), lengths, List.of()));
  }

  /** One loop seldom has iterations enough for a device, so parallel loops inside it help out. */
  private Stack withLanes(Study study, Stack stack) {
    Candidate outer = stack.loops().get(0);
    Range range = outer.site().source().range();
    boolean hasLocalMemory =
        study.nest().accesses().stream()
            .anyMatch(
                access ->
                    access.base() instanceof Base.Storage local
                        && range.contains(local.variable().offset()));
    if (stack.loops().size() > 1
        || hasLocalMemory
        || !outer.proof().sharing().reductions().isEmpty()) {
      return stack;
    }
    List<Candidate> lanes = new ArrayList<>();
    findLanes(study, outer.site().source(), lanes);
    Condition needs = Condition.all(lanes.stream().map(Candidate::needs).toList());
    return new Stack(stack.loops(), stack.needs().and(needs), stack.lengths(), lanes);
  }

  private void findLanes(Study study, SourceLoop around, List<Candidate> lanes) {
    for (SourceLoop loop : around.children()) {
      study
          .subject()
          .siteOf(loop)
          .flatMap(site -> lane(study, site))
          .ifPresentOrElse(lanes::add, () -> findLanes(study, loop, lanes));
    }
  }

  private Optional<Candidate> lane(Study study, Site site) {
    try {
      Candidate inner = Candidate.of(study, site, profile);
      Sharing sharing = inner.proof().sharing();
      Poly trips = inner.loop().count().orElseThrow().trips();
      boolean suits =
          sharing.counters().size() == 1
              && sharing.lastValues().isEmpty()
              && sharing.reductions().isEmpty()
              && inner.proof().condition().equals(study.requirements())
              && !Condition.atMost(Poly.of(MIN_LANES), trips).isFalse();
      return suits ? Optional.of(inner) : Optional.empty();
    } catch (Refusal serial) {
      return Optional.empty();
    }
  }

  private static boolean exceeds(List<Poly> lengths) {
    Poly product = lengths.stream().reduce(Poly.ONE, Poly::times);
    return product.isConstant() && product.constant().compareTo(MAX_COLLAPSED) >= 0;
  }

  private static Kernel kernelOf(Study study, Stack stack, List<Transfer> transfers) {
    Candidate outer = stack.loops().get(0);
    Sharing sharing = outer.proof().sharing();
    List<Variable> counters = stack.loops().stream().map(each -> each.header().counter()).toList();
    Range range = outer.site().source().range();
    return new Kernel(
        range,
        stack.loops().size(),
        sharing.privates().stream().filter(variable -> !counters.contains(variable)).toList(),
        List.of(),
        ImmutableMap.of(),
        sharing.reductions(),
        false,
        transfers.stream()
            .filter(transfer -> outer.site().source().mentions().contains(transfer.variable()))
            .toList(),
        stack.lanes().stream()
            .map(lane -> new Stack(List.of(lane), Condition.always(), List.of(), List.of()))
            .map(lane -> kernelOf(study, lane, List.of()))
            .toList());
  }
}
