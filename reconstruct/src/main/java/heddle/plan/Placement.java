package heddle.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.memory.Footprint;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Decides how each base that some kernels touch gets to the device: by value, as a private copy, by
 * a transfer, in a deep copy, or not at all.
 *
 * @param moved the bases that clauses transfer
 * @param staged those of the deep copy
 * @param constants those that callees name
 * @param callees the file's functions that the device calls
 * @param interludes the region's other code
 */
record Placement(
    List<DeviceText> kernels,
    List<Base> moved,
    List<Base> staged,
    Optional<StandIns> standIns,
    List<Kernel.Constant> constants,
    List<Range> callees,
    Interludes interludes,
    Guests guests) {

  static Placement of(
      Study study, List<Candidate> candidates, boolean deep, Profile profile, Residency residency)
      throws Refusal {
    List<DeviceText> kernels = new ArrayList<>();
    for (Candidate candidate : candidates) {
      kernels.add(new DeviceText(study, candidate));
    }
    List<Access> running =
        study.footprints(study.premises().loopsRun()).all().stream()
            .flatMap(footprint -> footprint.accesses().stream())
            .filter(access -> kernels.stream().anyMatch(kernel -> kernel.runs(access)))
            .toList();
    Optional<StandIns> standIns =
        deep ? Optional.empty() : Optional.of(new StandIns(study, kernels, running));
    List<Base> staged = deep ? Staging.basesOf(running) : List.of();
    DeviceCallees callees = new DeviceCallees(study, profile);
    IntPredicate replaced = offset -> standIns.filter(found -> found.replaces(offset)).isPresent();
    for (DeviceText kernel : kernels) {
      DeviceCode.check(study, kernel, replaced, callees, profile);
    }
    Set<Integer> outermost = Set.copyOf(Lists.transform(candidates, each -> each.loop().id()));
    Guests guests = new Guests(study, Launch.within(study.nest(), outermost), residency);
    SerialCode serial =
        new SerialCode(
            study, profile, base -> standIns.stream().anyMatch(found -> found.keepsOnHost(base)));
    Interludes interludes =
        new Interludes(study, Lists.transform(candidates, Candidate::site), guests, serial);
    for (Range stretch : interludes.ranges()) {
      serial.check(stretch, callees);
    }
    List<Access> onDevice =
        Streams.concat(
                running.stream(),
                study.nest().accesses().stream().filter(interludes::run),
                guests.deviceAccesses().stream())
            .toList();
    List<Base> moved = new ArrayList<>();
    for (Base base : onDevice.stream().map(Access::base).distinct().toList()) {
      boolean byValue =
          isScalar(base)
              && onDevice.stream()
                  .noneMatch(access -> access.write() && access.base().equals(base));
      if (!byValue
          && !isPrivate(base, candidates)
          && !staged.contains(base)
          && standIns.stream().noneMatch(found -> found.keepsOnHost(base))) {
        checkMappable(study, base);
        moved.add(base);
      }
    }
    if (profile.outlines() && study.subject().function().instance()) {
      checkLayouts(study, Iterables.concat(moved, staged));
    }
    Placement placement =
        new Placement(
            kernels,
            moved,
            staged,
            standIns,
            callees.constants(),
            callees.ranges(),
            interludes,
            guests);
    placement.checkShared(study);
    return placement;
  }

  /** Refuses what the host and the device both use, unless they are sure to agree on it. */
  private void checkShared(Study study) throws Refusal {
    Stream<Base> unsent =
        interludes.needs().stream()
            .map(Updates.Need::base)
            .filter(base -> !moved.contains(base))
            // Each launch takes a number along anew.
            .filter(
                base ->
                    !isScalar(base)
                        || interludes.deviceWrites(base)
                        || standIns.stream().anyMatch(found -> found.keepsOnHost(base)));
    Stream<Base> stale =
        study.nest().accesses().stream()
            .filter(Access::write)
            .map(Access::base)
            .filter(base -> moved.contains(base) && guests.onHost().contains(base));
    Stream<Base> missing = guests.moved().stream().filter(base -> !moved.contains(base));
    Optional<Base> first = Streams.concat(unsent, stale, missing).findFirst();
    if (first.isPresent()) {
      throw new Refusal(
          Cause.NOT_ON_DEVICE.at(
              -1, "`" + study.nameOf(first.get()) + "`, which the host uses too,"));
    }
  }

  /** The host's statements that need data to travel. */
  List<Updates.Need> updated() {
    return interludes.needs().stream().filter(need -> moved.contains(need.base())).toList();
  }

  /** The bases of which the region's host code, its headers or its clauses may read anything. */
  Set<Base> seenByHost(Study study, List<Stack> stacks) {
    Set<Base> seen = new LinkedHashSet<>(guests.onHost());
    study
        .nest()
        .steeringValues()
        .flatMap(value -> value.atoms().stream())
        .flatMap(
            atom -> atom instanceof Atom.Load load ? Stream.of(load.address()) : Stream.empty())
        .filter(address -> !address.variesIn(study.nest().id()))
        .forEach(address -> seen.add(address.base()));
    interludes.onHost().map(Access::base).forEach(seen::add);
    for (Access access : study.nest().accesses()) {
      if (!moved.contains(access.base())
          || isInAHeader(access, stacks)
          || kernels.stream()
              .anyMatch(
                  each ->
                      each.kernel().site().source().range().contains(access.offset())
                          && !each.runs(access))) {
        seen.add(access.base());
      }
    }
    return seen;
  }

  /** Whether an access is in the header of a loop that a kernel's directive covers. */
  static boolean isInAHeader(Access access, List<Stack> stacks) {
    return stacks.stream()
        .filter(stack -> stack.outer().site().source().range().contains(access.offset()))
        .map(stack -> Iterables.getLast(stack.loops()))
        .anyMatch(
            inner ->
                inner.normalization().isEmpty()
                    && (!access.loops().contains(inner.loop().id())
                        || inner.header().range().contains(access.offset())));
  }

  /** Those of its own kernels and stretches, without its guests'. */
  List<Launch> ownLaunches(Study study, List<Stack> stacks) {
    return Stream.concat(
            stacks.stream().map(stack -> Launch.of(study.nest(), stack)),
            interludes.ranges().stream().map(stretch -> Launch.of(study, stretch)))
        .toList();
  }

  static void checkMappable(Study study, Base base) throws Refusal {
    if (base.shape().element() instanceof CType.Struct type
        && study.subject().unit().syntax().unmappable().contains(type.key())) {
      throw new Refusal(
          Cause.NOT_ON_DEVICE.at(
              -1,
              "the class of `"
                  + study.nameOf(base)
                  + "`, which has static members or is not trivially copyable,"));
    }
  }

  /**
   * CUDA lays out a {@code long double} in another way, and lacks other types. The front end finds
   * those in a kernel's text, which doesn't show the types of a template's instance.
   */
  private static void checkLayouts(Study study, Iterable<Base> bases) throws Refusal {
    for (Base base : bases) {
      if (!isLaidOutAlike(base.shape().element(), study.subject().unit().syntax())) {
        throw new Refusal(
            Cause.NOT_ON_DEVICE.at(
                -1, "the type of `" + study.nameOf(base) + "`, whose layout may differ,"));
      }
    }
  }

  private static boolean isLaidOutAlike(CType type, Syntax syntax) {
    if (type instanceof CType.Struct struct) {
      return syntax.members().getOrDefault(struct.key(), List.of()).stream()
          .allMatch(member -> isLaidOutAlike(member.type(), syntax));
    }
    if (type instanceof CType.Array array) {
      return isLaidOutAlike(array.element(), syntax);
    }
    return type instanceof CType.Floating
        ? type.bytes() == Float.BYTES || type.bytes() == Double.BYTES
        : !(type instanceof CType.Other) || type.bytes() <= Double.BYTES;
  }

  static boolean isScalar(Base base) {
    return base instanceof Base.Storage storage
        && (storage.variable().type() instanceof CType.Integral
            || storage.variable().type() instanceof CType.Floating);
  }

  private static boolean isPrivate(Base base, List<Candidate> kernels) {
    return kernels.stream()
        .anyMatch(
            kernel ->
                kernel.proof().remedies().scratches().stream()
                    .anyMatch(each -> each.base().equals(base) && !kernel.pooled().contains(each)));
  }

  /**
   * The bases to tell apart. A deep copy keeps its own overlaps, and its scan keeps it apart from
   * the rest.
   */
  List<Proof.Overlap> overlaps(Study study) {
    List<Footprint> all =
        study.footprints(study.premises().loopsRun()).all().stream()
            .filter(footprint -> !staged.contains(footprint.base()))
            .toList();
    List<Proof.Overlap> overlaps = new ArrayList<>();
    if (!staged.isEmpty()) {
      overlaps.addAll(kernels.get(0).kernel().proof().overlaps());
    }
    overlaps.addAll(new Claims(study, moved, interludes::hostWrites).among(all));
    return overlaps;
  }
}
