package heddle.races;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import heddle.dependence.Premises;
import heddle.directives.Clause;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Passage;
import heddle.loops.Surroundings;
import heddle.memory.Access;
import heddle.memory.Locations;
import heddle.probes.Occurrence;
import heddle.probes.Probe;
import heddle.probes.Scope;
import heddle.solver.Prover;
import heddle.solver.Solver;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** One construct, evaluated: what it and the constructs in it do, and what is known before it. */
final class Scene {
  /** A subscript that wraps only past such a number is in no object. */
  private static final int ADDRESS_BITS = 60;

  /** A probe, and the construct that it belongs to. */
  record Mark(Occurrence at, Probe probe, Passage.Call call) {}

  final Evaluations evaluations;
  final Occurrence at;
  final Passage passage;
  final Surroundings surroundings;
  final List<Step> steps = new ArrayList<>();
  final List<Mark> marks = new ArrayList<>();

  /** The calls that take and release locks. */
  final List<Passage.Call> locking = new ArrayList<>();

  private final Prover prover;

  Scene(
      Evaluations evaluations,
      Occurrence at,
      Passage passage,
      Surroundings surroundings,
      Solver solver)
      throws Doubt {
    this.evaluations = evaluations;
    this.at = at;
    this.passage = passage;
    this.surroundings = surroundings;
    this.prover = new Prover(solver, surroundings.facts());
    Map<Occurrence, Integer> entered = new HashMap<>();
    for (Passage.Event event : passage.events()) {
      if (event instanceof Passage.Call call) {
        add(call, entered);
      } else if (at.holds(event.path().get(0).instruction())) {
        List<Step.Stay> stays =
            event.path().stream()
                .flatMap(evaluations::around)
                .filter(entered::containsKey)
                .map(inner -> new Step.Stay(inner, requireNonNull(entered.get(inner))))
                .toList();
        steps.add(new Step(((Passage.Touch) event).access(), event.path(), stays));
      }
    }
  }

  private void add(Passage.Call call, Map<Occurrence, Integer> entered) throws Doubt {
    Optional<Probe> probe = Probe.of(call.instruction());
    if (probe.isEmpty()) {
      locking.add(call);
      return;
    }
    Occurrence inner =
        at.unit().in(call.path().get(call.path().size() - 1).body().routine().name()).stream()
            .filter(each -> each.scope().id() == probe.get().scope())
            .findFirst()
            .orElseThrow(
                () -> new Doubt("it calls a function whose directives Heddle can't place"));
    if (inner.obstacle().isPresent()) {
      throw new Doubt(inner.obstacle().get());
    }
    marks.add(new Mark(inner, probe.get(), call));
    if (probe.get().kind() == Probe.Kind.ENTER) {
      entered.put(inner, call.mark());
    }
  }

  Nest nest() {
    return passage.nest();
  }

  Scope scope() {
    return at.scope();
  }

  /** The value of a clause of one of its constructs. */
  Optional<Poly> argument(Occurrence owner, Clause clause) {
    int index = owner.scope().construct().clauses().indexOf(clause);
    return marks.stream()
        .filter(
            mark ->
                mark.at.equals(owner)
                    && mark.probe.kind() == Probe.Kind.ARGUMENT
                    && mark.probe.index() == index)
        .findFirst()
        .flatMap(mark -> mark.call.numbers().get(Probe.NUMBER));
  }

  /** What is known once some of its {@code if} clauses have passed, and the nest is true of it. */
  Premises premises(Predicate<Clause> passed) throws Doubt {
    Condition guard = Condition.always();
    for (Clause clause : scope().construct().clauses()) {
      if (clause.key() == Clause.Key.IF && passed.test(clause)) {
        Optional<Condition> test = argument(at, clause).map(value -> Condition.zero(value).not());
        guard = guard.and(Locations.unwrapped(test.orElse(Condition.always())));
      }
    }
    Premises premises = new Premises(nest(), prover.assuming(guard));
    for (Nest.Requirement requirement : nest().requirements()) {
      Condition claim =
          requirement
              .claim()
              .select(
                  part ->
                      part.values().allMatch(value -> value.constant().bitLength() < ADDRESS_BITS));
      Prover running = premises.prover().assuming(requirement.domain());
      if (at.code().contains(requirement.offset())
          && !running.proves(claim)
          && premises
              .ensuring(claim, requirement.domain())
              .filter(premises.prover()::proves)
              .isEmpty()) {
        throw new Doubt(
            "a counter or a subscript on line "
                + lineOf(requirement.offset())
                + " may wrap around, or leave its row");
      }
    }
    return premises;
  }

  /** The loops that a construct spreads, if an access is in all of them. */
  List<Loop> loopsOf(Step.Stay stay, Access access) {
    int depth = stay.scope().spreads() ? stay.at().loops().size() : 0;
    List<Loop> loops =
        access.loops().stream()
            .filter(id -> id > stay.mark())
            .limit(depth)
            .map(nest()::loop)
            .toList();
    return loops.size() == depth ? loops : List.of();
  }

  int lineOf(int offset) {
    return at.unit().lineOf(offset);
  }

  String nameOf(Base base) {
    return base instanceof Base.Storage storage
        ? storage.variable().name()
        : CharMatcher.is('&').trimLeadingFrom(prose().pointerTo(base).print());
  }

  Speller prose() {
    return new Speller(at.unit().unit().syntax(), any -> true, Speller.Style.PROSE);
  }
}
