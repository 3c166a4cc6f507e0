package heddle.races;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.probes.Occurrence;
import heddle.probes.ProbedUnit;
import heddle.probes.Scope;
import heddle.simulation.Exploration;
import heddle.solver.Solver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Tries the proofs on each construct of a unit, then the runs, and gives the verdicts. */
public final class Checker {
  private interface Proof {
    void run() throws Doubt;
  }

  private final ProbedUnit unit;
  private final Predicate<Construct> isHeddles;
  private final Evaluations evaluations;
  private final List<Suspicion> suspicions = new ArrayList<>();
  private final Map<Scope, String> ownDoubts = new HashMap<>();
  private final Map<Scope, String> raceDoubts = new HashMap<>();
  private final Map<Scope, String> dataDoubts = new HashMap<>();
  private final ListMultimap<Scope, Fault> faults =
      MultimapBuilder.hashKeys().arrayListValues().build();

  private Checker(ProbedUnit unit, Solver solver, Predicate<Construct> isHeddles) {
    this.unit = unit;
    this.isHeddles = isHeddles;
    this.evaluations = new Evaluations(unit, solver);
  }

  /**
   * The verdicts in source order. A declaration that only marks a variable or a function has none.
   *
   * @param isHeddles whether Heddle wrote a directive, which must then be right for every input
   */
  public static List<Judgement> judge(
      ProbedUnit unit, Solver solver, Predicate<Construct> isHeddles) {
    return new Checker(unit, solver, isHeddles).judge();
  }

  private List<Judgement> judge() {
    List<Occurrence> all = unit.occurrences();
    all.forEach(this::prove);
    if (!raceDoubts.isEmpty()
        && ownDoubts.isEmpty()
        && faults.isEmpty()
        && Callers.isClosed(unit.unit())) {
      raceDoubts.keySet().removeAll(Exploration.raceFree(unit));
    }
    List<Occurrence> doubted = all.stream().filter(at -> doubtOf(at.scope()).isPresent()).toList();
    Diagnosis diagnosis = new Diagnosis(evaluations, suspicions, isHeddles);
    for (Trials.Evidence evidence : new Trials(unit, suspicions, isHeddles).run(doubted)) {
      add(evidence.incident().at().scope(), diagnosis.of(evidence));
    }
    List<Judgement> judgements = new ArrayList<>();
    for (Scope scope : unit.text().scopes()) {
      Construct construct = scope.construct();
      // The first section of all may have no directive.
      if (construct.directive().end() > construct.directive().start()) {
        List<Fault> own = List.copyOf(faults.get(scope));
        judgements.add(
            new Judgement(construct, own, own.isEmpty() ? reasonOf(scope) : Optional.empty()));
      }
    }
    for (Construct construct : unit.text().unprobed()) {
      String why =
          construct.statement().isPresent() && construct.unsupported().isEmpty()
              ? "a macro gives both it and its statement"
              : "Heddle doesn't model `" + construct.unsupported().orElse(construct.name()) + "`";
      judgements.add(new Judgement(construct, List.of(), Optional.of(why)));
    }
    judgements.sort(Comparator.comparingInt(each -> each.construct().directive().start()));
    return judgements;
  }

  /**
   * One variable has one fault in a construct, as a second would most likely follow from the first.
   * A fault with a fix is that of the directive which the fix changes.
   */
  private void add(Scope blamed, Fault fault) {
    Scope scope =
        fault
            .fix()
            .flatMap(
                fix ->
                    unit.text().scopes().stream()
                        .filter(each -> each.construct().equals(fix.construct()))
                        .findFirst())
            .orElse(blamed);
    if (faults.get(scope).stream().noneMatch(known -> known.name().equals(fault.name()))) {
      // Instances of a template may need different clauses.
      boolean single =
          unit.occurrences().stream().filter(at -> at.scope().equals(scope)).count() == 1;
      faults.put(scope, single ? fault : fault.withoutFix());
    }
  }

  private void prove(Occurrence at) {
    Scope scope = at.scope();
    if (at.obstacle().isPresent()) {
      String why = at.obstacle().get();
      List.of(ownDoubts, raceDoubts, dataDoubts).forEach(doubts -> doubts.putIfAbsent(scope, why));
      return;
    }
    WrongReductions.in(at).forEach(fault -> add(scope, fault));
    if (scope.isConcurrent()) {
      attempt(scope, raceDoubts, () -> RaceProof.prove(evaluations.sceneOf(at), suspicions));
    }
    attempt(scope, ownDoubts, () -> ClauseProof.prove(evaluations, at));
    if (DataProof.concerns(scope) && scope.around(DataProof::concerns).isEmpty()) {
      attempt(scope, dataDoubts, () -> DataProof.prove(evaluations.sceneOf(at), suspicions));
    }
  }

  private static void attempt(Scope scope, Map<Scope, String> doubts, Proof proof) {
    try {
      proof.run();
    } catch (Doubt doubt) {
      doubts.putIfAbsent(scope, doubt.why());
    }
  }

  private Optional<String> doubtOf(Scope scope) {
    return Optional.ofNullable(raceDoubts.get(scope))
        .or(() -> Optional.ofNullable(ownDoubts.get(scope)))
        .or(() -> Optional.ofNullable(dataDoubts.get(scope)));
  }

  /**
   * A construct that orders a team's threads, or moves a region's data, stands or falls with that.
   */
  private Optional<String> reasonOf(Scope scope) {
    if (unit.occurrences().stream().noneMatch(at -> at.scope().equals(scope))) {
      return Optional.of(
          "this build compiles no code for it, or its function has a directive inside a macro");
    }
    boolean follows = !scope.isConcurrent() || scope.sharesOut();
    Optional<Scope> team = scope.around(Scope::forks).filter(any -> follows);
    Optional<Scope> region =
        scope
            .andAncestors()
            .skip(1)
            .filter(each -> DataProof.concerns(scope) && DataProof.concerns(each))
            .reduce((inner, outer) -> outer);
    return doubtOf(scope)
        .map(
            why ->
                unit.text().scopes().stream()
                        .anyMatch(inner -> inner.isWithin(scope) && faults.containsKey(inner))
                    ? "a construct inside it is faulty"
                    : why)
        .or(
            () ->
                team.filter(outer -> raceDoubts.containsKey(outer) || faults.containsKey(outer))
                    .map(this::blame))
        .or(
            () ->
                region
                    .filter(outer -> dataDoubts.containsKey(outer) || faults.containsKey(outer))
                    .map(this::blame))
        .or(
            () ->
                Optional.of("it depends on the teams that call its function")
                    .filter(any -> isOrphan(scope)));
  }

  private String blame(Scope outer) {
    return "it is part of the `"
        + outer.construct().name()
        + "` on line "
        + unit.text().source().line(outer.construct().directive().start())
        + ", which isn't proved safe";
  }

  /** Whether it shares out work among a team that no proof has covered. */
  private boolean isOrphan(Scope scope) {
    boolean shares =
        scope.sharesOut()
            || scope.is(Kind.SECTIONS)
            || scope.is(Kind.SECTION)
            || scope.is(Kind.SINGLE);
    if (!shares || scope.andAncestors().anyMatch(Scope::forks)) {
      return false;
    }
    boolean alone = unit.unit().part().filter(part -> part.program().units().size() > 1).isEmpty();
    return !(alone && Callers.isClosed(unit.unit()) && raceDoubts.isEmpty() && faults.isEmpty());
  }
}
