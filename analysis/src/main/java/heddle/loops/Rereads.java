package heddle.loops;

import com.google.common.collect.ImmutableSet;
import heddle.memory.Access;
import heddle.symbolic.Base;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the bases that an evaluation loads from both before and after a write that may alias them.
 * It takes two such loads to agree, so their difference, or a test that compares them, leaves no
 * trace in its nest.
 */
final class Rereads {
  private record Source(Base base, String aliasType) {}

  /** The loops around the first load of each. */
  private final Map<Source, List<Integer>> first = new LinkedHashMap<>();

  private final Set<Source> exposed = new HashSet<>();

  /** Those that a further loop loads again, where even a later write comes before its next turn. */
  private final Set<Source> repeated = new HashSet<>();

  private final Set<Base> found = new LinkedHashSet<>();

  void load(Base base, String aliasType, List<Integer> loops) {
    Source source = new Source(base, aliasType);
    if (exposed.stream().anyMatch(each -> each.base().equals(base))) {
      found.add(base);
    }
    first.putIfAbsent(source, List.copyOf(loops));
    if (first.entrySet().stream()
        .anyMatch(
            each -> each.getKey().base().equals(base) && !each.getValue().containsAll(loops))) {
      repeated.add(source);
    }
  }

  void write(Access write) {
    for (Source source : first.keySet()) {
      if (!source.base().equals(write.base()) && write.mayAlias(source.aliasType())) {
        exposed.add(source);
        if (repeated.contains(source)) {
          found.add(source.base());
        }
      }
    }
  }

  ImmutableSet<Base> bases() {
    return ImmutableSet.copyOf(found);
  }
}
