package heddle.verdict;

import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.loops.Assumptions;
import heddle.loops.Site;
import heddle.provenance.Identities;
import heddle.provenance.Provenance;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import java.util.List;

/**
 * One analysis of a loop under some assumptions.
 *
 * @param scans how many passes over data its guard makes
 */
record Attempt(Finding finding, int scans) {
  private static final ImmutableSet<Cause> ORDERED =
      ImmutableSet.of(
          Cause.DEPENDENCE,
          Cause.CARRIED_SCALAR,
          Cause.CONDITIONAL_LAST_VALUE,
          Cause.FLOAT_ORDER,
          Cause.EARLY_EXIT,
          Cause.ORDERED_ACCESS);

  /** The refusals that may be owed to two bases which can't be told apart. */
  private static final ImmutableSet<Cause> ABOUT_OVERLAP =
      ImmutableSet.of(
          Cause.MAY_OVERLAP,
          Cause.NO_GUARD,
          Cause.UNKNOWN_POINTER,
          Cause.INDIRECT_SUBSCRIPT,
          Cause.EARLY_EXIT);

  /**
   * Analyses a loop. A guard that only compares addresses stays right when a caller is added, so
   * pointers are traced only in place of a scan or a refusal, and no further up than that takes.
   */
  static Finding best(Subject subject, Site site, Assumptions assumptions) {
    Attempt best = of(subject, site, assumptions);
    if (!best.mayImprove()) {
      return best.finding;
    }
    List<List<Base>> pairs = best.finding.study().doubtfulPairs();
    long known = 0;
    for (int generations = 0;
        generations <= Provenance.MAX_GENERATIONS
            && known < pairs.size()
            && best.mayImprove()
            && subject.provenance().reaches(generations);
        generations++) {
      Identities identities = subject.provenance().before(site, generations);
      long distinct =
          pairs.stream()
              .filter(pair -> identities.distinct().test(pair.get(0), pair.get(1)))
              .count();
      if (distinct > known) {
        known = distinct;
        Attempt informed = of(subject, site, assumptions.withCallers(generations));
        if (best.isRefused() || (!informed.isRefused() && informed.scans < best.scans)) {
          best = informed;
        }
      }
    }
    return best.finding;
  }

  private static Attempt of(Subject subject, Site site, Assumptions assumptions) {
    Study study = new Study(subject, List.of(site), assumptions);
    try {
      Proof proof = study.proofOf(site);
      Enforcement tests =
          new Enforcement(study, List.of(proof), proof.overlaps(), Condition.always());
      tests.testData();
      Verdict verdict = new Verdict.Parallel(tests.guard().conditions(), proof);
      return new Attempt(new Finding(site, study, verdict), tests.overheads().size());
    } catch (Refusal refusal) {
      Reason reason = refusal.reason();
      Verdict verdict =
          ORDERED.contains(reason.cause())
              ? new Verdict.Serial(reason, refusal.witness())
              : new Verdict.Unknown(reason);
      return new Attempt(new Finding(site, study, verdict), 0);
    }
  }

  private boolean isRefused() {
    return finding.reason().isPresent();
  }

  private boolean mayImprove() {
    Study study = finding.study();
    boolean exits = !study.assumptions().untakenExits().isEmpty();
    return finding
        .reason()
        .map(Reason::cause)
        .map(
            cause ->
                ABOUT_OVERLAP.contains(cause)
                    && (cause != Cause.EARLY_EXIT || exits)
                    && study.nest().obstacles().isEmpty())
        .orElse(scans > (exits ? 1 : 0));
  }
}
