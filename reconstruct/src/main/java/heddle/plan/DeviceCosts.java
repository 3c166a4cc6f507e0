package heddle.plan;

import static heddle.plan.Costs.PARTS;
import static heddle.plan.Trips.leadingTerms;
import static heddle.plan.Trips.typical;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.math.BigIntegerMath;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.verdict.Guard;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a device adds to a region's {@link Costs}: launches, serial iterations and copies. */
final class DeviceCosts {
  /** An access that leaves its cache line each time, in data large enough to interest a device. */
  private static final int JUMP = 8;

  /** So much of a cubic nest's work is no gain, as its matrices fit a cache until then. */
  private static final long CACHED_JUMPS = 12_000_000;

  /** One thread of a GPU waits over 100 nanoseconds for each iteration that touches memory. */
  private static final int DEVICE_STEP = 500;

  /** Compilers unroll so short an inner loop, and vectorize the loop around it. */
  private static final BigInteger UNROLLED_TRIPS = BigInteger.valueOf(8);

  private static final int UNROLLED_SPEED = 4;

  /** A core overlaps the iterations of a scalar loop while none waits for memory. */
  private static final int CACHED_SPEED = 2;

  /** No device pays where every size is below this. */
  private static final BigInteger TINY = BigInteger.valueOf(8);

  private final Study study;
  private final Nest nest;
  private final Profile profile;
  private final Condition established;
  private final Costs core;
  private final Trips trips;

  /** The costs where a guard's tests have passed. */
  DeviceCosts(Study study, Profile profile, Condition established) {
    this.study = study;
    this.nest = study.nest();
    this.profile = profile;
    this.established = established;
    this.core = new Costs(study, profile);
    this.trips = core.trips();
  }

  /** The host's time for some launches, less theirs and that of what each thread does in turn. */
  Poly gainOnDevice(List<Launch> launches) {
    Poly cost = Poly.ZERO;
    for (Launch launch : launches) {
      cost =
          cost.plus(
              leadingTerms(trips.turnsOf(launch.around()))
                  .times(stepsOf(launch).plus(device().launch())));
    }
    Poly work =
        workOf(
            nest.loops().stream()
                .filter(
                    loop -> launches.stream().anyMatch(each -> each.loops().contains(loop.id())))
                .toList(),
            launches.stream().anyMatch(each -> !each.around().isEmpty()));
    // Where threads are the other choice, the device must beat those.
    Poly host =
        profile.gpu().orElseThrow().hostThreads() ? divided(work, profile.host().threads()) : work;
    return host.minus(cost.times(PARTS));
  }

  /**
   * The time of some loops on one core.
   *
   * @param cached whether launches repeat, and so break even at sizes whose data still fits a cache
   */
  Poly workOf(List<Loop> loops, boolean cached) {
    Poly total = Poly.ZERO;
    boolean optimistic = false;
    for (Loop loop : loops) {
      int speed =
          unrolls(loop) ? UNROLLED_SPEED : cached && !core.isVectorizable(loop) ? CACHED_SPEED : 1;
      Poly own = core.work(List.of(loop), cached ? 0 : JUMP);
      optimistic |= own.degree() > 2 && !own.equals(core.work(List.of(loop), 0));
      total = total.plus(divided(own, speed));
    }
    return leadingTerms(total).plus(optimistic ? -CACHED_JUMPS * PARTS : 0);
  }

  private boolean unrolls(Loop loop) {
    return core.isVectorizable(loop)
        && loop.count()
            .map(Loop.Count::trips)
            .filter(most -> most.isConstant() && most.constant().compareTo(UNROLLED_TRIPS) <= 0)
            .isPresent();
  }

  private static Poly divided(Poly time, int by) {
    return time.withCoefficients(
        each -> BigIntegerMath.divide(each, BigInteger.valueOf(by), RoundingMode.UP));
  }

  /** Whether a gain is none at any size, such as {@code 11 n - 8 n n} where {@code n > 0}. */
  boolean isLoss(Poly gain) {
    Set<Monomial> losses =
        new TreeSet<>(Maps.filterValues(gain.terms(), factor -> factor.signum() < 0).keySet());
    for (var term : Maps.filterValues(gain.terms(), factor -> factor.signum() > 0).entrySet()) {
      Optional<Monomial> greater =
          losses.stream()
              .filter(
                  loss ->
                      outweighs(
                          loss,
                          requireNonNull(gain.terms().get(loss)),
                          term.getKey(),
                          term.getValue()))
              .findFirst();
      if (greater.isEmpty()) {
        return false;
      }
      losses.remove(greater.get());
    }
    Prover prover = study.premises().prover().assuming(established);
    return gain.factors().stream()
        .allMatch(size -> prover.refutesCheaply(Condition.atMost(Poly.of(size), Poly.ZERO)));
  }

  private static boolean outweighs(Monomial loss, BigInteger minus, Monomial win, BigInteger plus) {
    // Where the loss has all of the win's sizes once more, those can't be tiny.
    return loss.dividedBy(win)
        .map(more -> more.factors().containsAll(win.factors()) ? minus.multiply(TINY) : minus)
        .filter(least -> least.add(plus).signum() <= 0)
        .isPresent();
  }

  /** The operations that a core does while one thread of a device runs a launch's serial loops. */
  private Poly stepsOf(Launch launch) {
    Poly steps = Poly.ZERO;
    Predicate<Integer> serial = id -> launch.loops().contains(id) && !launch.spread().contains(id);
    for (Loop loop : nest.loops()) {
      if (serial.test(loop.id())) {
        Poly turns = trips.turnsOf(loop.around().stream().filter(serial).toList());
        steps = steps.plus(leadingTerms(turns.times(trips.of(loop))));
      }
    }
    return steps.times(DEVICE_STEP);
  }

  /** Whether a device runs a statement in less time than it takes to fetch and return its data. */
  boolean isShort(Range statement, List<Access> accesses) {
    Poly trip =
        new Footprints(accesses, nest.id(), study.premises().prover().assuming(established))
            .all().stream()
                .map(each -> copy(each, 2))
                .reduce(Poly.of(device().launch() * PARTS), Poly::plus);
    // The loop of a block copy has no text.
    Set<Integer> loops = new HashSet<>(Launch.of(study, statement).loops());
    List<Integer> around = Launch.around(study, statement);
    accesses.forEach(access -> loops.addAll(access.loops()));
    around.forEach(loops::remove);
    return typical(stepsOf(new Launch(around, loops, Set.of())).times(PARTS))
            .compareTo(typical(trip))
        <= 0;
  }

  /** The time of all the updates of one statement and base, each of which waits like a launch. */
  Poly update(Updates.Need need, Optional<Bounds> part, Footprint whole) {
    Condition inside =
        Condition.all(
            need.around().stream()
                .flatMap(id -> nest.loop(id).count().stream())
                .map(Loop.Count::stay)
                .toList());
    Poly once =
        part.flatMap(
                own ->
                    Ranges.of(
                        own.high().minus(own.low()).plus(1),
                        inside,
                        nest.id(),
                        study.premises().prover()))
            .map(bounds -> bounds.high().map(trips::constantOrSelf))
            .filter(length -> need.base().shape().rank() == 1 && Guard.canSpell(study, length))
            .map(length -> copy(need.base(), length, 1))
            .orElseGet(() -> copy(whole, 1))
            .plus(device().launch() * PARTS);
    BigInteger period = part.map(own -> periodOf(own.when())).orElse(BigInteger.ONE);
    return leadingTerms(trips.turnsOf(need.around()))
        .times(once)
        .times(need.copies())
        .withCoefficients(each -> BigIntegerMath.divide(each, period, RoundingMode.UP));
  }

  /** 100 for {@code t % 100 == 0}. */
  private static BigInteger periodOf(Condition when) {
    return when.conjuncts().stream()
        .filter(
            test ->
                test instanceof Condition.Comparison equation
                    && equation.relation() == Condition.Relation.EQUAL)
        .flatMap(Condition::atoms)
        .flatMap(
            atom ->
                atom instanceof Atom.Operation rest
                        && rest.operator() == Atom.Operator.REMAINDER
                        && rest.left().mentions(inner -> inner instanceof Atom.Counter)
                    ? Stream.of(rest.right().withPresentMacros())
                    : Stream.empty())
        .filter(Poly::isConstant)
        .map(Poly::constant)
        .reduce(BigInteger.ONE, BigInteger::max);
  }

  /** The time to copy an array some times. */
  Poly copy(Footprint footprint, int times) {
    Poly elements =
        footprint.accesses().stream()
            .filter(distinctPlaces())
            .map(this::elementsOf)
            .max(Comparator.comparing(Trips::typical))
            .orElseThrow();
    return copy(footprint.base(), elements, times);
  }

  private Poly copy(Base base, Poly elements, int times) {
    return leadingTerms(elements)
        .times(Math.round(base.shape().elementBytes() * device().perByte() * times * PARTS));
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

  /**
   * The elements that travel for an access. Rows travel whole, and are at least as long as the
   * highest subscript says.
   */
  private Poly elementsOf(Access access) {
    List<Poly> subscripts = new ArrayList<>(access.address().rows());
    subscripts.add(
        Arithmetic.floor(
            access.address().bytes(), BigInteger.valueOf(access.base().shape().elementBytes())));
    Poly elements = Poly.ONE;
    for (int dimension = 0; dimension < subscripts.size(); dimension++) {
      boolean inner = dimension > 0;
      Optional<Poly> span =
          Ranges.of(
                  subscripts.get(dimension),
                  access.domain(),
                  nest.id(),
                  study.premises().prover().assuming(established))
              .map(bounds -> inner ? bounds.high() : bounds.high().minus(bounds.low()))
              .map(last -> last.plus(1).map(trips::constantOrSelf))
              .filter(
                  length -> access.base().isFixedIn(nest.id()) && Guard.canSpell(study, length));
      if (span.isEmpty()) {
        return trips.turnsOf(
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

  private Machine.Device device() {
    return profile.gpu().orElseThrow().costs();
  }
}
