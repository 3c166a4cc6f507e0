package heddle.verdict;

import com.google.common.collect.ImmutableSet;
import heddle.dependence.Premises;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.loops.Site;
import heddle.memory.Footprint;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import java.util.List;
import java.util.Optional;

/** A loop's verdict, and the study of the loop alone that it came from. */
public record Finding(Site site, Study study, Verdict verdict) {
  private static final ImmutableSet<Cause> ORDERED =
      ImmutableSet.of(
          Cause.DEPENDENCE,
          Cause.CARRIED_SCALAR,
          Cause.CONDITIONAL_LAST_VALUE,
          Cause.FLOAT_ORDER,
          Cause.EARLY_EXIT,
          Cause.ORDERED_ACCESS);

  /** The refusals that may be owed to a value which a macro doesn't have. */
  private static final ImmutableSet<Cause> ABOUT_VALUES =
      ImmutableSet.of(
          Cause.DEPENDENCE,
          Cause.UNDECIDED,
          Cause.UNCOUNTED,
          Cause.MAY_WRAP,
          Cause.MAY_OVERLAP,
          Cause.NO_GUARD,
          Cause.UNKNOWN_CALL,
          Cause.INDIRECT_SUBSCRIPT);

  /** Analyses a loop for every value of its macros, and failing that for their present values. */
  public static Finding of(Subject subject, Site site) {
    Finding general = of(subject, site, false);
    Optional<Reason> reason = general.reason();
    if (reason.isEmpty()
        || !ABOUT_VALUES.contains(reason.get().cause())
        || general
            .study
            .nest()
            .steeringValues()
            .noneMatch(v -> v.mentions(a -> a instanceof Atom.Macro))) {
      return general;
    }
    Finding pinned = of(subject, site, true);
    return pinned.reason().isEmpty() ? pinned : general;
  }

  private static Finding of(Subject subject, Site site, boolean pinMacros) {
    Study study = new Study(subject, List.of(site), pinMacros);
    try {
      List<Proof> proof = List.of(study.proofOf(site));
      Guard guard = new Guard(study);
      guard.enforce(proof, Condition.always());
      guard.separate(proof);
      return new Finding(site, study, new Verdict.Parallel(guard.tests(), proof.get(0)));
    } catch (Refusal refusal) {
      Reason reason = refusal.reason();
      return new Finding(
          site,
          study,
          ORDERED.contains(reason.cause())
              ? new Verdict.Serial(reason, refusal.witness())
              : new Verdict.Unknown(reason));
    }
  }

  /** Why the loop isn't parallel, if it isn't. */
  public Optional<Reason> reason() {
    if (verdict instanceof Verdict.Serial serial) {
      return Optional.of(serial.reason());
    }
    return verdict instanceof Verdict.Unknown unknown
        ? Optional.of(unknown.reason())
        : Optional.empty();
  }

  /** The footprints to show: those of a run in which every loop runs and the guard holds. */
  public List<Footprint> footprints() {
    Condition proved =
        verdict instanceof Verdict.Parallel parallel
            ? parallel.proof().condition()
            : Condition.always();
    Premises premises = study.premises();
    return study.footprints(premises.prover().essence(premises.loopsRun().and(proved))).all();
  }
}
