package heddle.races;

import com.google.common.collect.ImmutableMap;
import heddle.dependence.Cascade;
import heddle.memory.Access;
import heddle.memory.Locations;
import heddle.simulation.Inputs;
import heddle.solver.Prover;
import heddle.solver.Solver;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks the solver for inputs with which a failed proof is a real fault. */
final class Suspicions {
  /**
   * Small values read best. A guard's estimate of the work, which is not modelled, needs large
   * ones.
   */
  private static final List<Interval> SIZES =
      List.of(Interval.of(0, 12), Interval.of(400, 420), Interval.of(0, 1 << 20));

  private static final int MAX_QUESTIONS = 24;

  /** So wide a stride, and its square, keep apart whatever any stride does. */
  private static final long WIDE = 211;

  private final Scene scene;
  private final Prover prover;
  private final Separation separation;
  private final List<Suspicion> found;
  private int asked;

  Suspicions(Scene scene, Prover prover, Separation separation, List<Suspicion> found) {
    this.scene = scene;
    this.prover = prover;
    this.separation = separation;
    this.found = found;
  }

  /**
   * Two accesses meet whatever a guard tests. Strides and offsets that bound no loop are generous.
   */
  void addCertain(Step write, Step other, Solver.Example example) {
    Map<String, Long> wide = new HashMap<>();
    Condition domain = write.access().domain().and(other.access().domain());
    List<String> free =
        Stream.of(write, other)
            .flatMap(step -> step.access().address().parts().stream())
            .flatMap(part -> part.atoms().stream())
            .filter(atom -> !domain.mentions(atom::equals))
            .flatMap(atom -> Suspicion.nameOf(atom).stream())
            .distinct()
            .toList();
    for (int i = 0; i < free.size(); i++) {
      wide.put(free.get(i), i == 0 ? WIDE : i * WIDE * WIDE);
    }
    add(Suspicion.Kind.CERTAIN, write, ImmutableMap.copyOf(wide), List.of());
    add(
        Suspicion.Kind.CERTAIN,
        write,
        ImmutableMap.<String, Long>builder()
            .putAll(Suspicion.numbersOf(example))
            .putAll(wide)
            .buildKeepingLast(),
        List.of());
  }

  /** Two accesses meet unless a condition holds. */
  void addConditional(Step write, Step other, Pairing.Way way, Poly shift) {
    addConditional(
        write, Cascade.meeting(way.loop(), write.access(), other.access(), shift).and(way.given()));
  }

  void addConditional(Step step, Condition wrong) {
    examplesOf(wrong, prover)
        .forEach(
            example ->
                add(Suspicion.Kind.CONDITIONAL, step, Suspicion.numbersOf(example), List.of()));
  }

  /** Two accesses meet if their pointers lie at some distance that is not ruled out. */
  void addOverlap(Step write, Step other, Pairing.Way way) {
    Optional<Access> first = flat(write.access());
    Optional<Access> second = flat(other.access());
    if (!(write.base() instanceof Base.Pointee a && other.base() instanceof Base.Pointee b)
        || first.isEmpty()
        || second.isEmpty()
        || !Separation.mayClash(first.get(), second.get())) {
      return;
    }
    long unit = Math.max(a.shape().elementBytes(), b.shape().elementBytes());
    Poly shift = Poly.of(new Atom.Local("shift")).times(unit);
    Condition meeting =
        Cascade.meeting(way.loop(), first.get(), second.get(), shift)
            .and(way.given())
            .and(Condition.equal(Locations.of(b), Locations.of(a).plus(shift)));
    Suspicion.Kind kind =
        separation.isTested(a, b) ? Suspicion.Kind.TESTED : Suspicion.Kind.CONDITIONAL;
    for (Solver.Example example : examplesOf(meeting, separation.about(a, b))) {
      long bytes = example.valueOf(shift).longValue();
      String low = (bytes < 0 ? b : a).variable().name();
      String high = (bytes < 0 ? a : b).variable().name();
      add(
          kind,
          write,
          Suspicion.numbersOf(example),
          List.of(new Inputs.Overlap(low, high, Math.abs(bytes))));
    }
  }

  private static Optional<Access> flat(Access access) {
    return Locations.offsetOf(access.address())
        .map(
            bytes ->
                new Access(
                    new Address(access.base(), List.of(), bytes),
                    access.bytes(),
                    access.write(),
                    access.aliasType(),
                    access.domain(),
                    access.loops(),
                    access.offset(),
                    access.instruction()));
  }

  private List<Solver.Example> examplesOf(Condition wrong, Prover known) {
    List<Solver.Example> examples = new ArrayList<>();
    for (Interval size : SIZES) {
      boolean last = size.equals(SIZES.get(SIZES.size() - 1));
      if (asked++ >= MAX_QUESTIONS || (last && !examples.isEmpty())) {
        break;
      }
      List<Condition> limits =
          wrong
              .atoms()
              .filter(atom -> Suspicion.nameOf(atom).isPresent())
              .map(atom -> Condition.within(Poly.of(atom), size))
              .toList();
      if (known.solve(wrong.and(Condition.all(limits))) instanceof Solver.Example example) {
        examples.add(example);
      }
    }
    return examples;
  }

  void add(
      Suspicion.Kind kind,
      Step step,
      ImmutableMap<String, Long> numbers,
      List<Inputs.Overlap> overlaps) {
    found.add(new Suspicion(kind, scene.at, step.site(), numbers, overlaps));
  }
}
