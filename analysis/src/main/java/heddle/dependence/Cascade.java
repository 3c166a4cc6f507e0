package heddle.dependence;

import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.solver.Solver;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tests one pair of accesses, cheapest test first: divisibility, linear elimination, the same on
 * delinearized subscripts, the solver, and last the conditions that a guard could supply.
 */
public final class Cascade {
  /** Witnesses are sought among numbers this small first, since people have to read them. */
  private static final List<Integer> WITNESS_LIMITS = List.of(4, 40);

  private final Premises premises;

  /** How a pair came out. */
  public sealed interface Outcome {}

  /** The two never meet if a condition holds before the nest. */
  public record Independent(Condition condition) implements Outcome {}

  /** They meet for these values. */
  public record Dependent(Conflict conflict, Solver.Example example) implements Outcome {}

  /** Where they go is data, or the solver gave up. */
  public record Undecided(Conflict conflict, boolean dependsOnData) implements Outcome {}

  public Cascade(Premises premises) {
    this.premises = premises;
  }

  /** Whether two accesses surely never meet in different iterations, by the cheap tests. */
  public boolean neverMeet(Loop loop, Access first, Access second, Condition assumed) {
    Conflict conflict = Conflict.of(loop, first, second, Poly.ZERO);
    Prover prover = premises.prover().assuming(assumed);
    Delinearization splitter = new Delinearization(conflict, premises.assuming(assumed), false);
    return prover.refutesCheaply(meeting(conflict, splitter.split(conflict.overlap())));
  }

  /** Whether two accesses surely never meet, even within one iteration, by the cheap tests. */
  public boolean neverOverlap(Loop loop, Access first, Access second, Condition assumed) {
    Conflict conflict = Conflict.of(loop, first, second, Poly.ZERO);
    Delinearization splitter = new Delinearization(conflict, premises.assuming(assumed), false);
    return premises
        .prover()
        .assuming(assumed)
        .refutesCheaply(splitter.split(conflict.overlap()).and(conflict.domain()));
  }

  /**
   * Tests a write against an access.
   *
   * @param shift how many bytes the second access's base lies above the first one's
   * @param assumed what the guard tests already
   */
  public Outcome test(Loop loop, Access write, Access other, Poly shift, Condition assumed) {
    Conflict conflict = Conflict.of(loop, write, other, shift);
    Premises known = premises.assuming(assumed);
    Prover prover = known.prover();
    Condition overlap = conflict.overlap();
    if (prover.refutesCheaply(meeting(conflict, overlap))) {
      return new Independent(Condition.always());
    }
    Condition split = new Delinearization(conflict, known, false).split(overlap);
    if (!split.equals(overlap) && prover.refutesCheaply(meeting(conflict, split))) {
      return new Independent(Condition.always());
    }
    if (occupyRisingSlices(conflict, prover)) {
      return new Independent(Condition.always());
    }
    Solver.Answer answer = solve(meeting(conflict, split), prover);
    if (answer instanceof Solver.Impossible) {
      return new Independent(Condition.always());
    }
    Optional<Condition> guard = byStrides(conflict, known).or(() -> byDistance(conflict, known));
    if (guard.isPresent()) {
      return new Independent(guard.get());
    }
    Condition started = conflict.firstTurnsOf(premises::isUncounted);
    if (answer instanceof Solver.Example && !started.isTrue()) {
      answer = solve(meeting(conflict, split).and(started), prover);
    }
    if (answer instanceof Solver.Example example && !conflict.dependsOnData()) {
      return new Dependent(conflict, example);
    }
    return new Undecided(conflict, conflict.dependsOnData());
  }

  /**
   * Holds if two accesses meet in different iterations, where the second base lies so much higher.
   */
  public static Condition meeting(Loop loop, Access first, Access second, Poly shift) {
    Conflict conflict = Conflict.of(loop, first, second, shift);
    return meeting(conflict, conflict.overlap());
  }

  private static Condition meeting(Conflict conflict, Condition overlap) {
    return Condition.zero(conflict.distance()).not().and(overlap).and(conflict.domain());
  }

  /**
   * The range test, for subscripts such as {@code i * (i + 1) / 2 + j}: all that one iteration
   * touches lies below all that the next one does.
   */
  private static boolean occupyRisingSlices(Conflict conflict, Prover prover) {
    if (!conflict.gap().mentions(atom -> atom instanceof Atom.Operation)
        && conflict.gap().degree() < 2) {
      return false;
    }
    Atom counter = conflict.loop().counter();
    Atom other = Conflict.inSecondIteration(counter, conflict.loop());
    List<Bounds> slices = new ArrayList<>();
    for (Access access : List.of(conflict.first(), conflict.second())) {
      Poly start = access.address().bytes();
      Ranges.of(start, start.plus(access.bytes() - 1), access.domain(), counter.loop() + 1, prover)
          .ifPresent(slices::add);
    }
    if (slices.size() < 2 || conflict.dependsOnData()) {
      return false;
    }
    List<Poly> lows = slices.stream().map(s -> s.low().replace(other, Poly.of(counter))).toList();
    List<Poly> highs = slices.stream().map(s -> s.high().replace(other, Poly.of(counter))).toList();
    Predicate<Atom> loose =
        atom ->
            (atom.loop() >= counter.loop() && !atom.equals(counter))
                || (atom instanceof Atom.Load load && load.address().variesIn(counter.loop()));
    if (Stream.concat(lows.stream(), highs.stream()).anyMatch(end -> end.mentions(loose))) {
      return false;
    }
    for (int i = 0; i < 2; i++) {
      Poly next = lows.get(i).replace(counter, Poly.of(counter).plus(1));
      if (!prover.refutesCheaply(Condition.less(next, lows.get(i)))
          || !prover.refutesCheaply(Condition.atMost(next, highs.get(1 - i)))) {
        return false;
      }
    }
    return true;
  }

  /** Tries {@code ld >= cols} and {@code stride != 0}. */
  private static Optional<Condition> byStrides(Conflict conflict, Premises known) {
    Delinearization splitter = new Delinearization(conflict, known, true);
    Condition split = splitter.split(conflict.overlap());
    Condition assumed = splitter.assumed();
    return Optional.of(assumed)
        .filter(guard -> !guard.isTrue())
        .filter(guard -> known.prover().assuming(guard).refutes(meeting(conflict, split)));
  }

  /** Tries {@code k == 0 || k >= n || k <= -n}: the two go in step, or their ranges are apart. */
  private static Optional<Condition> byDistance(Conflict conflict, Premises known) {
    List<Condition> candidates = new ArrayList<>();
    for (Condition part : conflict.overlap().conjuncts()) {
      if (!(part instanceof Condition.Comparison comparison)) {
        continue;
      }
      Poly gap = comparison.value();
      boolean equation = comparison.relation() == Condition.Relation.EQUAL;
      Poly fixed =
          gap.select((term, factor) -> !Poly.of(factor, term).variesIn(conflict.loop().id()));
      if (equation && !fixed.isConstant()) {
        known
            .throughout(Condition.zero(fixed))
            .filter(
                inStep ->
                    known.prover().assuming(inStep).refutes(meeting(conflict, conflict.overlap())))
            .ifPresent(candidates::add);
      }
      Optional<Bounds> bounds = known.boundsOf(gap, conflict.domain(), Condition.always());
      bounds.ifPresent(range -> candidates.add(Condition.less(range.high(), Poly.ZERO)));
      if (equation) {
        bounds.ifPresent(range -> candidates.add(Condition.less(Poly.ZERO, range.low())));
      }
    }
    return Optional.of(Condition.any(candidates.stream().filter(known::isUseful).toList()))
        .filter(guard -> !guard.isFalse());
  }

  private static Solver.Answer solve(Condition meeting, Prover prover) {
    for (int limit : WITNESS_LIMITS) {
      List<Condition> small =
          meeting
              .atoms()
              .filter(atom -> atom instanceof Atom.Entry || atom instanceof Atom.Counter)
              .map(atom -> Condition.within(Poly.of(atom), Interval.of(0, limit)))
              .toList();
      if (prover.solve(meeting.and(Condition.all(small))) instanceof Solver.Example example) {
        return example;
      }
    }
    return prover.solve(meeting);
  }
}
