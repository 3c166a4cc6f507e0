package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.math.BigIntegerMath;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.memory.Ranges;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cost model: the time that a region takes on one core, and what threads or a device add, as
 * polynomials in the region's sizes. It errs towards a fast core and a slow device.
 *
 * <p>The constants count operations. The polynomials count {@link #PARTS} of one, as an iteration
 * of a vector loop takes less than a whole.
 */
final class Costs {
  private static final int PARTS = 32;

  /** The guess for a loop whose length is data. */
  private static final int UNKNOWN_TRIPS = 8;

  /** The guess for a size, where two polynomials must be compared at once. */
  private static final int TYPICAL_SIZE = 1000;

  /** What a vector unit does in the time of one operation. */
  private static final int VECTOR_WIDTH = 8;

  /** An access that leaves its cache line each time, in data large enough to interest a device. */
  private static final int JUMP = 8;

  /** One thread of a GPU waits over 100 nanoseconds for each iteration that touches memory. */
  private static final int DEVICE_STEP = 500;

  /** An atomic update that no other thread contends for: about 5 nanoseconds. */
  private static final int ATOMIC = 20;

  private final Study study;
  private final Nest nest;
  private final Profile profile;
  private final Condition established;
  private final Map<Integer, Poly> trips = new HashMap<>();

  Costs(Study study, Profile profile) {
    this(study, profile, Condition.always());
  }

  /** The costs where a guard's tests have passed. */
  Costs(Study study, Profile profile, Condition established) {
    this.profile = profile;
    this.established = established;
    this.study = study;
    this.nest = study.nest();
  }

  /** The time of the whole region on one core. */
  Poly work() {
    return work(0);
  }

  private Poly work(int jump) {
    Poly total = Poly.ZERO;
    for (Loop loop : nest.loops()) {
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
              .filter(this::isSloped)
              .count();
      total =
          total.plus(
              turnsOf(loop.around()).times(tripsOf(loop)).times(Math.max(1, parts >> sloped)));
    }
    return leadingTerms(total);
  }

  private boolean isSloped(Loop loop) {
    return loop.count()
        .filter(
            count ->
                count.trips().factors().stream().anyMatch(atom -> atom instanceof Atom.Counter))
        .isPresent();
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
    return loop.header() >= 0
        && nest.loops().stream().noneMatch(loop::encloses)
        && Strides.accessesIn(nest, loop).noneMatch(access -> Strides.jumps(access, loop))
        && codeOf(loop)
            .map(Instruction::callee)
            .allMatch(
                callee -> callee.isEmpty() || study.subject().unit().symbols().containsKey(callee));
  }

  private Stream<Instruction> codeOf(Loop loop) {
    return siteOf(loop).stream()
        .flatMap(site -> study.subject().body().instructions(site.blocks()));
  }

  private Machine.Device device() {
    return profile.gpu().orElseThrow().costs();
  }

  private Optional<Site> siteOf(Loop loop) {
    return study.subject().nests().sites().stream()
        .filter(site -> site.blocks().header() == loop.header())
        .findFirst();
  }

  /** Where a loop is written, unless it is a callee's. */
  private Optional<Range> textOf(Loop loop) {
    return siteOf(loop).map(site -> site.source().range());
  }

  /**
   * The host's time, less that of a device's launches and of what its threads do in sequence.
   *
   * @param stretches the text that one thread runs between the kernels
   */
  Poly gainOnDevice(List<Stack> kernels, List<Range> stretches) {
    Poly cost = Poly.ZERO;
    for (Stack kernel : kernels) {
      Loop outer = kernel.outer().loop();
      Set<Integer> spread =
          Stream.concat(kernel.loops().stream(), kernel.lanes().stream())
              .map(each -> each.loop().id())
              .collect(Collectors.toSet());
      cost = cost.plus(leadingTerms(turnsOf(outer.around())).times(device().launch()));
      for (Loop inner : nest.loops()) {
        if (outer.encloses(inner) && !spread.contains(inner.id())) {
          List<Integer> serial =
              inner.around().stream().filter(id -> !spread.contains(id)).toList();
          cost = cost.plus(leadingTerms(turnsOf(serial).times(tripsOf(inner))).times(DEVICE_STEP));
        }
      }
    }
    for (Range stretch : stretches) {
      List<Integer> around =
          nest.loops().stream()
              .filter(
                  loop ->
                      textOf(loop)
                          .filter(text -> text.contains(stretch) && !text.equals(stretch))
                          .isPresent())
              .map(Loop::id)
              .toList();
      cost =
          cost.plus(leadingTerms(turnsOf(around)).times(timeOf(stretch).plus(device().launch())));
    }
    Poly work = work(JUMP);
    // Where threads are the other choice, the device must beat those.
    Poly host =
        profile.gpu().orElseThrow().hostThreads()
            ? work.withCoefficients(
                each ->
                    BigIntegerMath.divide(
                        each, BigInteger.valueOf(profile.host().threads()), RoundingMode.UP))
            : work;
    return host.minus(cost.times(PARTS));
  }

  /** The operations that a core does while one thread of a device runs the loops in some text. */
  private Poly timeOf(Range stretch) {
    Predicate<Loop> inside = loop -> textOf(loop).filter(stretch::contains).isPresent();
    return leadingTerms(
            nest.loops().stream()
                .filter(inside)
                .map(
                    loop ->
                        turnsOf(
                                loop.around().stream()
                                    .filter(id -> inside.test(nest.loop(id)))
                                    .toList())
                            .times(tripsOf(loop)))
                .reduce(Poly.ZERO, Poly::plus))
        .times(DEVICE_STEP);
  }

  /** Whether a device runs some serial text in less time than a launch, or a trip of its data. */
  boolean isShort(Range stretch, List<Footprint> moved) {
    Poly trip =
        moved.stream()
            .map(each -> copy(each, 2))
            .reduce(Poly.of(device().launch() * PARTS), Poly::plus);
    return typical(timeOf(stretch).times(PARTS)).compareTo(typical(trip)) <= 0;
  }

  /** The time to copy an array some times. */
  Poly copy(Footprint footprint, int times) {
    Poly elements =
        footprint.accesses().stream()
            .filter(distinctPlaces())
            .map(this::elementsOf)
            .max(Comparator.comparing(Costs::typical))
            .orElseThrow();
    return leadingTerms(elements)
        .times(
            Math.round(
                footprint.base().shape().elementBytes() * device().perByte() * times * PARTS));
  }

  /** Neighbours in a stencil span as much as each other. */
  private static Predicate<Access> distinctPlaces() {
    Set<List<?>> seen = new HashSet<>();
    return access ->
        seen.add(
            List.of(
                access.loops(),
                access.address().parts().stream().map(Poly::withoutConstant).toList()));
  }

  /** The elements between the first and the last that an access touches, in each dimension. */
  private Poly elementsOf(Access access) {
    List<Poly> subscripts = new ArrayList<>(access.address().rows());
    subscripts.add(
        Arithmetic.floor(
            access.address().bytes(), BigInteger.valueOf(access.base().shape().elementBytes())));
    Poly elements = Poly.ONE;
    for (Poly subscript : subscripts) {
      Optional<Poly> span =
          Ranges.of(
                  subscript,
                  access.domain(),
                  nest.id(),
                  study.premises().prover().assuming(established))
              .map(bounds -> bounds.high().minus(bounds.low()).plus(1).map(this::constantOrSelf))
              .filter(
                  length -> access.base().isFixedIn(nest.id()) && Guard.canSpell(study, length));
      if (span.isEmpty()) {
        return turnsOf(
            access.loops().stream()
                .filter(
                    id ->
                        access.address().parts().stream()
                            .anyMatch(part -> part.mentions(nest.loop(id).counter())))
                .toList());
      }
      elements = elements.times(span.get());
    }
    return elements;
  }

  /** The iterations that one entry of a loop has, at a guess. */
  BigInteger typicalTrips(Loop loop) {
    return typical(tripsOf(loop));
  }

  private static BigInteger typical(Poly value) {
    Poly present = value.withPresentMacros();
    return present.terms().entrySet().stream()
        .map(
            term ->
                term.getValue()
                    .multiply(BigInteger.valueOf(TYPICAL_SIZE).pow(term.getKey().degree())))
        .reduce(BigInteger.ZERO, BigInteger::add)
        .abs();
  }

  /**
   * What the scans before a region and the atomics in it cost, as work that it must make up for.
   */
  Poly overhead(List<Enforcement.Overhead> scans, List<Proof> proofs) {
    Poly total = Poly.ZERO;
    for (Enforcement.Overhead scan : scans) {
      total = total.plus(turnsOf(scan.loops()).times(scan.operations()));
    }
    for (Access access : nest.accesses()) {
      if (access.write()
          && proofs.stream()
              .flatMap(proof -> proof.remedies().atomics().stream())
              .anyMatch(update -> update.owns(access))) {
        total = total.plus(turnsOf(access.loops()).times(ATOMIC));
      }
    }
    // Threads save less than all of the work, so an overhead counts for more.
    int threads = profile.host().threads();
    return leadingTerms(total).times(PARTS * (long) threads / Math.max(1, threads - 1));
  }

  private Poly turnsOf(List<Integer> loops) {
    return loops.stream().map(nest::loop).map(this::tripsOf).reduce(Poly.ONE, Poly::times);
  }

  /** Whether the loops inside a loop are longer in some of its iterations than in others. */
  boolean isUneven(Loop loop) {
    return nest.loops().stream()
        .filter(loop::encloses)
        .flatMap(inner -> inner.count().stream())
        .anyMatch(count -> count.trips().factors().contains(loop.counter()));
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

  private Poly constantOrSelf(Atom atom) {
    for (Condition fact : study.facts().conjuncts()) {
      if (fact instanceof Condition.Comparison equation
          && equation.relation() == Condition.Relation.EQUAL
          && equation.value().withoutConstant().equals(Poly.of(atom))) {
        return Poly.of(equation.value().constant().negate());
      }
    }
    return Poly.of(atom);
  }

  /** The terms that aren't a factor of another, and so decide the value when sizes are large. */
  private static Poly leadingTerms(Poly value) {
    // A loop from 1000000 to n is as long as n says only if n is much larger.
    boolean offset = value.degree() == 1 && value.constant().bitLength() > 10;
    return offset
        ? value
        : value.select(
            (term, factor) ->
                value.terms().keySet().stream()
                    .noneMatch(
                        other ->
                            other.degree() > term.degree() && other.dividedBy(term).isPresent()));
  }

  /** The most iterations that one entry of a loop has. */
  private Poly tripsOf(Loop loop) {
    return trips.computeIfAbsent(
        loop.id(),
        unused ->
            loop.count()
                .flatMap(
                    count ->
                        Ranges.of(
                            count.trips(), loop.entry(), nest.id(), study.premises().prover()))
                .map(bounds -> bounds.high().map(this::constantOrSelf))
                .filter(most -> Guard.canSpell(study, most))
                .orElse(Poly.of(UNKNOWN_TRIPS)));
  }
}
