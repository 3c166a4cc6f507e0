package heddle.races;

import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.probes.Scope;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which two threads of a scene can be at two accesses at once. */
final class Pairing {
  /** They are in different iterations of a loop, and something more holds. */
  record Way(Loop loop, Condition given) {}

  private final Scene scene;
  private final Prover prover;
  private final Phases phases;
  private final Loop team;

  Pairing(Scene scene, Prover prover, Phases phases) {
    this.scene = scene;
    this.prover = prover;
    this.phases = phases;
    this.team = scene.passage.team();
  }

  /** The construct that gives a step to just one thread of the scene's team, or lane. */
  Optional<Step.Stay> shareOf(Step step) {
    Scope own = scene.scope();
    for (Step.Stay stay : step.stays()) {
      Scope scope = stay.scope();
      if (stay.at().equals(scene.at)) {
        if (own.spreads() || own.picksOne()) {
          return Optional.of(stay);
        }
      } else if (isShare(scope) && !scope.is(Kind.SECTIONS)) {
        return Optional.of(stay);
      } else if (scope.forks() || scope.offloads()) {
        break;
      }
    }
    return Optional.empty();
  }

  /**
   * Whether an inner construct shares its work among the scene's team, if nothing forks between.
   */
  boolean isShare(Scope inner) {
    Scope own = scene.scope();
    if (own.is(Kind.THREADS)) {
      return !inner.forks()
          && inner.isOpenMp()
          && !inner.is(Kind.DISTRIBUTE)
          && (inner.sharesOut() || inner.picksOne() || inner.is(Kind.SECTIONS));
    }
    return inner.sharesOut() && !(inner.is(Kind.FOR) && !inner.is(Kind.DISTRIBUTE));
  }

  List<Way> waysOf(Step a, Step b) {
    Step.Stay first = shareOf(a).orElse(null);
    Step.Stay second = shareOf(b).orElse(null);
    List<Loop> aligned = new ArrayList<>();
    for (int id : a.access().loops().subList(1, a.access().loops().size())) {
      Loop loop = scene.nest().loop(id);
      if (!b.access().loops().contains(id) || !phases.inStep(loop, a.host(), b.host())) {
        break;
      }
      aligned.add(loop);
    }
    Condition given =
        Condition.all(aligned.stream().map(loop -> Condition.zero(gap(loop, loop))).toList())
            .and(asThread(first, false))
            .and(asThread(second, true));
    if (first == null || second == null || !isOneVisit(first, a, second, aligned)) {
      return List.of(new Way(team, given));
    }
    List<Loop> left = scene.loopsOf(first, a.access());
    List<Loop> right = scene.loopsOf(second, b.access());
    if (!first.equals(second)) {
      return List.of(
          new Way(
              team,
              dealAlike(first, left, second, right)
                  ? given.and(Condition.zero(gap(left.get(0), right.get(0))).not())
                  : given));
    }
    if (first.scope().picksOne() || (isOrdered(a, first) && isOrdered(b, first))) {
      return List.of();
    }
    if (left.isEmpty() || right.isEmpty()) {
      return List.of(new Way(team, given));
    }
    Predicate<Atom> perThread =
        atom ->
            atom.loop() >= team.id()
                && atom.loop() < left.get(0).id()
                && aligned.stream().noneMatch(loop -> loop.counter().equals(atom));
    boolean plain = !mentions(a.access(), perThread) && !mentions(b.access(), perThread);
    return left.stream()
        .map(
            loop ->
                plain
                    ? new Way(loop, withinSafeLength(left))
                    : new Way(
                        team,
                        given
                            .and(Condition.zero(gap(loop, loop)).not())
                            .and(withinSafeLength(left))))
        .toList();
  }

  private static boolean mentions(Access access, Predicate<Atom> test) {
    return Stream.concat(access.address().parts().stream(), access.domain().values())
        .anyMatch(value -> value.mentions(test));
  }

  /** The second thread's iteration of one loop, minus the first thread's of another. */
  private static Poly gap(Loop first, Loop second) {
    return Poly.of(new Atom.Counter(second.id(), true)).minus(Poly.of(first.counter()));
  }

  private Condition asThread(Step.@Nullable Stay share, boolean second) {
    Poly number = Poly.of(new Atom.Counter(team.id(), second));
    Condition exists = Condition.less(number, scene.passage.size());
    return share != null && share.scope().is(Kind.MASTER) ? Condition.zero(number) : exists;
  }

  /** Whether the threads are in the same round of the loops around two constructs. */
  private boolean isOneVisit(Step.Stay first, Step a, Step.Stay second, List<Loop> aligned) {
    if (!first.equals(second) || first.scope().endsInBarrier()) {
      // Static schedules deal alike in every round.
      return true;
    }
    return a.access().loops().stream()
        .filter(id -> id != team.id() && id < first.mark())
        .allMatch(id -> aligned.contains(scene.nest().loop(id)));
  }

  private static boolean isOrdered(Step step, Step.Stay loop) {
    return loop.scope().has(Clause.Key.ORDERED)
        && step.innermost(scope -> scope.is(Kind.ORDERED)).isPresent()
        && step.innermost(scope -> scope.has(Clause.Key.ORDERED)).equals(Optional.of(loop));
  }

  /** Lanes of one thread are only so far apart. */
  private Condition withinSafeLength(List<Loop> loops) {
    Optional<Poly> length =
        scene
            .scope()
            .construct()
            .clause(Clause.Key.SAFELEN)
            .flatMap(clause -> scene.argument(scene.at, clause));
    if (length.isEmpty() || scene.scope().forks() || loops.size() > 1) {
      return Condition.always();
    }
    Poly gap = gap(loops.get(0), loops.get(0));
    return Condition.less(gap, length.get()).and(Condition.less(gap.negate(), length.get()));
  }

  /**
   * OpenMP gives one thread the same iterations of two loops that are as long and statically alike.
   */
  private boolean dealAlike(Step.Stay first, List<Loop> left, Step.Stay second, List<Loop> right) {
    Optional<Poly> chunk = staticChunk(first);
    if (left.size() != 1
        || right.size() != 1
        || chunk.isEmpty()
        || !chunk.equals(staticChunk(second))) {
      return false;
    }
    Optional<Poly> trips = left.get(0).count().map(Loop.Count::trips);
    Optional<Poly> others = right.get(0).count().map(Loop.Count::trips);
    return trips.isPresent()
        && others.isPresent()
        && Stream.of(chunk, trips, others)
            .noneMatch(value -> value.orElseThrow().variesIn(team.id()))
        && prover.proves(Condition.equal(trips.get(), others.get()));
  }

  private Optional<Poly> staticChunk(Step.Stay loop) {
    Optional<Clause> schedule =
        loop.scope()
            .construct()
            .clause(Clause.Key.SCHEDULE)
            .filter(clause -> clause.words().equals(List.of("static")));
    return schedule
        .filter(any -> !loop.scope().is(Kind.SIMD))
        .flatMap(
            clause ->
                clause.arguments().isEmpty()
                    ? Optional.of(Poly.ZERO)
                    : scene.argument(loop.at(), clause));
  }
}
