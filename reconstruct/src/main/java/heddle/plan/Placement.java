package heddle.plan;

import com.google.common.collect.Lists;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Decides how each base that some kernels touch gets to the device: by value, as a private copy, by
 * a transfer, in a deep copy, or not at all.
 *
 * @param moved the bases that clauses transfer
 * @param staged those of the deep copy
 * @param constants those that callees name
 * @param interludes the region's other code
 */
record Placement(
    List<DeviceText> kernels,
    List<Base> moved,
    List<Base> staged,
    Optional<StandIns> standIns,
    List<Kernel.Constant> constants,
    Interludes interludes) {

  static Placement of(Study study, List<Candidate> candidates, boolean deep, Profile profile)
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
    Interludes interludes = new Interludes(study, Lists.transform(candidates, Candidate::site));
    interludes.checkDeviceCode(
        callees, base -> standIns.stream().anyMatch(found -> found.keepsOnHost(base)), profile);
    List<Access> onDevice =
        Stream.concat(running.stream(), study.nest().accesses().stream().filter(interludes::run))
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
    return new Placement(kernels, moved, staged, standIns, callees.constants(), interludes);
  }

  private static void checkMappable(Study study, Base base) throws Refusal {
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

  private static boolean isScalar(Base base) {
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
   * Ranges that overlap in part can't both be mapped, even if neither is written. What goes by
   * value or stays on the host must not be what some kernel writes. A deep copy keeps its own
   * overlaps, and its scan keeps it apart from the rest.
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
    for (int i = 0; i < all.size(); i++) {
      for (Footprint second : all.subList(i + 1, all.size())) {
        Footprint first = all.get(i);
        boolean mayMeet =
            (claimsItsRange(first.base(), second.base())
                    || claimsItsRange(second.base(), first.base()))
                ? !study.origins().areDistinctObjects(first.base(), second.base())
                : study.mayClobber(first.accesses(), second.accesses());
        if (mayMeet) {
          overlaps.add(
              new Proof.Overlap(first.base(), second.base(), mayBeOneInput(first, second)));
        }
      }
    }
    return overlaps;
  }

  /** A copy back would also overwrite what the host wrote between the elements of a section. */
  private boolean claimsItsRange(Base mapped, Base other) {
    return moved.contains(mapped) && (moved.contains(other) || interludes.hostWrites(other));
  }

  /** Two sections that are only read may be the very same, as in {@code dot(x, x, n)}. */
  private boolean mayBeOneInput(Footprint first, Footprint second) {
    return Stream.of(first, second)
            .allMatch(
                each ->
                    moved.contains(each.base())
                        && !each.isWritten()
                        && each.base().shape().rank() == 1
                        && !each.base().shape().array()
                        && !(each.base() instanceof Base.Storage)
                        && each.bounds().filter(Bounds::exact).isPresent())
        && first.base().shape().equals(second.base().shape())
        && first.bounds().equals(second.bounds());
  }
}
