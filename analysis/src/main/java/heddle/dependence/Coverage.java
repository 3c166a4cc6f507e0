package heddle.dependence;

import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognizes scratch arrays: those of which each iteration writes whatever it reads, before it
 * reads it, so that a copy a thread would do as well.
 */
public final class Coverage {
  private final Loop loop;
  private final List<Access> accesses;
  private final Prover prover;

  /** The largest number of bytes of which every access is made. Bounds here count these. */
  private final BigInteger unit;

  /** The accesses are all those of one base in a loop, in the order of the program. */
  public Coverage(Loop loop, List<Access> accesses, Prover prover) {
    this.loop = loop;
    this.accesses = accesses;
    this.prover = prover;
    this.unit =
        accesses.stream()
            .flatMap(
                access ->
                    Stream.of(
                        BigInteger.valueOf(access.bytes()),
                        access.address().bytes().content(),
                        access.address().bytes().constant()))
            .reduce(BigInteger.ZERO, BigInteger::gcd);
  }

  /** Whether every read gets a value from its own iteration. */
  public boolean readsOnlyItsOwn() {
    return accesses.get(0).base().shape().rank() == 1
        && IntStream.range(0, accesses.size())
            .allMatch(
                i -> accesses.get(i).write() || isCovered(accesses.get(i), accesses.subList(0, i)));
  }

  /** Whether all iterations write the same elements, so that the last one leaves them all. */
  public boolean writesTheSameEachTime() {
    Condition running = loop.entry().and(loop.count().orElseThrow().stay());
    for (Access write : accesses.stream().filter(Access::write).toList()) {
      Optional<Bounds> ever = boundsWithin(write, loop.id() - 1);
      if (ever.isEmpty()
          || !covers(
              accesses,
              ever.get(),
              loop.id(),
              prover.assuming(running).assuming(ever.get().when()))) {
        return false;
      }
    }
    return true;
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
      Optional<Bounds> needed = boundsWithin(read, around);
      if (needed.isPresent()
          && covers(finished, needed.get(), around, prover.assuming(needed.get().when()))) {
        return true;
      }
    }
    return false;
  }

  /** Whether gapless runs of writes, end to end, reach from one bound to the other. */
  private boolean covers(List<Access> candidates, Bounds needed, int around, Prover known) {
    List<Bounds> runs =
        new ArrayList<>(
            candidates.stream()
                .filter(write -> write.write() && isGapless(write, around))
                .flatMap(write -> boundsWithin(write, around).stream())
                .filter(run -> run.exact() && known.proves(run.when()))
                .toList());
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

  private boolean isGapless(Access write, int around) {
    Poly offset = write.address().bytes();
    List<Atom> moving = offset.atoms().stream().filter(atom -> atom.loop() > around).toList();
    if (moving.isEmpty()) {
      return true;
    }
    Atom counter = moving.get(0);
    Poly step = offset.coefficientOf(counter).orElse(Poly.ZERO);
    // An equation such as `2 * j == k` could skip values of the counter.
    boolean interval =
        write.domain().conjuncts().stream()
            .filter(part -> part.mentions(counter::equals))
            .allMatch(
                part ->
                    part.slack().isPresent()
                        && !part.mentions(atom -> atom.loop() > counter.loop()));
    return moving.size() == 1
        && interval
        && step.times(step).equals(Poly.of(write.bytes() * write.bytes()));
  }

  private Optional<Bounds> boundsWithin(Access access, int around) {
    Poly start = access.address().bytes();
    return Ranges.of(
        Arithmetic.floor(start, unit),
        Arithmetic.floor(start.plus(access.bytes() - 1), unit),
        access.domain(),
        around + 1,
        prover);
  }
}
