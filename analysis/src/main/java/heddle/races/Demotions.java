package heddle.races;

import heddle.probes.Copy;
import heddle.probes.Home;
import heddle.probes.Occurrence;
import heddle.probes.Scope;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The variables whose values under threads aren't those of the serial program. An evaluation keeps
 * these in memory, where their accesses show and their values are unknown.
 */
final class Demotions {
  private Demotions() {}

  /** For the code inside a construct, or with {@code alsoAfter} for that after it too. */
  static Set<Integer> of(Occurrence root, boolean alsoAfter) {
    Set<Integer> slots = new TreeSet<>();
    List<Occurrence> all = root.andInner().toList();
    for (Occurrence at : all) {
      for (Home home : at.named()) {
        if (home.slot() >= 0
            && at.body().isRegister(home.slot())
            && differs(at, home, alsoAfter || !at.equals(root))) {
          slots.add(home.slot());
        }
      }
      at.scope().data().stream()
          .filter(datum -> datum.item().extents().isEmpty())
          .flatMap(
              datum ->
                  datum.item().variable().flatMap(at::homeOf).stream()
                      .filter(home -> root.assigns(home) || !DataProof.sends(datum.clause().key())))
          .filter(home -> home.slot() >= 0 && !DataProof.isPointer(home))
          .forEach(home -> slots.add(home.slot()));
    }
    return slots;
  }

  private static boolean differs(Occurrence at, Home home, boolean afterwards) {
    Scope scope = at.scope();
    if (!at.assigns(home)) {
      return false;
    }
    Copy.Kind kind = at.copyOf(home.variable()).map(Copy::kind).orElse(null);
    boolean counts = kind == Copy.Kind.COUNTER || kind == Copy.Kind.LINEAR;
    boolean partial = scope.spreads() || scope.picksOne() || kind != null;
    return (scope.isConcurrent() && isShared(at, home))
        || (scope.spreads() && !counts && at.carries(home))
        || (afterwards && partial && at.isReadAfter(home));
  }

  /** Whether some store goes to one variable for all of a construct's threads. */
  private static boolean isShared(Occurrence at, Home home) {
    if (at.copyOf(home.variable()).filter(copy -> copy.kind() != Copy.Kind.DEVICE).isPresent()) {
      return false;
    }
    List<Occurrence> hiding =
        at.andInner()
            .filter(
                inner ->
                    inner.copyOf(home.variable()).filter(copy -> hides(inner, copy)).isPresent())
            .toList();
    return at.instructions().stream()
        .filter(home::isSetBy)
        .anyMatch(store -> hiding.stream().noneMatch(inner -> inner.holds(store)));
  }

  /** Whether a construct leaves the original alone, or writes only what nothing reads. */
  static boolean hides(Occurrence at, Copy copy) {
    return copy.kind() != Copy.Kind.DEVICE
        && (!copy.writesBack()
            || (copy.kind() == Copy.Kind.COUNTER && !at.isReadAfter(copy.home())));
  }
}
