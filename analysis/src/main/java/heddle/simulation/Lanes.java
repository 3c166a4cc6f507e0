package heddle.simulation;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watches one thread's iterations of a {@code simd} loop. Lanes go through the body in step, so
 * they keep a dependence whose source comes first in the text, and break any other.
 */
final class Lanes {
  /** An access, by its iteration and by the instruction of the loop's body that made it. */
  record Touch(int turn, int order, int site, boolean write) {}

  private static final int MAX_PLACES = 1 << 16;

  final Walk walk;
  private final Frame frame;
  private final long width;

  /** Later objects are the iterations' own. */
  private final long lastShared;

  private final Map<Long, Touch> writes = new HashMap<>();
  private final Map<Long, Touch> reads = new HashMap<>();

  Lanes(Walk walk, Frame frame, long width, long lastShared) {
    this.walk = walk;
    this.frame = frame;
    this.width = width;
    this.lastShared = lastShared;
  }

  /** Notes an access, and gives an earlier one that it could overtake. */
  @Nullable Touch add(Allocation object, long address, boolean write, int site) {
    if (object.serial > lastShared || walk.turn < 0) {
      return null;
    }
    Touch now = new Touch(walk.turn, frame.next, site, write);
    Touch earlier = writes.get(address);
    if (!isOvertaken(earlier, now)) {
      earlier = write ? reads.get(address) : null;
    }
    Map<Long, Touch> kept = write ? writes : reads;
    if (kept.size() > MAX_PLACES) {
      kept.clear();
    }
    kept.put(address, now);
    return isOvertaken(earlier, now) ? earlier : null;
  }

  private boolean isOvertaken(@Nullable Touch earlier, Touch now) {
    // A vector's stores land in the order of its lanes.
    return earlier != null
        && earlier.turn < now.turn
        && now.turn - earlier.turn < width
        && earlier.order > now.order;
  }
}
