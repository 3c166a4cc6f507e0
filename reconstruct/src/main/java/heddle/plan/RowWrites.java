package heddle.plan;

import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Proves that some writes together set whole rows of an array, as two triangles may. For an
 * arbitrary element it solves each write's subscripts for the iteration that would set it, and asks
 * whether one of those iterations runs.
 */
final class RowWrites {
  private final Nest nest;
  private final Prover prover;
  private final Base base;

  /** The subscripts of the arbitrary element. */
  private final List<Poly> element;

  RowWrites(Nest nest, Prover prover, Base base) {
    this.nest = nest;
    this.prover = prover;
    this.base = base;
    this.element =
        IntStream.range(0, base.shape().rank())
            .mapToObj(dimension -> Poly.of(new Atom.Local("heddle_at" + dimension)))
            .toList();
  }

  /** How short the rows must be for the writes to fill a section of them. */
  Optional<Condition> fill(List<Access> writes, Bounds section) {
    Condition inside =
        Condition.atMost(section.low(), element.get(0))
            .and(Condition.atMost(element.get(0), section.high()));
    for (int dimension = 1; dimension < element.size(); dimension++) {
      inside =
          inside
              .and(Condition.nonNegative(element.get(dimension)))
              .and(Condition.less(element.get(dimension), extent(dimension)));
    }
    Prover anywhere = prover.assuming(inside);
    Condition set = Condition.any(writes.stream().map(this::sets).toList());
    return writes.stream()
        .flatMap(write -> reachesEnds(write).stream())
        .distinct()
        .filter(full -> !prover.refutes(full) && anywhere.assuming(full).proves(set))
        .findFirst();
  }

  /** That no dimension but the first is longer than a write goes. */
  private Optional<Condition> reachesEnds(Access write) {
    List<Poly> subscripts = subscriptsOf(write);
    Condition full = Condition.always();
    for (int dimension = 1; dimension < element.size(); dimension++) {
      Optional<Bounds> range =
          subscripts.isEmpty()
              ? Optional.empty()
              : Ranges.of(subscripts.get(dimension), write.domain(), nest.id(), prover);
      if (range.isEmpty()) {
        return Optional.empty();
      }
      full = full.and(Condition.atMost(extent(dimension), range.get().high().plus(1)));
    }
    return Optional.of(full);
  }

  /** A condition under which a write sets the element, in the first turn of its other loops. */
  private Condition sets(Access write) {
    List<Poly> subscripts = subscriptsOf(write);
    List<Loop> loops = write.loops().stream().map(nest::loop).toList();
    if (subscripts.isEmpty() || loops.stream().anyMatch(loop -> loop.count().isEmpty())) {
      return Condition.never();
    }
    Map<Atom, Poly> turns = new HashMap<>();
    for (Loop loop : loops) {
      Atom counter = loop.counter();
      Poly turn = Poly.ZERO;
      for (int dimension = 0; dimension < element.size(); dimension++) {
        Poly subscript = in(turns, subscripts.get(dimension));
        Poly step = subscript.coefficientOf(counter).orElse(Poly.ZERO);
        Poly rest = subscript.replace(counter, Poly.ZERO);
        if (step.times(step).equals(Poly.ONE) && !rest.variesIn(nest.id())) {
          turn = element.get(dimension).minus(rest).times(step);
        }
      }
      turns.put(counter, turn);
    }
    List<Condition> parts = new ArrayList<>(List.of(write.domain()));
    for (int dimension = 0; dimension < element.size(); dimension++) {
      parts.add(Condition.equal(subscripts.get(dimension), element.get(dimension)));
    }
    // One unknown stands for other values in other iterations.
    if (Condition.all(parts)
        .mentions(
            atom ->
                atom instanceof Atom.Unknown
                    || (atom instanceof Atom.Load load && load.address().variesIn(nest.id())))) {
      return Condition.never();
    }
    parts.replaceAll(part -> part.mapValues(value -> in(turns, value)));
    for (Loop loop : loops) {
      Poly turn = in(turns, Poly.of(loop.counter()));
      Poly trips = in(turns, loop.count().orElseThrow().trips());
      parts.add(Condition.nonNegative(turn).and(Condition.less(turn, trips)));
    }
    Condition all = Condition.all(parts);
    return all.variesIn(nest.id()) ? Condition.never() : all;
  }

  private static Poly in(Map<Atom, Poly> turns, Poly value) {
    return value.map(atom -> turns.getOrDefault(atom, Poly.of(atom)));
  }

  /** None unless it sets one whole element. */
  private List<Poly> subscriptsOf(Access write) {
    long bytes = base.shape().elementBytes();
    Poly.Division last = write.address().bytes().dividedBy(Poly.of(bytes));
    List<Poly> subscripts = new ArrayList<>(write.address().rows());
    subscripts.add(last.quotient());
    return write.bytes() == bytes && last.remainder().isZero() ? subscripts : List.of();
  }

  private Poly extent(int dimension) {
    return Poly.of(new Atom.Extent(base, dimension));
  }
}
