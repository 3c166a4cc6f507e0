package heddle.races;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import heddle.dependence.Cascade;
import heddle.dependence.Premises;
import heddle.directives.Clause;
import heddle.directives.Construct.Kind;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Locations;
import heddle.memory.Ranges;
import heddle.probes.Copy;
import heddle.probes.Scope;
import heddle.solver.Prover;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Proves that the threads or lanes which one construct makes never race with each other. Those of a
 * construct inside it have a proof of their own.
 */
final class RaceProof {
  private static final int MAX_PAIRS = 20_000;

  /** Past this many failures, more inputs to try aren't worth looking for. */
  private static final int MAX_DOUBTS = 6;

  /** An access to shared memory, with what orders it. */
  private record Shared(Step step, BitSet phases, Set<Object> held) {
    Access access() {
      return step.access();
    }
  }

  private final Scene scene;
  private final Suspicions suspicions;
  private final Prover prover;
  private final Cascade cascade;
  private final Separation separation;
  private final Phases phases;
  private final Pairing pairing;
  private final Exclusions exclusions;
  private final List<Doubt> doubts = new ArrayList<>();
  private int tested;

  private RaceProof(Scene scene, List<Suspicion> found) throws Doubt {
    this.scene = scene;
    Prover known = scene.premises(this::switchesOff).prover();
    this.prover = Separation.numbers(known);
    this.cascade = new Cascade(new Premises(scene.nest(), prover));
    this.separation = new Separation(scene, known);
    this.suspicions = new Suspicions(scene, prover, separation, found);
    this.phases = new Phases(scene.at);
    this.pairing = new Pairing(scene, prover, phases);
    this.exclusions = new Exclusions(scene, this::isPrivate);
  }

  /** Adds to a list the inputs with which it fails. */
  static void prove(Scene scene, List<Suspicion> suspicions) throws Doubt {
    if (!isAlone(scene)) {
      new RaceProof(scene, suspicions).prove();
    }
  }

  /** Whether its clauses leave it one thread. */
  private static boolean isAlone(Scene scene) {
    Scope scope = scene.scope();
    boolean gangs = scope.is(Kind.TEAMS) || scope.is(Kind.GANGS);
    boolean lanes = scope.is(Kind.SIMD) || (!scope.isOpenMp() && scope.spreads());
    return !lanes
        && (!gangs || isOne(scene, Clause.Key.NUM_GANGS))
        && (!scope.is(Kind.THREADS) || isOne(scene, Clause.Key.NUM_THREADS));
  }

  private static boolean isOne(Scene scene, Clause.Key key) {
    return scene
        .scope()
        .construct()
        .clause(key)
        .flatMap(clause -> scene.argument(scene.at, clause))
        .filter(Poly.ONE::equals)
        .isPresent();
  }

  /**
   * Whether nothing runs at once when an {@code if} clause is false. The host still makes teams.
   */
  private boolean switchesOff(Clause clause) {
    Scope scope = scene.scope();
    boolean whole = clause.words().isEmpty();
    return !scope.is(Kind.TEAMS)
        && !scope.is(Kind.DISTRIBUTE)
        && (whole || clause.words().contains(scope.forks() ? "parallel" : "simd"))
        && (whole || !scope.forks() || !scope.is(Kind.SIMD));
  }

  private void prove() throws Doubt {
    Map<List<Object>, Shared> distinct = new LinkedHashMap<>();
    for (Step step : scene.steps) {
      sharedPartOf(step).ifPresent(each -> distinct.putIfAbsent(keyOf(each), each));
    }
    ListMultimap<Base, Shared> byBase = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    distinct.values().forEach(each -> byBase.put(each.step.base(), each));
    List<Base> bases = List.copyOf(byBase.keySet());
    for (int i = 0; i < bases.size(); i++) {
      for (int j = i; j < bases.size() && doubts.size() < MAX_DOUBTS; j++) {
        try {
          if (i == j) {
            checkRows(byBase.get(bases.get(i)));
            compare(byBase.get(bases.get(i)), byBase.get(bases.get(i)), Poly.ZERO);
          } else {
            separate(byBase.get(bases.get(i)), byBase.get(bases.get(j)));
          }
        } catch (Doubt doubt) {
          doubts.add(doubt);
        }
      }
    }
    if (!doubts.isEmpty()) {
      throw doubts.get(0);
    }
    checkLoosePointers();
  }

  private static List<Object> keyOf(Shared shared) {
    Access access = shared.access();
    return List.of(
        access.address(),
        access.bytes(),
        access.write(),
        access.aliasType(),
        access.domain(),
        access.loops(),
        shared.step.stays(),
        shared.phases,
        shared.held);
  }

  private boolean isPrivate(Base base) {
    return base instanceof Base.Storage storage
        && (scene.at.declares(storage.variable())
            || isThreadLocal(base)
            || scene.at.andInner().anyMatch(inner -> inner.copyOf(storage.variable()).isPresent()));
  }

  private boolean isThreadLocal(Base base) {
    return base instanceof Base.Storage storage
        && scene.evaluations.isThreadLocal(storage.variable());
  }

  /** What a step does to memory that the threads share. */
  private Optional<Shared> sharedPartOf(Step step) {
    if (step.base() instanceof Base.Storage storage && scene.at.declares(storage.variable())) {
      return Optional.empty();
    }
    Set<Object> held = new HashSet<>();
    Step outside = step;
    for (Step.Stay stay : Lists.reverse(step.stays())) {
      Copy copy = step.copyIn(stay).filter(each -> each.kind() != Copy.Kind.DEVICE).orElse(null);
      if (copy == null) {
        continue;
      }
      boolean hidden = Demotions.hides(stay.at(), copy);
      if (stay.at().equals(scene.at) || (hidden && !copy.in())) {
        return Optional.empty();
      }
      // The construct reads or writes the original, whatever its statement does with the copy.
      Access access = step.access();
      Access whole =
          new Access(
              access.address(),
              access.bytes(),
              !hidden,
              access.aliasType(),
              access.address().variesIn(scene.nest().id()) ? access.domain() : Condition.always(),
              access.loops(),
              access.offset(),
              access.instruction());
      boolean together =
          !hidden
              && pairing.isShare(stay.scope())
              && !stay.scope().forks()
              && stay.scope().around(Scope::forks).equals(Optional.of(scene.scope()));
      outside = new Step(whole, step.path(), step.stays().subList(0, step.stays().indexOf(stay)));
      held = together ? new HashSet<>(Set.of(stay)) : new HashSet<>();
    }
    held.addAll(exclusions.heldAt(outside));
    return Optional.of(new Shared(outside, phases.of(step.host()), held));
  }

  /**
   * The evaluation takes each subscript to stay in its row, which is unsound where one surely
   * leaves.
   */
  private void checkRows(List<Shared> accesses) throws Doubt {
    for (Shared each : accesses) {
      Access access = each.access();
      List<CType> levels = access.base().shape().levels();
      for (int dimension = 1; dimension < levels.size(); dimension++) {
        boolean last = dimension == levels.size() - 1;
        Poly subscript = last ? access.address().bytes() : access.address().rows().get(dimension);
        CType.Array row = (CType.Array) levels.get(dimension - 1);
        long limit = last ? row.bytes() : row.length();
        boolean leaves =
            Ranges.of(subscript, access.domain(), scene.nest().id(), prover).stream()
                .filter(Bounds::exact)
                .anyMatch(
                    bounds -> {
                      Prover running = prover.assuming(bounds.when());
                      return !prover.refutesCheaply(bounds.when())
                          && (running.proves(Condition.less(bounds.low(), Poly.ZERO))
                              || (limit > 0
                                  && running.provesAtMost(Poly.of(limit), bounds.high())));
                    });
        if (leaves) {
          throw new Doubt("a subscript of `" + scene.nameOf(access.base()) + "` leaves its row");
        }
      }
    }
  }

  /** A pointer that a thread loads may lead to another thread's own variable. */
  private void checkLoosePointers() throws Doubt {
    for (Step loose : scene.steps) {
      if (loose.base().is(Base.Origin.UNKNOWN)
          && scene.steps.stream()
              .anyMatch(
                  other ->
                      !other.equals(loose)
                          && Separation.mayClash(loose.access(), other.access())
                          && isPrivate(other.base()))) {
        throw loosePointer(loose);
      }
    }
  }

  private Doubt loosePointer(Step step) {
    return new Doubt(
        "line "
            + scene.lineOf(step.site())
            + " goes through a pointer that may differ between threads, or change");
  }

  private List<Pairing.Way> waysOf(Shared write, Shared other) throws Doubt {
    if (!write.access().write()
        || !write.phases.intersects(other.phases)
        || !Collections.disjoint(write.held, other.held)
        || (isThreadLocal(write.step.base())
            && write.step.base().equals(other.step.base())
            && scene.scope().forks()
            && !scene.scope().is(Kind.SIMD))) {
      return List.of();
    }
    if (++tested > MAX_PAIRS) {
      throw new Doubt("it has too many accesses to compare");
    }
    return pairing.waysOf(write.step, other.step);
  }

  /**
   * Tests the writes of one base against the accesses of the same base, or of one at a known shift.
   */
  private void compare(List<Shared> writers, List<Shared> others, Poly shift) throws Doubt {
    for (Shared write : writers) {
      for (Shared other : others) {
        for (Pairing.Way way : waysOf(write, other)) {
          if (!write.step.base().isFixedIn(scene.passage.team().id())) {
            throw loosePointer(write.step);
          }
          settle(write.step, other.step, way, shift);
        }
      }
    }
  }

  private void settle(Step write, Step other, Pairing.Way way, Poly shift) throws Doubt {
    Cascade.Outcome outcome =
        cascade.test(way.loop(), write.access(), other.access(), shift, way.given());
    String name = "`" + scene.nameOf(write.base()) + "`";
    if (outcome instanceof Cascade.Independent independent) {
      Condition needed = independent.condition();
      if (!prover.proves(needed)) {
        suspicions.addConditional(write, other, way, shift);
        throw new Doubt(
            "its threads keep to their own parts of "
                + name
                + " only if `"
                + scene.prose().spell(needed).print()
                + "`");
      }
    } else if (outcome instanceof Cascade.Dependent dependent) {
      suspicions.addCertain(write, other, dependent.example());
      throw new Doubt(
          "two threads may meet in "
              + name
              + " on line "
              + scene.lineOf(write.site())
              + ", and no run that Heddle tried shows it");
    } else {
      throw new Doubt(
          ((Cascade.Undecided) outcome).dependsOnData()
              ? "a subscript of " + name + " depends on data, so two threads may meet"
              : "Heddle could neither prove nor refute that threads share an element of " + name);
    }
  }

  /** Settles two bases that may overlap. */
  private void separate(List<Shared> left, List<Shared> right) throws Doubt {
    List<Access> first = Lists.transform(left, Shared::access);
    List<Access> second = Lists.transform(right, Shared::access);
    Base a = first.get(0).base();
    Base b = second.get(0).base();
    // The nest is true only if nothing overwrites the subscripts and pointers that it has loaded.
    boolean steers =
        scene.nest().steeringBases().contains(a) || scene.nest().steeringBases().contains(b);
    if (separation.areIndependent(first, second)
        || separation.areApart(first, second, Condition.never())
        || (!steers && !mayMeet(left, right) && !mayMeet(right, left))) {
      return;
    }
    for (Shared each : List.of(left.get(0), right.get(0))) {
      if (!each.step.base().isFixedIn(scene.nest().id())) {
        throw loosePointer(each.step);
      }
    }
    Optional<Poly> distance = separation.distance(a, b).filter(any -> !steers);
    if (distance.isPresent()) {
      compare(left, right, distance.get());
      compare(right, left, distance.get().negate());
      return;
    }
    Condition same = Condition.equal(Locations.of(a), Locations.of(b));
    if (!steers
        && a.shape().levels().equals(b.shape().levels())
        && separation.areApart(first, second, same)
        && goInStep(left, right)
        && goInStep(right, left)) {
      return;
    }
    suspect(left, right);
    suspect(right, left);
    throw new Doubt(
        ("`" + scene.nameOf(a) + "` may overlap `" + scene.nameOf(b) + "`")
            + (separation.isTested(a, b)
                ? ", and Heddle can't tell that the guard rules that out"
                : ""));
  }

  private boolean mayMeet(List<Shared> writers, List<Shared> others) throws Doubt {
    for (Shared write : writers) {
      for (Shared other : others) {
        if (!waysOf(write, other).isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether two pointers may be equal, as in {@code a[i] = 2 * b[i]}. */
  private boolean goInStep(List<Shared> writers, List<Shared> others) throws Doubt {
    for (Shared write : writers) {
      for (Shared other : others) {
        for (Pairing.Way way : waysOf(write, other)) {
          if (!cascade.neverMeet(way.loop(), write.access(), other.access(), way.given())) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private void suspect(List<Shared> writers, List<Shared> others) throws Doubt {
    for (Shared write : writers) {
      for (Shared other : others) {
        for (Pairing.Way way : waysOf(write, other)) {
          suspicions.addOverlap(write.step, other.step, way);
        }
      }
    }
  }
}
