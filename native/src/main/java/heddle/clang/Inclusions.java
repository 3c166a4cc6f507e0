package heddle.clang;

import static org.bytedeco.llvm.global.clang.CXCursor_InclusionDirective;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import heddle.syntax.Range;
import heddle.syntax.Syntax;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which files the main file brings in by itself, and so has whoever includes it. */
final class Inclusions {
  private final TranslationUnit unit;
  private final Lines lines;
  private final SetMultimap<Long, Long> included = LinkedHashMultimap.create();

  /** By the offset of each {@code #include} of the main file, the files that it leads to. */
  private final Map<Integer, Set<Long>> brought = new LinkedHashMap<>();

  Inclusions(TranslationUnit unit, Lines lines) {
    this.unit = unit;
    this.lines = lines;
    List<Node> all = unit.inclusions();
    all.forEach(line -> included.put(line.start().place().file(), unit.includedBy(line)));
    // A file that includes the main one may be only half read when that starts.
    Set<Long> includers =
        ImmutableSet.copyOf(
            Traverser.forGraph(
                    Multimaps.invertFrom(included, LinkedHashMultimap.<Long, Long>create())::get)
                .breadthFirst(unit.mainNumber()));
    Traverser<Long> downwards =
        Traverser.forGraph(file -> includers.contains(file) ? Set.of() : included.get(file));
    for (Node line : all) {
      if (line.isInMainFile()) {
        Set<Long> files = ImmutableSet.copyOf(downwards.breadthFirst(unit.includedBy(line)));
        brought.put(line.start().offset(), Sets.difference(files, includers));
      }
    }
  }

  /** Whether a file is the main one, or one that it includes at any depth. */
  boolean isOwn(long file) {
    return file == unit.mainNumber()
        || brought.values().stream().anyMatch(files -> files.contains(file));
  }

  /** Whether every build that compiles an offset of the main file has read a place by then. */
  boolean precedes(Place place, int offset) {
    return unit.isMain(place)
        ? precedes(place.offset(), offset)
        : brought.entrySet().stream()
            .anyMatch(
                line -> line.getValue().contains(place.file()) && precedes(line.getKey(), offset));
  }

  private boolean precedes(int first, int second) {
    return first <= second && lines.staysInBranch(new Range(first, second));
  }

  /** Those of some headers that the unit includes. */
  static List<Syntax.Inclusion> among(
      Set<Path> headers, TranslationUnit unit, List<Node> topLevel) {
    Map<Long, Path> watched = new HashMap<>();
    headers.forEach(header -> watched.put(unit.numberOf(header), header));
    Set<Long> looping = new HashSet<>();
    if (!headers.isEmpty()) {
      topLevel.forEach(node -> findLoops(node, watched.keySet(), looping));
    }
    return topLevel.stream()
        .filter(node -> node.is(CXCursor_InclusionDirective))
        .map(unit::includedBy)
        .distinct()
        .flatMap(
            file ->
                Stream.ofNullable(watched.get(file))
                    .map(path -> new Syntax.Inclusion(path, looping.contains(file))))
        .toList();
  }

  private static void findLoops(Node node, Set<Long> files, Set<Long> looping) {
    long file = node.start().place().file();
    if (Functions.isScope(node)) {
      node.children().forEach(child -> findLoops(child, files, looping));
    } else if (files.contains(file) && !looping.contains(file) && node.holds(Node::isLoop)) {
      looping.add(file);
    }
  }
}
