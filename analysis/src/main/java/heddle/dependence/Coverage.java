package heddle.dependence;

import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognizes scratch arrays: those of which each iteration writes whatever it reads, before it
 * reads it, so that a copy a thread would do as well.
 *
 * <p>A write covers a box: an interval in each dimension. Boxes join end to end only in the last.
 */
public final class Coverage {
  private final Loop loop;
  private final List<Access> accesses;
  private final Prover prover;
  private final Base base;
  private final int last;

  /** The largest number of bytes of which every access is made. The last dimension counts these. */
  private final BigInteger unit;

  /** The accesses are all those of one base in a loop, in the order of the program. */
  public Coverage(Loop loop, List<Access> accesses, Prover prover) {
    this.loop = loop;
    this.accesses = accesses;
    this.prover = prover;
    this.base = accesses.get(0).base();
    this.last = base.shape().rank() - 1;
    this.unit =
        accesses.stream()
            .flatMap(
                access ->
                    Stream.of(
                        BigInteger.valueOf(access.bytes()),
                        access.address().bytes().content(),
                        access.address().bytes().constant()))
            .reduce(BigInteger.valueOf(base.shape().elementBytes()), BigInteger::gcd);
  }

  /** Whether every read gets a value from its own iteration. */
  public boolean readsOnlyItsOwn() {
    return IntStream.range(0, accesses.size())
        .allMatch(
            i -> accesses.get(i).write() || isCovered(accesses.get(i), accesses.subList(0, i)));
  }

  /** Whether all iterations write the same elements, so that the last one leaves them all. */
  public boolean writesTheSameEachTime() {
    Prover running = prover.assuming(loop.entry().and(loop.count().orElseThrow().stay()));
    return accesses.stream()
        .filter(Access::write)
        .allMatch(write -> covers(accesses, write, loop.id() - 1, loop.id(), running));
  }

  /**
   * That a declared array ends where the loop's writes do, for each dimension in which that is so
   * in this build. Then the writes may cover a read of which nothing else is known.
   */
  public Condition endsWithItsWrites(int region) {
    List<Condition> ends = new ArrayList<>();
    for (int dimension = 0; dimension <= last && isDeclared(); dimension++) {
      int own = dimension;
      CType type = own == 0 ? declaredType() : base.shape().levels().get(own - 1);
      Poly present = lastOf(own, Poly.of(((CType.Array) type).length()));
      accesses.stream()
          .filter(Access::write)
          .flatMap(write -> boundsWithin(write, own, loop.id()).stream())
          .map(Bounds::high)
          .filter(high -> !high.variesIn(region) && high.withPresentMacros().equals(present))
          .findFirst()
          .ifPresent(high -> ends.add(Condition.atMost(wholeOf(own).high(), high)));
    }
    return Condition.all(ends);
  }

  private boolean isDeclared() {
    return base instanceof Base.Storage && base.shape().array() && declaredType().bytes() > 0;
  }

  private CType declaredType() {
    return ((Base.Storage) base).variable().type();
  }

  private Bounds wholeOf(int dimension) {
    Poly high = lastOf(dimension, Poly.of(new Atom.Extent(base, dimension)));
    return new Bounds(Poly.ZERO, high, Condition.always(), false);
  }

  private Poly lastOf(int dimension, Poly length) {
    BigInteger units = BigInteger.valueOf(base.shape().elementBytes()).divide(unit);
    return (dimension == last ? length.times(units) : length).plus(-1);
  }

  private boolean isCovered(Access read, List<Access> earlier) {
    // Within one iteration of any loop around the read, writes that have finished may cover it.
    for (int depth = read.loops().indexOf(loop.id()); depth < read.loops().size(); depth++) {
      int around = read.loops().get(depth);
      int next = depth + 1 < read.loops().size() ? read.loops().get(depth + 1) : -1;
      List<Access> finished =
          earlier.stream()
              .filter(write -> write.loops().contains(around) && !write.loops().contains(next))
              .toList();
      if (covers(finished, read, around, around, prover)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether what some accesses write in one iteration of the loop {@code around} holds all that
   * another touches in one of {@code within}.
   */
  private boolean covers(
      List<Access> candidates, Access needed, int within, int around, Prover given) {
    Prover known =
        given.assuming(
            Ranges.of(Poly.ZERO, needed.domain(), within + 1, prover).orElseThrow().when());
    List<Access> writes =
        candidates.stream().filter(write -> write.write() && fillsABox(write, around)).toList();
    for (int row = 0; row < last; row++) {
      int dimension = row;
      writes =
          writes.stream()
              .filter(write -> spans(List.of(write), needed, dimension, within, around, known))
              .toList();
    }
    return spans(writes, needed, last, within, around, known);
  }

  private boolean spans(
      List<Access> writes, Access needed, int dimension, int within, int around, Prover known) {
    List<Bounds> runs =
        writes.stream()
            .flatMap(write -> boundsWithin(write, dimension, around).stream())
            .filter(run -> run.exact() && known.proves(run.when()))
            .toList();
    return boundsWithin(needed, dimension, within).filter(own -> join(runs, own, known)).isPresent()
        || (!runs.isEmpty() && isDeclared() && join(runs, wholeOf(dimension), known));
  }

  /** Whether some runs, end to end, reach from one bound to the other. */
  private static boolean join(List<Bounds> all, Bounds needed, Prover known) {
    List<Bounds> runs = new ArrayList<>(all);
    Poly reached = needed.low();
    while (!known.proves(Condition.less(needed.high(), reached))) {
      Poly from = reached;
      Optional<Bounds> run =
          runs.stream()
              .filter(
                  each ->
                      known.provesAtMost(each.low(), from) && known.provesAtMost(from, each.high()))
              .findFirst();
      if (run.isEmpty()) {
        return false;
      }
      runs.remove(run.get());
      reached = run.get().high().plus(1);
    }
    return true;
  }

  /** Whether each subscript is fixed, or steps without gaps on a counter that is its own. */
  private boolean fillsABox(Access write, int around) {
    Set<Atom> counters = new HashSet<>();
    for (int dimension = 0; dimension <= last; dimension++) {
      Poly subscript =
          dimension == last ? write.address().bytes() : write.address().rows().get(dimension);
      long width = dimension == last ? write.bytes() : 1;
      List<Atom> moving = subscript.atoms().stream().filter(atom -> atom.loop() > around).toList();
      if (!moving.isEmpty()) {
        Poly step = subscript.coefficientOf(moving.get(0)).orElse(Poly.ZERO);
        if (moving.size() > 1
            || !counters.add(moving.get(0))
            || !step.times(step).equals(Poly.of(width * width))) {
          return false;
        }
      }
    }
    return counters.stream().allMatch(counter -> hasAnInterval(counter, write, around));
  }

  /** An equation such as {@code 2 * j == k} could skip values, and {@code j < i} cuts a corner. */
  private static boolean hasAnInterval(Atom counter, Access write, int around) {
    return write.domain().conjuncts().stream()
        .filter(part -> part.mentions(counter::equals))
        .allMatch(
            part ->
                part.slack().isPresent()
                    && !part.mentions(atom -> atom.loop() > around && !atom.equals(counter)));
  }

  private Optional<Bounds> boundsWithin(Access access, int dimension, int around) {
    if (dimension < last) {
      return Ranges.of(access.address().rows().get(dimension), access.domain(), around + 1, prover);
    }
    Poly start = access.address().bytes();
    return Ranges.of(
        Arithmetic.floor(start, unit),
        Arithmetic.floor(start.plus(access.bytes() - 1), unit),
        access.domain(),
        around + 1,
        prover);
  }
}
