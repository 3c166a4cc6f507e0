package heddle.report;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import heddle.api.LoopResult;
import heddle.syntax.SourceText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the same files and loops in two reports, though the tree has moved or been edited. */
final class Pairing<T> {
  /** One side is absent for what was added or removed. */
  record Pair<T>(Optional<T> before, Optional<T> after) {}

  private final List<T> before;
  private final List<T> after;

  /** Indices into {@code before} by those into {@code after}. */
  private final Map<Integer, Integer> partners = new HashMap<>();

  private final Set<Integer> taken = new HashSet<>();

  private Pairing(List<T> before, List<T> after) {
    this.before = before;
    this.after = after;
  }

  /** By path, or by the path below each report's common directory if they share none. */
  static List<Pair<FileReport>> ofFiles(List<FileReport> before, List<FileReport> after) {
    Pairing<FileReport> pairing = new Pairing<>(before, after);
    pairing.match(FileReport::path, FileReport::path);
    if (pairing.partners.isEmpty()) {
      int old = FileReport.commonDirectory(before).length();
      int fresh = FileReport.commonDirectory(after).length();
      pairing.match(file -> file.path().substring(old), file -> file.path().substring(fresh));
    }
    return pairing.pairs();
  }

  /**
   * By the lines that a diff of the sources keeps, then by the kept line above, and the rest in
   * order within each function.
   */
  static List<Pair<LoopResult>> ofLoops(FileReport before, FileReport after) {
    Pairing<LoopResult> pairing = new Pairing<>(before.loops(), after.loops());
    if (!before.source().equals(after.source())) {
      NavigableMap<Integer, Integer> kept = keptLines(before.input(), after.input());
      NavigableSet<Integer> keptAfter = new TreeSet<>(kept.values());
      pairing.match(
          loop -> kept.getOrDefault(loop.line(), 0) + " " + loop.function(),
          loop -> loop.line() + " " + loop.function());
      pairing.match(
          loop -> kept.get(kept.floorKey(loop.line())) + " " + loop.function(),
          loop -> keptAfter.floor(loop.line()) + " " + loop.function());
    }
    pairing.match(LoopResult::function, LoopResult::function);
    return pairing.pairs();
  }

  /** New line numbers by old ones. Line 0 stands for the start of the file. */
  private static NavigableMap<Integer, Integer> keptLines(SourceText before, SourceText after) {
    NavigableMap<Integer, Integer> kept = new TreeMap<>(Map.of(0, 0));
    for (AbstractDelta<String> delta :
        DiffUtils.diff(lines(before), lines(after), new MyersDiffWithLinearSpace<>(), null, true)
            .getDeltas()) {
      for (int i = 1; delta.getType() == DeltaType.EQUAL && i <= delta.getSource().size(); i++) {
        kept.put(delta.getSource().getPosition() + i, delta.getTarget().getPosition() + i);
      }
    }
    return kept;
  }

  private static List<String> lines(SourceText source) {
    return IntStream.rangeClosed(1, source.lineCount())
        .mapToObj(line -> source.text(source.lineRange(line)).strip())
        .toList();
  }

  private void match(Function<T, String> keyBefore, Function<T, String> keyAfter) {
    Map<String, Deque<Integer>> waiting = new HashMap<>();
    for (int i = 0; i < before.size(); i++) {
      if (!taken.contains(i)) {
        waiting.computeIfAbsent(keyBefore.apply(before.get(i)), key -> new ArrayDeque<>()).add(i);
      }
    }
    for (int i = 0; i < after.size(); i++) {
      Deque<Integer> candidates = waiting.get(keyAfter.apply(after.get(i)));
      if (!partners.containsKey(i) && candidates != null && !candidates.isEmpty()) {
        int partner = candidates.remove();
        partners.put(i, partner);
        taken.add(partner);
      }
    }
  }

  private List<Pair<T>> pairs() {
    List<Pair<T>> pairs = new ArrayList<>();
    for (int i = 0; i < after.size(); i++) {
      pairs.add(
          new Pair<>(
              Optional.ofNullable(partners.get(i)).map(before::get), Optional.of(after.get(i))));
    }
    for (int i = 0; i < before.size(); i++) {
      if (!taken.contains(i)) {
        pairs.add(new Pair<>(Optional.of(before.get(i)), Optional.empty()));
      }
    }
    return pairs;
  }
}
