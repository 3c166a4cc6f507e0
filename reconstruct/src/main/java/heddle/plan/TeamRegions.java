package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Assumptions;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.solver.Prover;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.verdict.Enforcement;
import heddle.verdict.Finding;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Plans several loops for one team of threads, with one guard. Barriers keep them in their order,
 * so the team needs only what each loop's proof does, and that nothing overwrites what the guard
 * has read.
 */
final class TeamRegions {
  /** Threads that wait at a barrier are awake, and have their data in their own caches. */
  private static final int BARRIERS_A_FORK = 8;

  /** A loop with no more iterations than this is not worth a version of its own. */
  private static final int FEW_TRIPS = 4;

  /** A loop with less than one in this many parts of a team's work. */
  private static final int MINOR_PART = 50;

  private final Profile profile;
  private final Frames frames;

  /** A parallel loop, and the region that it has by itself unless it is too small for one. */
  record Member(Finding finding, Optional<Region> own) {
    SourceLoop loop() {
      return finding.site().source();
    }
  }

  TeamRegions(Profile profile, Frames frames) {
    this.profile = profile;
    this.frames = frames;
  }

  /** A run saves only some forks, which is not worth a third version of any loop. */
  Region planRun(List<Member> members) throws Refusal {
    Study study = studyOf(Lists.transform(members, each -> each.finding().site()), members);
    List<Stack> stacks = stacksOf(study, members);
    List<Proof.Overlap> overlaps = ThreadGuards.overlapsOfTeam(study, stacks, List.of());
    Enforcement tests = ThreadGuards.conditions(study, stacks, overlaps, Condition.always());
    Guard guard = tests.guard();
    if (!fallbacksOf(study, members, stacks, guard).isEmpty()) {
      throw refusal();
    }
    List<Range> unawaited =
        new ArrayList<>(
            new Barriers(study, overlaps, guard.established()).unawaited(stacks, List.of()));
    // The end of the team is a barrier too.
    unawaited.add(Iterables.getLast(members).loop().range());
    long least =
        LongMath.saturatedAdd(leastWork(study), barriers(members.size() - unawaited.size()));
    new Costs(study, profile)
        .demand(gainOf(study, stacks, overlaps, Condition.always()), least, guard, "threads");
    boolean clause =
        stacks.stream().allMatch(stack -> stack.all().count() == 1)
            && members.stream().noneMatch(each -> each.own().orElseThrow().copied());
    return carryOut(study, stacks, tests, clause, List.of()).on(new Team(List.of(), unawaited));
  }

  Region planSteps(TimeLoop steps, List<Member> members) throws Refusal {
    Study study = studyOf(List.of(steps.site()), members);
    List<Stack> stacks = stacksOf(study, members);
    Loop loop = study.loopAt(steps.site());
    checkSerialCode(study, steps, loop, members);
    List<Access> header = study.accessesUnder(steps.header().range());
    List<Proof.Overlap> overlaps = ThreadGuards.overlapsOfTeam(study, stacks, header);
    Enforcement tests = ThreadGuards.conditions(study, stacks, overlaps, loop.runs());
    Guard guard = tests.guard();
    List<Region> fallbacks = fallbacksOf(study, members, stacks, guard);
    List<Range> unawaited =
        new Barriers(study, overlaps, guard.established()).unawaited(stacks, steps.statements());
    int waits = members.size() - unawaited.size() + steps.statements().size();
    Costs costs = new Costs(study, profile);
    costs.demand(costs.workInOneTurn(loop), barriers(waits), guard, "barriers");
    costs.demand(gainOf(study, stacks, overlaps, loop.runs()), leastWork(study), guard, "threads");
    // Under a false clause each barrier would still call the library.
    Region region =
        carryOut(study, stacks, tests, false, steps.statements())
            .on(new Team(steps.privates(), unawaited));
    if (fallbacks.isEmpty() || !region.copied()) {
      return region;
    }
    if (!region.takesFallbacks()) {
      throw refusal();
    }
    return region.withFallbacks(fallbacks);
  }

  private Study studyOf(List<Site> sites, List<Member> members) throws Refusal {
    boolean pinned =
        members.stream().anyMatch(each -> each.finding().study().assumptions().pinsMacros());
    Study study =
        new Study(
            members.get(0).finding().study().subject(),
            sites,
            pinned ? Assumptions.NONE.withPinnedMacros() : Assumptions.NONE);
    study.subject().pragmas().checkFree(study.range(), study.nest().callees());
    if (!study.nest().takenAsPure().isEmpty()
        || new DeadStores(study.subject().body()).holdAllWritesOf(study.nest())) {
      throw refusal();
    }
    return study;
  }

  /** Refuses a loop that needs more than clauses, or that would be planned worse than alone. */
  private List<Stack> stacksOf(Study study, List<Member> members) throws Refusal {
    ThreadStacks chooser =
        new ThreadStacks(study, profile, frames.objectionToCopy(study).isEmpty());
    List<Stack> stacks = new ArrayList<>();
    for (Member member : members) {
      Candidate loop = Candidate.of(study, member.finding().site(), profile);
      Sharing sharing = loop.proof().sharing();
      if (reordersForNothing(member, study)
          || !ThreadRegions.needsOnlyTotals(loop)
          || !loop.proof().remedies().isEmpty()
          || !loop.proof().rising().isEmpty()
          || sharing.testsAStart()
          || chooser.isLoneSum(loop)) {
        throw refusal();
      }
      Stack stack = chooser.of(loop);
      Study alone = member.finding().study();
      if (new Trips(study).guessesIn(loop.loop())
              > new Trips(alone).guessesIn(alone.loopAt(loop.site()))
          || member.own().stream()
              .anyMatch(own -> own.kernels().get(0).lanes().size() > stack.lanes().size())) {
        throw refusal();
      }
      stacks.add(stack);
    }
    return stacks;
  }

  /** Whether a loop is a floating-point sum, and too small a part of the work to matter. */
  private boolean reordersForNothing(Member member, Study study) throws Refusal {
    Site site = member.finding().site();
    Loop loop = study.loopAt(site);
    Costs costs = new Costs(study, profile);
    return study.proofOf(site).sharing().reductions().stream().anyMatch(Reduction::isFloating)
        && Trips.typical(costs.workOf(loop).times(MINOR_PART))
                .compareTo(Trips.typical(costs.work()))
            < 0;
  }

  /**
   * A callee's loop may have threads of its own, which it would lose inside a team, and an array
   * may not fit a thread's stack. What has no known place may be a structured binding, which Clang
   * lets no team capture.
   */
  private static void checkSerialCode(Study study, TimeLoop steps, Loop loop, List<Member> members)
      throws Refusal {
    long inner = study.nest().loops().stream().filter(each -> each.around().size() == 1).count();
    boolean declares =
        steps.statements().stream()
            .anyMatch(text -> !new Changes(study, text).declared().isEmpty());
    boolean strays =
        study.nest().accesses().stream().anyMatch(each -> each.base().is(Base.Origin.UNKNOWN));
    if (loop.count().isEmpty() || inner > members.size() || declares || strays) {
      throw refusal();
    }
  }

  /** The regions of the loops that may be large though the team's conditions fail. */
  private static List<Region> fallbacksOf(
      Study study, List<Member> members, List<Stack> stacks, Guard guard) {
    List<Region> fallbacks = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      Stack stack = stacks.get(i);
      Loop outer = stack.outer().loop();
      Prover known =
          study
              .premises()
              .prover()
              .assuming(stack.outer().proof().condition().and(stack.needs()).and(outer.entry()));
      for (Loop loop : study.nest().loops()) {
        if ((loop.equals(outer) || outer.encloses(loop)) && loop.count().isPresent()) {
          Condition many =
              loop.count()
                  .get()
                  .stay()
                  .and(Condition.atMost(Poly.of(FEW_TRIPS), Poly.of(loop.counter())));
          known = known.refutesCheaply(many) ? known : known.assuming(many);
        }
      }
      if (!known.proves(guard.established())) {
        members.get(i).own().ifPresent(fallbacks::add);
      }
    }
    return fallbacks;
  }

  private long barriers(int count) {
    return LongMath.saturatedMultiply(
        LongMath.divide(profile.minWork(), BARRIERS_A_FORK, RoundingMode.UP), count);
  }

  private long leastWork(Study study) {
    return ThreadRegions.leastWork(profile, study.subject(), study.sites().get(0));
  }

  /** The test of size comes before the scans, whose cost it must already know. */
  private Poly gainOf(Study study, List<Stack> stacks, List<Proof.Overlap> overlaps, Condition more)
      throws Refusal {
    Enforcement trial = ThreadGuards.conditions(study, stacks, overlaps, more);
    trial.testData();
    Costs costs = new Costs(study, profile);
    return costs
        .work()
        .minus(
            costs.overhead(
                trial.overheads(), Lists.transform(stacks, stack -> stack.outer().proof())));
  }

  private Region carryOut(
      Study study, List<Stack> stacks, Enforcement tests, boolean clause, List<Range> statements)
      throws Refusal {
    tests.testData();
    Rewrite.Draft copy = new Rewrite.Draft();
    Trips trips = new Trips(study);
    List<Kernel> kernels = new ArrayList<>();
    for (Stack stack : stacks) {
      boolean uneven = trips.isUneven(stack.outer().loop());
      kernels.add(
          new Treatment(study, stack.outer(), tests, copy)
              .kernel(stack, Kernel.Level.THREADS, uneven, Kernel.OnDevice.NONE));
    }
    Guard guard = tests.guard();
    List<Stretch> stretches =
        statements.stream().map(text -> new Stretch(text, List.of(), List.of())).toList();
    boolean copied = !clause && !guard.tests().isEmpty();
    return frames.region(study, guard, copied, kernels, copy.build(), stretches);
  }

  /** No user sees it, as the loops then keep their own regions. */
  private static Refusal refusal() {
    return new Refusal(Cause.UNSUPPORTED.at(-1, "a team around these loops"));
  }
}
