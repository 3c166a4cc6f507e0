package heddle.provenance;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.Map;

/**
 * One object of a {@link Heap}, or none. It never stands for several at once.
 *
 * @param hidden whether only the heap's own roots and cells hold its address. No other node is the
 *     same object as a hidden one, and only hidden nodes have cells that point to one
 * @param plain whether it is a variable or comes from {@code malloc} or {@code new[]}, and so isn't
 *     the elements of a vector
 * @param wild whether it may be any global
 * @param globals the globals that it may be otherwise
 * @param cells the pointers that it surely holds, by their offsets
 */
record Node(
    boolean hidden,
    boolean plain,
    boolean wild,
    ImmutableSet<String> globals,
    ImmutableMap<Long, Cell> cells) {

  /** A pointer in memory, with the type under C's aliasing rules that it was stored as. */
  record Cell(Target value, String type) {
    static final long BYTES = 8;

    boolean mayAlias(String other) {
      return type.isEmpty() || other.isEmpty() || type.equals(other);
    }
  }

  Node exposed() {
    return new Node(false, plain, wild, globals, cells);
  }

  Node holding(Map<Long, Cell> others) {
    return new Node(hidden, plain, wild, globals, ImmutableMap.copyOf(others));
  }
}
