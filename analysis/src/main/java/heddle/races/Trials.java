package heddle.races;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import heddle.directives.Construct;
import heddle.ir.Routine;
import heddle.probes.Occurrence;
import heddle.probes.ProbedUnit;
import heddle.probes.Scope;
import heddle.simulation.Incident;
import heddle.simulation.Inputs;
import heddle.simulation.Simulation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses the runs that may show a fault, and which of their incidents are faults. All of a run of
 * {@code main} are. A function may have conditions on its inputs that nobody wrote down, so an
 * incident on made-up inputs counts only if no such condition could excuse it.
 */
final class Trials {
  private static final long MAIN_STEPS = 150_000_000;

  /** A run of what is proved can only show that a proof's assumptions don't hold. */
  private static final long STEPS_IF_PROVED = 3_000_000;

  private static final long RUN_STEPS = 20_000_000;
  private static final long FUNCTION_STEPS = 60_000_000;
  private static final List<Long> SIZES = List.of(8L, 400L, 200_000L);

  /** The numbers that {@code main} gets as arguments, if it runs well without any. */
  private static final List<Long> ARGUMENTS = List.of(40L, 20_000L);

  private static final int MAX_ARGC = 4;

  /** An incident that is a fault, and the inputs of its run. */
  record Evidence(Incident incident, List<String> given) {}

  private final ProbedUnit unit;
  private final Simulation simulation;
  private final List<Suspicion> suspicions;
  private final Predicate<Construct> isHeddles;
  private final Map<List<Object>, Evidence> found = new LinkedHashMap<>();
  private final Set<Scope> settled = new HashSet<>();

  Trials(ProbedUnit unit, List<Suspicion> suspicions, Predicate<Construct> isHeddles) {
    this.unit = unit;
    this.simulation = new Simulation(unit);
    this.suspicions = suspicions;
    this.isHeddles = isHeddles;
  }

  List<Evidence> run(List<Occurrence> doubted) {
    // Functions that run before `main` may give globals other values.
    boolean prepared =
        !unit.unit().syntax().cpp() && unit.unit().globals().containsKey("llvm.global_ctors");
    if (unit.unit().routines().containsKey("main") && !prepared) {
      runMain(doubted);
    }
    doubted.stream()
        .map(at -> at.body().routine())
        .filter(routine -> !routine.name().equals("main"))
        .distinct()
        .forEach(
            routine ->
                runAlone(
                    routine,
                    doubted.stream().filter(at -> at.body().routine().equals(routine)).toList()));
    return List.copyOf(found.values());
  }

  private void runMain(List<Occurrence> doubted) {
    Simulation.Outcome outcome =
        runMain(1, 0, Inputs.Order.IN_TURN, doubted.isEmpty() ? STEPS_IF_PROVED : MAIN_STEPS);
    if (outcome.halt().isEmpty()) {
      settled.addAll(outcome.exercised());
    }
    for (Inputs.Order order : EnumSet.complementOf(EnumSet.of(Inputs.Order.IN_TURN))) {
      if (outcome.hadAChoice() && isAnyOpen(doubted)) {
        runMain(1, 0, order, RUN_STEPS);
      }
    }
    for (long size :
        Simulation.readsArgument(unit.bodyOf("main"), 1) ? ARGUMENTS : List.<Long>of()) {
      for (int count = 2; count <= MAX_ARGC && isAnyOpen(doubted); count++) {
        runMain(count, size, Inputs.Order.IN_TURN, RUN_STEPS);
      }
    }
  }

  @CanIgnoreReturnValue
  private Simulation.Outcome runMain(long argc, long size, Inputs.Order order, long steps) {
    Simulation.Outcome outcome =
        simulation.run(
            new Inputs("main", size, ImmutableMap.of("argc", argc), List.of(), order, steps),
            false);
    outcome.incidents().forEach(incident -> keep(incident, outcome.given()));
    return outcome;
  }

  /** Whether some construct has no fault yet, in it or around it. */
  private boolean isAnyOpen(List<Occurrence> doubted) {
    return doubted.stream()
        .map(Occurrence::scope)
        .anyMatch(
            scope ->
                found.values().stream()
                    .map(each -> each.incident.at().scope())
                    .noneMatch(faulty -> faulty.isWithin(scope) || scope.isWithin(faulty)));
  }

  private void keep(Incident incident, List<String> given) {
    found.putIfAbsent(
        List.of(incident.kind(), incident.at().scope(), incident.name()),
        new Evidence(incident, given));
  }

  private void runAlone(Routine routine, List<Occurrence> doubted) {
    boolean open = !Callers.areKnown(unit.unit(), routine);
    // What all of a function's callers did to a construct, its program has shown.
    Predicate<Occurrence> pending =
        at ->
            (open || !settled.contains(at.scope()))
                && found.values().stream()
                    .noneMatch(each -> each.incident.at().scope().isWithin(at.scope()));
    long left = FUNCTION_STEPS;
    Set<Scope> exercised = new HashSet<>();
    for (long size : SIZES) {
      for (Inputs.Order order : Inputs.Order.values()) {
        if (doubted.stream()
            .filter(pending)
            .noneMatch(at -> order != Inputs.Order.IN_TURN || !exercised.contains(at.scope()))) {
          break;
        }
        Inputs inputs =
            new Inputs(routine.name(), size, ImmutableMap.of(), List.of(), order, RUN_STEPS);
        Simulation.Outcome outcome = run(inputs, open, List.of());
        exercised.addAll(outcome.exercised());
        left -= outcome.steps();
        if (!outcome.hadAChoice()) {
          break;
        }
      }
    }
    Map<Inputs, List<Suspicion>> suspected = new LinkedHashMap<>();
    for (Suspicion suspicion : suspicions) {
      boolean wanted = suspicion.at().body().routine().equals(routine) && isAFault(suspicion, open);
      for (long size : wanted ? SIZES : List.<Long>of()) {
        Inputs inputs =
            new Inputs(
                routine.name(),
                size,
                suspicion.numbers(),
                suspicion.overlaps(),
                Inputs.Order.IN_TURN,
                RUN_STEPS);
        suspected.computeIfAbsent(inputs, any -> new ArrayList<>()).add(suspicion);
      }
    }
    for (long size : SIZES) {
      for (Map.Entry<Inputs, List<Suspicion>> each : suspected.entrySet()) {
        List<Suspicion> tried =
            each.getValue().stream()
                .filter(
                    suspicion ->
                        suspicion.kind() == Suspicion.Kind.TESTED
                            || open
                            || !settled.contains(suspicion.at().scope()))
                .filter(suspicion -> !isShown(suspicion))
                .toList();
        if (each.getKey().size() == size && left > 0 && !tried.isEmpty()) {
          left -= run(each.getKey(), open, tried).steps();
        }
      }
    }
  }

  private boolean isShown(Suspicion suspicion) {
    return found.values().stream()
        .anyMatch(each -> each.incident.sites().contains(suspicion.site()));
  }

  /**
   * Heddle's own directives are meant for every input, but may rest on the callers that it has
   * seen.
   */
  private boolean isAFault(Suspicion suspicion, boolean open) {
    return suspicion.kind() != Suspicion.Kind.CONDITIONAL
        || (isHeddles.test(suspicion.at().scope().construct())
            && (open || suspicion.overlaps().isEmpty()));
  }

  private Simulation.Outcome run(Inputs inputs, boolean open, List<Suspicion> tried) {
    Simulation.Outcome outcome = simulation.run(inputs, open);
    for (Incident incident : outcome.incidents()) {
      // With pointers that overlap, other constructs than the one that is tried may well go wrong.
      boolean suspected = tried.stream().anyMatch(each -> incident.sites().contains(each.site()));
      if (suspected || (inputs.overlaps().isEmpty() && isInexcusable(incident))) {
        keep(incident, outcome.given());
      }
    }
    return outcome;
  }

  private boolean isInexcusable(Incident incident) {
    boolean fixedLength =
        incident.kind() == Incident.Kind.PAST_OBJECT
            && incident.datum().stream()
                .flatMap(datum -> datum.item().extents().stream())
                .flatMap(
                    extent -> Stream.concat(Stream.of(extent.start()), extent.length().stream()))
                .allMatch(term -> term.constant().isPresent());
    return incident.firm()
        || fixedLength
        || (isHeddles.test(incident.at().scope().construct())
            && incident.kind() != Incident.Kind.PAST_OBJECT
            && !Callers.areKnown(unit.unit(), incident.at().body().routine()));
  }
}
