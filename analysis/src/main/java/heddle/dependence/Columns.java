package heddle.dependence;

import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Takes an array of structs apart. A loop that sets {@code a[j].x} leaves gaps in the array, but
 * none in the column of all its {@code x}.
 */
public final class Columns {
  private Columns() {}

  /**
   * The accesses of each column, in their order, with a member widened to its whole element. Each
   * byte of an element is in one column. An access that is no fixed member is in all, as it is.
   */
  public static List<List<Access>> of(List<Access> accesses) {
    long size = accesses.get(0).base().shape().elementBytes();
    TreeSet<Long> starts = new TreeSet<>(List.of(0L));
    for (Access access : accesses) {
      offsetOf(access, size)
          .ifPresent(offset -> starts.addAll(List.of(offset, offset + access.bytes())));
    }
    return starts.headSet(size).stream()
        .map(start -> accesses.stream().flatMap(access -> in(start, access, size)).toList())
        .filter(column -> !column.isEmpty())
        .distinct()
        .toList();
  }

  private static Stream<Access> in(long column, Access access, long size) {
    OptionalLong offset = offsetOf(access, size);
    if (offset.isEmpty()) {
      return Stream.of(access);
    }
    long start = offset.getAsLong();
    Address element = access.address().plus(Poly.of(-start));
    return column < start || column >= start + access.bytes()
        ? Stream.empty()
        : Stream.of(access.at(element, size));
  }

  /** Where an access starts in its element, if that is fixed and it ends there too. */
  private static OptionalLong offsetOf(Access access, long size) {
    Poly bytes = access.address().bytes();
    BigInteger period = BigInteger.valueOf(size);
    long offset = bytes.constant().mod(period).longValue();
    return bytes.content().mod(period).signum() == 0 && offset + access.bytes() <= size
        ? OptionalLong.of(offset)
        : OptionalLong.empty();
  }
}
