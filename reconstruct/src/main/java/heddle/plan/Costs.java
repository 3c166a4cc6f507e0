package heddle.plan;

import static heddle.plan.Trips.leadingTerms;

import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cost model: the time that a region takes on one core, and what it must make up for, as
 * polynomials in the region's sizes. It errs towards a fast core and a slow device.
 *
 * <p>The constants count operations. The polynomials count {@link #PARTS} of one, as an iteration
 * of a vector loop takes less than a whole.
 */
final class Costs {
  static final int PARTS = 32;

  /** What a vector unit does in the time of one operation. */
  private static final int VECTOR_WIDTH = 8;

  /** An atomic update that no other thread contends for: about 5 nanoseconds. */
  private static final int ATOMIC = 20;

  /** Each core fetches ahead into the next one's part of a row, which must then fetch it back. */
  private static final int SHARED_ROW = 1000;

  private final Study study;
  private final Nest nest;
  private final Profile profile;
  private final Trips trips;

  Costs(Study study, Profile profile) {
    this.study = study;
    this.nest = study.nest();
    this.profile = profile;
    this.trips = new Trips(study);
  }

  Trips trips() {
    return trips;
  }

  /** The time of the whole region on one core. */
  Poly work() {
    return work(nest.loops(), 0);
  }

  /** That of some loops, with more operations for each access that leaves its cache line. */
  Poly work(List<Loop> loops, int jump) {
    return work(loops, 0, jump);
  }

  /** The part of that which one loop takes, with those inside it. */
  Poly workOf(Loop outer) {
    return work(
        nest.loops().stream().filter(loop -> loop.equals(outer) || outer.encloses(loop)).toList(),
        0,
        0);
  }

  /** The time of the loops inside one iteration of a loop. */
  Poly workInOneTurn(Loop outer) {
    return work(
        nest.loops().stream().filter(outer::encloses).toList(), outer.around().size() + 1, 0);
  }

  /** The time of some loops, in one iteration of the first {@code fixed} loops around them. */
  private Poly work(List<Loop> loops, int fixed, int jump) {
    Poly total = Poly.ZERO;
    for (Loop loop : loops) {
      List<Integer> around = loop.around().subList(fixed, loop.around().size());
      long jumps =
          Strides.accessesIn(nest, loop)
              .filter(
                  access ->
                      Iterables.getLast(access.loops()) == loop.id() && Strides.jumps(access, loop))
              .map(Access::address)
              .distinct()
              .count();
      long parts = partsOfAnIteration(loop) + jumps * jump * PARTS;
      // A triangle has half the iterations of the square that bounds it.
      long sloped =
          Stream.concat(loop.around().stream().map(nest::loop), Stream.of(loop))
              .filter(Trips::isSloped)
              .count();
      total =
          total.plus(
              trips.turnsOf(around).times(trips.of(loop)).times(Math.max(1, parts >> sloped)));
    }
    return leadingTerms(total);
  }

  private long partsOfAnIteration(Loop loop) {
    List<Access> writes = Strides.accessesIn(nest, loop).filter(Access::write).toList();
    if (writes.isEmpty()
        || !writes.stream().allMatch(write -> Strides.streams(write, loop))
        || !isVectorizable(loop)) {
      return loop.cost() * PARTS;
    }
    // Where accesses stream, compilers take the products of their subscripts out of the loop.
    long products = codeOf(loop).filter(step -> step.opcode() == Opcode.MUL).count();
    return Math.max(1, loop.cost() - products) * PARTS / VECTOR_WIDTH;
  }

  /** Whether a loop is an innermost one without calls, whose accesses stream or stay. */
  boolean isVectorizable(Loop loop) {
    return (loop.header() >= 0 || codeOf(loop).findAny().isPresent())
        && nest.loops().stream().noneMatch(loop::encloses)
        && Strides.accessesIn(nest, loop).noneMatch(access -> Strides.jumps(access, loop))
        && codeOf(loop)
            .map(Instruction::callee)
            .allMatch(
                callee -> callee.isEmpty() || study.subject().unit().symbols().containsKey(callee));
  }

  private Stream<Instruction> codeOf(Loop loop) {
    return Stream.concat(
        siteOf(loop).stream().flatMap(site -> study.subject().body().instructions(site.blocks())),
        nest.calleeLoops().visits().stream()
            .filter(visit -> visit.loop() == loop.id())
            .flatMap(visit -> visit.code().stream()));
  }

  Optional<Site> siteOf(Loop loop) {
    return study.subject().nests().sites().stream()
        .filter(site -> site.blocks().header() == loop.header())
        .findFirst();
  }

  /**
   * What the scans before a region cost, and the atomics and shared rows of some of its loops, as
   * work that it must make up for.
   */
  Poly overhead(List<Enforcement.Overhead> scans, List<Proof> proofs) {
    Poly total = Poly.ZERO;
    for (Enforcement.Overhead scan : scans) {
      total = total.plus(trips.turnsOf(scan.loops()).times(scan.operations()));
    }
    for (Access access : nest.accesses()) {
      if (access.write()
          && proofs.stream()
              .flatMap(proof -> proof.remedies().atomics().stream())
              .anyMatch(update -> update.owns(access))) {
        total = total.plus(trips.turnsOf(access.loops()).times(ATOMIC));
      }
    }
    for (Proof proof : proofs) {
      total = total.plus(sharedRowsOf(proof.loop()).times(SHARED_ROW));
    }
    // Threads save less than all of the work, so an overhead counts for more.
    int threads = profile.host().threads();
    return leadingTerms(total).times(PARTS * (long) threads / Math.max(1, threads - 1));
  }

  /** How many rows the threads of a loop write side by side, each going down its own columns. */
  private Poly sharedRowsOf(Loop loop) {
    return nest.loops().stream()
        .filter(inner -> loop.encloses(inner) && nest.loops().stream().noneMatch(inner::encloses))
        .filter(
            inner ->
                Strides.accessesIn(nest, inner)
                    .anyMatch(
                        each ->
                            each.write()
                                && Strides.streams(each, loop)
                                && Strides.jumps(each, inner)))
        .map(
            inner ->
                trips
                    .turnsOf(inner.around().stream().filter(id -> id != loop.id()).toList())
                    .times(trips.of(inner)))
        .reduce(Poly.ZERO, Poly::plus);
  }

  /**
   * Adds the test that a gain is large enough, unless that is decided already.
   *
   * @param what the overhead, for the refusal
   */
  void demand(Poly parts, long operations, Guard guard, String what) throws Refusal {
    BigInteger least = BigInteger.valueOf(operations).multiply(BigInteger.valueOf(PARTS));
    Poly gain = parts.withCoefficients(Costs::rounded);

    Poly present = gain.withPresentMacros();
    Poly leading = gain.withoutConstant();
    boolean hopeless =
        present.isConstant()
            ? present.constant().compareTo(least) < 0
            : leading.range().high().compareTo(least) < 0
                || (leading.terms().values().stream().allMatch(factor -> factor.signum() < 0)
                    && work().leadingSign() > 0)
                || study.premises().prover().refutesCheaply(Condition.atMost(Poly.of(least), gain));
    if (hopeless) {
      throw new Refusal(Cause.TOO_SMALL.at(-1, what));
    }
    BigInteger rest = least.subtract(gain.constant());
    if (!gain.isConstant() && rest.signum() > 0) {
      guard.estimate(leading, rest);
    }
  }

  /** Small coefficients stay as they are, since a guard divides by their common factor. */
  private static BigInteger rounded(BigInteger value) {
    return value.bitLength() < Short.SIZE
        ? value
        : new BigDecimal(value).round(new MathContext(2)).toBigInteger();
  }
}
