package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.scalars.Sharing;
import heddle.symbolic.Poly;
import heddle.verdict.Enforcement;
import heddle.verdict.Finding;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import heddle.verdict.Verdict;
import java.util.List;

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
    Proof proof = candidate.proof();
    Costs costs = new Costs(study);
    Enforcement tests = new Enforcement(study, List.of(proof), proof.overlaps(), candidate.needs());
    if (profile.minWork() > 0) {
      if (proof.sharing().reductions().isEmpty()
          && proof.sharing().lastValues().isEmpty()
          && new DeadStores(study.subject().body()).holdAllWritesOf(study.nest())) {
        throw new Refusal(Cause.TOO_SMALL.at(-1, "threads, as nothing reads what it writes"));
      }
      // The test of size comes before the scans, whose cost it must already know.
      Enforcement trial =
          new Enforcement(study, List.of(proof), proof.overlaps(), candidate.needs());
      trial.testData();
      Poly gain = costs.work().minus(costs.overhead(trial.overheads(), List.of(proof)));
      costs.demand(gain, profile.minWork(), tests.guard(), "threads");
    }
    tests.testData();
    Treatment treatment = new Treatment(study, candidate, tests);
    Kernel kernel =
        treatment.kernel(List.of(), costs.isUneven(candidate.loop()), List.of(), List.of());

    Guard guard = tests.guard();
    // A false clause still costs most of a microsecond, which a loop around this one multiplies.
    boolean reentered = study.subject().body().flow().parentOf(finding.site().blocks()).isPresent();
    boolean copied =
        !guard.tests().isEmpty()
            && (!clauseRestoresSerial(study, candidate, finding)
                || ((reentered || profile.twoVersions())
                    && frames.objectionToCopy(study).isEmpty()));
    return frames.region(study, guard, copied, List.of(kernel), treatment.rewrite(), List.of());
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
                && !candidate.readsBounds(study.nest())));
  }
}
