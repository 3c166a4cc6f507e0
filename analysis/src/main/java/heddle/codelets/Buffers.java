package heddle.codelets;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Which arrays of one group share a buffer. The run time tells arrays apart by their addresses, so
 * sharing only saves copies.
 */
final class Buffers {
  /** One array of one codelet. */
  record Slot(Draft codelet, int index) {}

  private final List<Set<Slot>> classes = new ArrayList<>();

  /** Two arrays of one codelet never share. */
  void share(List<Slot> slots) {
    for (Slot slot : slots) {
      Set<Slot> first = classOf(slots.get(0));
      Set<Slot> own = classOf(slot);
      if (own.stream()
          .noneMatch(one -> first.stream().map(Slot::codelet).anyMatch(one.codelet()::equals))) {
        classes.remove(own);
        first.addAll(own);
      }
    }
  }

  int numberOf(Draft codelet, int index) {
    return classes.indexOf(classOf(new Slot(codelet, index)));
  }

  private Set<Slot> classOf(Slot slot) {
    if (classes.stream().noneMatch(each -> each.contains(slot))) {
      classes.add(new HashSet<>(Set.of(slot)));
    }
    return classes.stream().filter(each -> each.contains(slot)).findFirst().orElseThrow();
  }
}
