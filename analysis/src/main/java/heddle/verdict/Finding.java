package heddle.verdict;

import com.google.common.collect.ImmutableSet;
import heddle.dependence.Premises;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.diagnostic.Refusal;
import heddle.loops.Assumptions;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A loop's verdict, and the study of the loop alone that it came from. */
public record Finding(Site site, Study study, Verdict verdict) {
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

  /**
   * Analyses a loop as it stands, and failing that under more and more that a guard could test. If
   * nothing helps, the verdict is about the loop as it stands.
   */
  public static Finding of(Subject subject, Site site) {
    Finding plain = Attempt.best(subject, site, Assumptions.NONE);
    Finding latest = plain;
    for (int round = 0; round < 5 && latest.reason().isPresent(); round++) {
      Optional<Assumptions> more = latest.moreAssumptions();
      if (more.isEmpty()) {
        break;
      }
      latest = Attempt.best(subject, site, more.get());
    }
    return latest.reason().isEmpty() ? latest : plain;
  }

  private Optional<Assumptions> moreAssumptions() {
    Assumptions assumed = study.assumptions();
    Nest nest = study.nest();
    Cause cause = reason().orElseThrow().cause();
    if (assumed.untakenExits().isEmpty() && Exits.canBeTestedFirst(study.subject(), site)) {
      return Optional.of(assumed.withoutExits(site.source().exits()));
    }
    List<Condition> switches =
        nest.obstacles().stream()
            .flatMap(obstacle -> obstacle.switchBefore(nest.id()).stream())
            .toList();
    if (!switches.isEmpty() && switches.size() == nest.obstacles().size()) {
      return Optional.of(assumed.with(Condition.any(switches).not()));
    }
    if (cause == Cause.NO_GUARD
        && !assumed.listsRise()
        && nest.accesses().stream()
            .anyMatch(access -> access.write() && isIndirect(access, nest))) {
      return Optional.of(assumed.withRisingLists());
    }
    boolean hasMacros =
        nest.steeringValues().anyMatch(value -> value.mentions(atom -> atom instanceof Atom.Macro));
    return hasMacros && ABOUT_VALUES.contains(cause)
        ? Optional.of(assumed.withPinnedMacros())
        : Optional.empty();
  }

  private static boolean isIndirect(Access access, Nest nest) {
    return access
        .address()
        .bytes()
        .mentions(atom -> atom instanceof Atom.Load load && load.address().variesIn(nest.id()));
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

  /** What the bounds take for granted, if that can be said before the loop at all. */
  public Optional<Condition> premise() {
    try {
      return Optional.of(
          verdict instanceof Verdict.Parallel parallel
              ? parallel.proof().condition()
              : study.requirements());
    } catch (Refusal mayWrap) {
      return Optional.empty();
    }
  }

  /** The footprints to show: those of a run in which every loop runs and the premise holds. */
  public List<Footprint> footprints() {
    Premises premises = study.premises();
    Condition known = premises.evidentLoopsRun().and(premise().orElse(Condition.always()));
    return study.footprints(premises.prover().essence(known)).all().stream()
        .map(
            each ->
                premise().isPresent() && (reason().isEmpty() || !mayShift(each))
                    ? each
                    : new Footprint(
                        each.base(), Optional.empty(), each.accesses(), each.accesses()))
        .toList();
  }

  /**
   * Whether the loop may overwrite what decides where some accesses go, with no guard against it.
   */
  private boolean mayShift(Footprint footprint) {
    Nest nest = study.nest();
    Set<Base> steering =
        footprint.accesses().stream()
            .flatMap(
                access ->
                    Stream.concat(access.address().parts().stream(), access.domain().values()))
            .flatMap(value -> value.atoms().stream())
            .flatMap(
                atom ->
                    atom instanceof Atom.Load load
                        ? Stream.of(load.address().base())
                        : Stream.empty())
            .collect(Collectors.toSet());
    return nest.accesses().stream()
        .filter(read -> steering.contains(read.base()))
        .anyMatch(
            read ->
                nest.accesses().stream()
                    .filter(write -> write.write() && !write.base().equals(read.base()))
                    .anyMatch(write -> study.mayClobber(List.of(read), List.of(write))));
  }
}
