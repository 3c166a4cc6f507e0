package heddle.dependence;

import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Two accesses of one base in two iterations of a loop, at least one of them a write. The second
 * access has its own copy of every atom that changes in the loop.
 */
public record Conflict(Loop loop, Access first, Access second) {
  /**
   * Pairs two accesses.
   *
   * @param shift how many bytes the second access's base lies above the first one's
   */
  static Conflict of(Loop loop, Access first, Access second, Poly shift) {
    Function<Atom, Poly> copy = atom -> Poly.of(inSecondIteration(atom, loop));
    return new Conflict(
        loop,
        first,
        new Access(
            second.address().map(copy).plus(shift),
            second.bytes(),
            second.write(),
            second.aliasType(),
            second.domain().map(copy),
            second.loops(),
            second.offset(),
            second.instruction()));
  }

  /** The copy of an atom that belongs to the second access. */
  public static Atom inSecondIteration(Atom atom, Loop loop) {
    if (atom instanceof Atom.Counter counter && counter.loop() >= loop.id()) {
      return new Atom.Counter(counter.loop(), true);
    }
    if (atom instanceof Atom.Unknown unknown && unknown.loop() >= loop.id()) {
      return new Atom.Unknown(unknown.id(), unknown.loop(), true, unknown.range());
    }
    return atom;
  }

  /** Both accesses run. */
  Condition domain() {
    return first.domain().and(second.domain());
  }

  /**
   * The tests on the counters of some loops, as they are in the first iteration. Where a loop has
   * no count, a domain may hold of iterations that come after its test has failed.
   */
  Condition firstTurnsOf(IntPredicate loops) {
    Predicate<Atom> counts = atom -> atom instanceof Atom.Counter && loops.test(atom.loop());
    return domain()
        .select(part -> part.mentions(counts))
        .map(atom -> counts.test(atom) ? Poly.ZERO : Poly.of(atom));
  }

  /** The second access's iteration minus the first one's. */
  public Poly distance() {
    return Poly.of(new Atom.Counter(loop.id(), true)).minus(Poly.of(loop.counter()));
  }

  /** The second access's offset in its row minus the first one's. */
  Poly gap() {
    return second.address().bytes().minus(first.address().bytes());
  }

  /** The two share a byte. Where that takes one exact gap, it is an equation. */
  Condition overlap() {
    List<Condition> parts = new ArrayList<>();
    for (int i = 0; i < first.address().rows().size(); i++) {
      parts.add(Condition.equal(first.address().rows().get(i), second.address().rows().get(i)));
    }
    Condition notBelow = Condition.less(Poly.of(-second.bytes()), gap());
    Condition notAbove = Condition.less(gap(), Poly.of(first.bytes()));
    Optional<Poly> width = notBelow.slack().flatMap(low -> notAbove.slack().map(low::plus));
    if (width.isPresent() && width.get().isConstant() && width.get().leadingSign() <= 0) {
      parts.add(
          width.get().isZero()
              ? Condition.zero(notBelow.slack().orElseThrow())
              : Condition.never());
    } else {
      parts.add(notBelow.and(notAbove));
    }
    return Condition.all(parts);
  }

  /** Whether the place of either access is data that changes in the loop. */
  boolean dependsOnData() {
    return first.followsDataIn(loop.id()) || second.followsDataIn(loop.id());
  }
}
