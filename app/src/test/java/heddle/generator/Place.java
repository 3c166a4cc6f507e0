package heddle.generator;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;

/**
 * Where in a function code is being generated.
 *
 * @param counters those of the loops around it, from the outermost
 * @param walker the pointer that one of those loops advances
 * @param mayContinue whether {@code continue} would advance the innermost loop
 */
record Place(List<String> counters, Optional<String> walker, boolean mayContinue) {
  static final Place TOP = new Place(List.of(), Optional.empty(), false);

  Place inside(String counter, boolean continues) {
    return new Place(
        ImmutableList.<String>builder().addAll(counters).add(counter).build(), walker, continues);
  }

  Place walking(String pointer) {
    return new Place(counters, Optional.of(pointer), mayContinue);
  }

  int depth() {
    return counters.size();
  }

  String innermost() {
    return counters.get(depth() - 1);
  }

  /** The counter of the loop around the innermost, or the only one. */
  String outer() {
    return counters.get(Math.max(0, depth() - 2));
  }
}
