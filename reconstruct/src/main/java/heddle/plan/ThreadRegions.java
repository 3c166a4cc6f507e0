package heddle.plan;

import com.google.common.math.LongMath;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.plan.Stacks.Stack;
import heddle.scalars.Sharing;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.verdict.Enforcement;
import heddle.verdict.Finding;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import heddle.verdict.Subject;
import heddle.verdict.Verdict;
import java.util.List;

/** Plans one loop for a team of threads that share the host's memory. */
public final class ThreadRegions {
  /** Fewer iterations than this take less time than a guard and the joining of the lanes' sums. */
  private static final int MIN_VECTOR_TRIPS = 32;

  /** Where one core's lanes are the other choice, threads need this many times the work. */
  private static final int VECTOR_GAIN = 4;

  /** Creating a team costs this many times what waking it does. A loop that runs once pays it. */
  private static final int FIRST_FORK = 30;

  private final Profile profile;
  private final Frames frames;

  ThreadRegions(Profile profile, Frames frames) {
    this.profile = profile;
    this.frames = frames;
  }

  Region plan(Finding finding) throws Refusal {
    Study study = finding.study();
    Candidate candidate = Candidate.of(study, finding.site(), profile);
    ThreadStacks stacks = new ThreadStacks(study, profile, frames.objectionToCopy(study).isEmpty());
    if (profile.minWork() > 0 && needsOnlyTotals(candidate)) {
      if (stacks.isLoneSum(candidate)) {
        return profile.insideThreads()
            ? plan(finding, Stacks.of(candidate), Kernel.Level.LANES)
            : planSum(finding, candidate);
      }
      if (profile.insideThreads() && stacks.isLoneSumWithMath(candidate)) {
        return plan(finding, Stacks.of(candidate), Kernel.Level.LANES)
            .forBuilds(ThreadStacks.VECTOR_MATH);
      }
    }
    Stack stack = stacks.of(candidate);
    if (stack.all().count() > 1) {
      try {
        return plan(finding, stack, Kernel.Level.THREADS);
      } catch (Refusal refusal) {
        // The guard can't test what the inner loops need, but may do without them.
        if (refusal.reason().cause() == Cause.TOO_SMALL) {
          throw refusal;
        }
      }
    }
    return plan(finding, Stacks.of(candidate), Kernel.Level.THREADS);
  }

  static boolean needsOnlyTotals(Candidate candidate) {
    Sharing sharing = candidate.proof().sharing();
    Remedies remedies = candidate.proof().remedies();
    return candidate.canonical().isPresent()
        && candidate.site().source().header().isPresent()
        && sharing.counters().size() == 1
        && sharing.picks().isEmpty()
        && sharing.lastValues().isEmpty()
        && remedies.atomics().isEmpty()
        && remedies.scratches().isEmpty()
        && remedies.inspected().isEmpty();
  }

  /**
   * A sum that is too short for threads may still be long enough for one core's vector lanes. It
   * never gets both: Clang 19 may keep the total of a {@code parallel for simd} in memory, and then
   * vectorizes its updates as if they were independent.
   */
  private Region planSum(Finding finding, Candidate candidate) throws Refusal {
    Stack stack = Stacks.of(candidate);
    Region threads;
    try {
      threads =
          new ThreadRegions(
                  profile
                      .withMinWork(LongMath.saturatedMultiply(profile.minWork(), VECTOR_GAIN))
                      .withTwoVersions(),
                  frames)
              .plan(finding, stack, Kernel.Level.THREADS);
    } catch (Refusal refusal) {
      if (refusal.reason().cause() != Cause.TOO_SMALL) {
        throw refusal;
      }
      return plan(finding, stack, Kernel.Level.LANES);
    }
    try {
      return threads.takesFallbacks()
          ? threads.withFallbacks(List.of(plan(finding, stack, Kernel.Level.LANES)))
          : threads;
    } catch (Refusal refusal) {
      return threads;
    }
  }

  private Region plan(Finding finding, Stack stack, Kernel.Level level) throws Refusal {
    Study study = finding.study();
    Candidate candidate = stack.outer();
    Proof proof = candidate.proof();
    Costs costs = new Costs(study, profile);
    Enforcement tests = ThreadGuards.conditions(study, stack);
    if (level == Kernel.Level.LANES) {
      demandVectorTrips(study, candidate.loop(), tests.guard());
    } else if (profile.minWork() > 0) {
      if (profile.host().threads() == 1) {
        throw new Refusal(Cause.TOO_SMALL.at(-1, "threads on a machine with one core"));
      }
      if (proof.sharing().reductions().isEmpty()
          && proof.sharing().lastValues().isEmpty()
          && new DeadStores(study.subject().body()).holdAllWritesOf(study.nest())) {
        throw new Refusal(Cause.TOO_SMALL.at(-1, "threads, as nothing reads what it writes"));
      }
      // The test of size comes before the scans, whose cost it must already know.
      Enforcement trial = ThreadGuards.conditions(study, stack);
      trial.testData();
      Poly gain = costs.work().minus(costs.overhead(trial.overheads(), List.of(proof)));
      costs.demand(
          gain, leastWork(profile, study.subject(), finding.site()), tests.guard(), "threads");
    }
    tests.testData();
    Treatment treatment = new Treatment(study, candidate, tests);
    Kernel kernel =
        treatment.kernel(
            stack, level, costs.trips().isUneven(candidate.loop()), Kernel.OnDevice.NONE);
    Guard guard = tests.guard();
    // A false clause still costs most of a microsecond, which a loop around this one multiplies.
    boolean reentered = study.subject().body().flow().parentOf(finding.site().blocks()).isPresent();
    // It also runs the outlined loop, which lacks the constants that a caller in the file gives.
    boolean specialized =
        profile.minWork() > 0
            && (Visits.isSingle(study.subject(), finding.site())
                || (study.nest().loops().size() > 1 && Visits.hasCaller(study.subject())));
    // It switches off neither vector lanes nor a collapse.
    boolean onlyThreads = level == Kernel.Level.THREADS && stack.all().count() == 1;
    boolean copied =
        !guard.tests().isEmpty()
            && (!onlyThreads
                || !clauseRestoresSerial(study, candidate, finding)
                || ((reentered || specialized || profile.twoVersions())
                    && frames.objectionToCopy(study).isEmpty()));
    return frames.region(study, guard, copied, List.of(kernel), treatment.rewrite(), List.of());
  }

  private static void demandVectorTrips(Study study, Loop loop, Guard guard) throws Refusal {
    Poly trips = loop.count().orElseThrow().trips();
    if (!Guard.canSpell(study, trips)
        || Condition.atMost(Poly.of(MIN_VECTOR_TRIPS), trips.withPresentMacros()).isFalse()) {
      throw new Refusal(Cause.TOO_SMALL.at(-1, "threads"));
    }
    // At a plain test of an outer counter GCC splits the outer loop, and the copy loses its lanes.
    if (!trips.isConstant()) {
      Expression half = new Expression.Binary(Expression.of("0.5"), "*", guard.spell(trips));
      guard.add(new Expression.Binary(half, ">=", Expression.of(MIN_VECTOR_TRIPS / 2)));
    }
  }

  public static long leastWork(Profile profile, Subject subject, Site site) {
    return LongMath.saturatedMultiply(
        profile.minWork(), Visits.isSingle(subject, site) ? FIRST_FORK : 1);
  }

  /** Whether the loop under {@code if (false)} does just what it does with no directive. */
  private static boolean clauseRestoresSerial(Study study, Candidate candidate, Finding finding)
      throws Refusal {
    Sharing sharing = candidate.proof().sharing();
    boolean safe = ((Verdict.Parallel) finding.verdict()).guard().isEmpty();
    boolean sameInEveryBuild = study.nest().macros().isEmpty();
    return candidate.needs().isTrue()
        && candidate.canonical().isPresent()
        && (safe
            || (study.requirements().isTrue()
                && sameInEveryBuild
                && candidate.proof().remedies().isEmpty()
                && sharing.counters().size() == 1
                && !sharing.testsAStart()
                && !candidate.readsBounds(study)));
  }
}
