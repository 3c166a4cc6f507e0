package heddle.simulation;

import java.util.Arrays;
import java.util.BitSet;

/** The iterations of one run of a loop, as the values of its counters. */
final class Turns {
  private final int counters;
  private long[] values = new long[16];
  private int count;

  /** The counters after the loop. Absent if it has more iterations than are listed. */
  long[] ends = {};

  /** The iterations that hold up no {@code ordered} construct any more. */
  final BitSet passed = new BitSet();

  /** The first that does. */
  int firstOpen;

  /** How many threads have left the loop. */
  int left;

  Turns(int counters) {
    this.counters = counters;
  }

  int count() {
    return count;
  }

  void add(long[] turn) {
    if ((count + 1) * counters > values.length) {
      values = Arrays.copyOf(values, 2 * (count + 1) * counters);
    }
    System.arraycopy(turn, 0, values, count++ * counters, counters);
  }

  long counter(int turn, int depth) {
    return values[turn * counters + depth];
  }

  void pass(int turn) {
    passed.set(turn);
    firstOpen = passed.nextClearBit(firstOpen);
  }
}
