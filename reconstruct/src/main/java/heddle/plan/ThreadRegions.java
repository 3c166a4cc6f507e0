package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import heddle.verdict.Finding;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import heddle.verdict.Verdict;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** Plans one loop for a team of threads that share the host's memory. */
final class ThreadRegions {
  private final Profile profile;
  private final Frames frames;

  ThreadRegions(Profile profile, Frames frames) {
    this.profile = profile;
    this.frames = frames;
  }

  Region plan(Finding finding) throws Refusal {
    Study study = finding.study();
    Candidate candidate = Candidate.of(study, finding.site(), profile);
    List<Proof> proof = List.of(candidate.proof());
    Costs costs = new Costs(study);
    Kernel kernel = kernelOf(candidate, costs.isUneven(candidate.loop()));

    Guard guard = new Guard(study);
    guard.enforce(proof, candidate.needs());
    if (profile.minWork() > 0) {
      costs.demand(costs.work(), profile.minWork(), guard, "threads");
    }
    guard.separate(proof);

    boolean restores = clauseRestoresSerial(study, candidate, finding);
    // A false clause still costs most of a microsecond, which a loop around this one multiplies.
    boolean reentered = study.subject().body().flow().parentOf(finding.site().blocks()).isPresent();
    boolean copied =
        !guard.tests().isEmpty()
            && (!restores || (reentered && frames.objectionToCopy(study).isEmpty()));
    return frames.region(study, guard, copied, List.of(kernel), List.of());
  }

  /** Whether the loop under {@code if (false)} does just what it does with no directive. */
  private static boolean clauseRestoresSerial(Study study, Candidate candidate, Finding finding)
      throws Refusal {
    Sharing sharing = candidate.proof().sharing();
    boolean safe = ((Verdict.Parallel) finding.verdict()).guard().isEmpty();
    boolean sameInEveryBuild = study.nest().macros().isEmpty();
    return candidate.needs().isTrue()
        && (safe
            || (study.requirements().isTrue()
                && sameInEveryBuild
                && sharing.counters().size() == 1
                && !candidate.readsBounds(study.nest())
                && sharing.reductions().stream().noneMatch(Reduction::needsFiniteStart)));
  }

  private static Kernel kernelOf(Candidate candidate, boolean uneven) throws Refusal {
    Sharing sharing = candidate.proof().sharing();
    ImmutableMap.Builder<Variable, BigInteger> linears = ImmutableMap.builder();
    for (Map.Entry<Variable, Poly> counter : sharing.counters().entrySet()) {
      Variable variable = counter.getKey();
      if (!variable.equals(candidate.header().counter())) {
        linears.put(variable, stepOf(variable, counter.getValue()));
      }
    }
    ImmutableMap<Variable, BigInteger> steps = linears.buildOrThrow();
    return new Kernel(
        candidate.site().source().range(),
        1,
        sharing.privates(),
        sharing.lastValues().stream().filter(variable -> !steps.containsKey(variable)).toList(),
        steps,
        sharing.reductions(),
        uneven,
        List.of(),
        List.of());
  }

  /** A second counter's step, in elements if it is a pointer. */
  private static BigInteger stepOf(Variable variable, Poly step) throws Refusal {
    long unit = 1;
    boolean plain = variable.type() instanceof CType.Integral type && type.bits() >= 32;
    if (variable.type() instanceof CType.Pointer pointer) {
      unit = Math.max(1, pointer.target().bytes());
      plain =
          pointer.target() instanceof CType.Integral || pointer.target() instanceof CType.Floating;
    }
    Poly.Division elements = step.dividedBy(Poly.of(unit));
    if (!plain
        || !step.isConstant()
        || step.isZero()
        || !elements.remainder().isZero()
        || !Interval.ofBits(16, true).contains(step.range())) {
      throw new Refusal(Cause.NOT_CANONICAL.at(-1));
    }
    return elements.quotient().constant();
  }
}
