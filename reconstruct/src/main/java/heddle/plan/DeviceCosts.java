package heddle.plan;

import static heddle.plan.Costs.PARTS;
import static heddle.plan.Trips.leadingTerms;
import static heddle.plan.Trips.typical;

import com.google.common.math.BigIntegerMath;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.memory.Ranges;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Condition;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a device adds to a region's {@link Costs}: launches, serial iterations and copies. */
final class DeviceCosts {
  /** An access that leaves its cache line each time, in data large enough to interest a device. */
  private static final int JUMP = 8;

  /** One thread of a GPU waits over 100 nanoseconds for each iteration that touches memory. */
  private static final int DEVICE_STEP = 500;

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
      cost = cost.plus(leadingTerms(trips.turnsOf(outer.around())).times(device().launch()));
      for (Loop inner : nest.loops()) {
        if (outer.encloses(inner) && !spread.contains(inner.id())) {
          List<Integer> serial =
              inner.around().stream().filter(id -> !spread.contains(id)).toList();
          cost =
              cost.plus(
                  leadingTerms(trips.turnsOf(serial).times(trips.of(inner))).times(DEVICE_STEP));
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
          cost.plus(
              leadingTerms(trips.turnsOf(around)).times(timeOf(stretch).plus(device().launch())));
    }
    Poly work = core.work(JUMP);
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
                        trips
                            .turnsOf(
                                loop.around().stream()
                                    .filter(id -> inside.test(nest.loop(id)))
                                    .toList())
                            .times(trips.of(loop)))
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
            .max(Comparator.comparing(Trips::typical))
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
              .map(bounds -> bounds.high().minus(bounds.low()).plus(1).map(trips::constantOrSelf))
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

  /** Where a loop is written, unless it is a callee's. */
  private Optional<Range> textOf(Loop loop) {
    return core.siteOf(loop).map(site -> site.source().range());
  }
}
