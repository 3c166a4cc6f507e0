package heddle.provenance;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What two heaps have in common. A node of the result is a pair of nodes, one from each, that the
 * same path leads to. So two pointers that differ in both heaps still differ, even if they have
 * been swapped. Nodes are numbered in the order of their paths, which makes equal graphs equal.
 */
final class Join {
  /** Cells further than this from every root are forgotten, so that a growing list ends. */
  private static final int MAX_DEPTH = 3;

  private final Heap left;
  private final Heap right;
  private final Heap result = new Heap();
  private final List<Pair> pairs = new ArrayList<>();
  private final Map<List<Integer>, Integer> numbers = new HashMap<>();

  /** A node of the result, by the place in each heap that its offsets count from. */
  private record Pair(Target left, Target right, int depth) {}

  private Join(Heap left, Heap right) {
    this.left = left.copy();
    this.right = right.copy();
  }

  static Heap of(Heap left, Heap right) {
    return new Join(left, right).run();
  }

  private Heap run() {
    for (Heap.Root root : new TreeSet<>(Sets.union(left.roots.keySet(), right.roots.keySet()))) {
      result.set(root, pair(left.get(root), right.get(root), 0));
    }
    for (String name : new TreeSet<>(Sets.union(left.globals.keySet(), right.globals.keySet()))) {
      result.globals.put(name, pair(left.global(name), right.global(name), 0));
    }
    List<Map<Long, Node.Cell>> cells = new ArrayList<>();
    while (cells.size() < pairs.size()) {
      cells.add(cellsOf(pairs.get(cells.size())));
    }
    for (int number = 0; number < pairs.size(); number++) {
      result.nodes.add(nodeOf(pairs.get(number), cells.get(number)));
      result.twins.add(twinsOf(number));
    }
    for (int number = 0; number < pairs.size(); number++) {
      if (!result.twins.get(number).isEmpty()
          || !sidesOf(pairs.get(number)).stream().allMatch(Node::hidden)) {
        result.expose(new Target(number, 0));
      }
    }
    return result;
  }

  private Target pair(Target a, Target b, int depth) {
    if (a.isNothing() && b.isNothing()) {
      return Target.NOTHING;
    }
    boolean placed = a.isPlaced() && b.isPlaced();
    int number = numbers.computeIfAbsent(List.of(a.object(), b.object()), unused -> pairs.size());
    if (number == pairs.size()) {
      pairs.add(
          placed
              ? new Pair(a, b, depth)
              : new Pair(new Target(a.object(), 0), new Target(b.object(), 0), depth));
    }
    long inLeft = a.offset() - pairs.get(number).left().offset();
    long inRight = b.offset() - pairs.get(number).right().offset();
    boolean agree = a.isNothing() || b.isNothing() || inLeft == inRight;
    return new Target(number, placed && agree ? a.isNothing() ? inRight : inLeft : Target.ANYWHERE);
  }

  private Map<Long, Node.Cell> cellsOf(Pair pair) {
    Map<Long, Node.Cell> ofLeft = cellsFrom(left, pair.left());
    Map<Long, Node.Cell> ofRight = cellsFrom(right, pair.right());
    Node.Cell none = new Node.Cell(Target.NOTHING, "");
    Map<Long, Node.Cell> kept = new TreeMap<>();
    for (long offset : new TreeSet<>(Sets.union(ofLeft.keySet(), ofRight.keySet()))) {
      Node.Cell a = ofLeft.getOrDefault(offset, none);
      Node.Cell b = ofRight.getOrDefault(offset, none);
      if ((ofLeft.containsKey(offset) || pair.left().isNothing())
          && (ofRight.containsKey(offset) || pair.right().isNothing())
          && a.mayAlias(b.type())
          && pair.depth() < MAX_DEPTH) {
        Target value = pair(a.value(), b.value(), pair.depth() + 1);
        kept.put(offset, new Node.Cell(value, a.type().isEmpty() ? b.type() : a.type()));
      } else {
        left.expose(a.value());
        right.expose(b.value());
      }
    }
    return kept;
  }

  private static Map<Long, Node.Cell> cellsFrom(Heap heap, Target anchor) {
    Map<Long, Node.Cell> cells = new HashMap<>();
    if (!anchor.isNothing()) {
      heap.nodes
          .get(anchor.object())
          .cells()
          .forEach((offset, cell) -> cells.put(offset - anchor.offset(), cell));
    }
    return cells;
  }

  private List<Node> sidesOf(Pair pair) {
    List<Node> sides = new ArrayList<>();
    if (!pair.left().isNothing()) {
      sides.add(left.nodes.get(pair.left().object()));
    }
    if (!pair.right().isNothing()) {
      sides.add(right.nodes.get(pair.right().object()));
    }
    return sides;
  }

  /** The node starts hidden, so that exposing it reaches those behind it. */
  private Node nodeOf(Pair pair, Map<Long, Node.Cell> cells) {
    List<Node> sides = sidesOf(pair);
    return new Node(
        true,
        sides.stream().allMatch(Node::plain),
        sides.stream().anyMatch(Node::wild),
        sides.stream()
            .flatMap(side -> side.globals().stream())
            .collect(ImmutableSet.toImmutableSet()),
        ImmutableMap.copyOf(cells));
  }

  private BitSet twinsOf(int number) {
    Pair own = pairs.get(number);
    BitSet twins = new BitSet();
    for (int other = 0; other < pairs.size(); other++) {
      Pair pair = pairs.get(other);
      twins.set(
          other,
          other != number
              && (left.mayBeSame(own.left().object(), pair.left().object())
                  || right.mayBeSame(own.right().object(), pair.right().object())));
    }
    return twins;
  }
}
