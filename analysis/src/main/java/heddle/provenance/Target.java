package heddle.provenance;

import java.math.BigInteger;

/**
 * Where a pointer points.
 *
 * @param object its number in a {@link Heap}
 * @param offset bytes from a fixed place in that object, or {@link #ANYWHERE}
 */
record Target(int object, long offset) {
  static final long ANYWHERE = Long.MIN_VALUE;

  /** A null or uninitialized pointer, through which nothing is touched. */
  static final Target NOTHING = new Target(-1, 0);

  /** Offsets are kept below this, so that sums of them can't overflow. */
  private static final long FAR = 1L << 40;

  boolean isNothing() {
    return object < 0;
  }

  boolean isPlaced() {
    return offset != ANYWHERE;
  }

  Target anywhere() {
    return isNothing() ? this : new Target(object, ANYWHERE);
  }

  Target plus(BigInteger bytes) {
    BigInteger sum = bytes.add(BigInteger.valueOf(offset));
    return isNothing() || !isPlaced() || sum.abs().compareTo(BigInteger.valueOf(FAR)) > 0
        ? anywhere()
        : new Target(object, sum.longValue());
  }
}
