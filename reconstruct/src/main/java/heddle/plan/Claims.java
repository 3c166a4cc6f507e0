package heddle.plan;

import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.symbolic.Base;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the bases that a device's guard must tell apart. Ranges that overlap in part can't both be
 * mapped, even if neither is written. What goes by value or stays on the host must not be what some
 * kernel writes.
 *
 * @param moved the bases that are transferred
 */
record Claims(Study study, List<Base> moved, Predicate<Base> hostWrites) {
  List<Proof.Overlap> among(List<Footprint> all) {
    List<Proof.Overlap> overlaps = new ArrayList<>();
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
    return moved.contains(mapped) && (moved.contains(other) || hostWrites.test(other));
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
