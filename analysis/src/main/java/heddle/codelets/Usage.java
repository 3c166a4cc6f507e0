package heddle.codelets;

import heddle.memory.Bounds;
import java.util.List;
import java.util.Optional;

/**
 * What a codelet may do with one array.
 *
 * @param write the place of a write, if Heddle has seen one
 * @param firstRead the place of a read that comes before every write, if it has seen one
 * @param needed whether its old values matter, as they do where a write may leave gaps
 * @param reach bounds on its first subscript that the parameters spell; absent if some has none
 */
public record Usage(
    boolean written,
    boolean needed,
    Optional<Integer> write,
    Optional<Integer> firstRead,
    Optional<List<Bounds>> reach) {

  static Usage unknown(boolean written) {
    return new Usage(written, true, Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** Whether all that lies between its bounds is surely inside the caller's array. */
  public boolean isExact() {
    return reach.filter(pieces -> pieces.stream().allMatch(Bounds::exact)).isPresent();
  }
}
