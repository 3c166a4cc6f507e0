package heddle.diagnostic;

import java.util.List;
import java.util.stream.Stream;

/**
 * A cause with its evidence.
 *
 * @param places the offsets of the accesses or calls that it is about
 */
public record Reason(Cause cause, String message, List<Integer> places) {
  public Reason and(int offset) {
    return offset < 0 || places.contains(offset)
        ? this
        : new Reason(cause, message, Stream.concat(places.stream(), Stream.of(offset)).toList());
  }
}
