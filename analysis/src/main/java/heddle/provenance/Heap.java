package heddle.provenance;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What is known of the pointers at one point: a graph of objects, and which of those may be the
 * same one. A new object differs from all that are there, and a pointer that comes from nowhere
 * known may be any that isn't hidden. Whatever is forgotten about a pointer exposes its object.
 */
final class Heap {
  /** The size of an access that may reach to the end of its object. */
  static final long ANY_SIZE = 1L << 48;

  final List<Node> nodes = new ArrayList<>();

  /** For each node, the others that may be the same object. */
  final List<BitSet> twins = new ArrayList<>();

  final SortedMap<Root, Target> roots = new TreeMap<>();
  final SortedMap<String, Target> globals = new TreeMap<>();

  /** A pointer outside memory: an argument, a result or a register of one of the open calls. */
  record Root(int depth, Kind kind, int id) implements Comparable<Root> {
    private static final Comparator<Root> ORDER =
        Comparator.comparingInt(Root::depth).thenComparing(Root::kind).thenComparingInt(Root::id);

    enum Kind {
      ARGUMENT,
      REGISTER,
      RESULT,
      RETURNED
    }

    @Override
    public int compareTo(Root other) {
      return ORDER.compare(this, other);
    }
  }

  Heap copy() {
    Heap copy = new Heap();
    copy.nodes.addAll(nodes);
    twins.forEach(each -> copy.twins.add((BitSet) each.clone()));
    copy.roots.putAll(roots);
    copy.globals.putAll(globals);
    return copy;
  }

  boolean isSameAs(Heap other) {
    return nodes.equals(other.nodes)
        && twins.equals(other.twins)
        && roots.equals(other.roots)
        && globals.equals(other.globals);
  }

  Target get(Root root) {
    return roots.getOrDefault(root, Target.NOTHING);
  }

  void set(Root root, Target value) {
    if (value.isNothing()) {
      roots.remove(root);
    } else {
      roots.put(root, value);
    }
  }

  boolean mayBeSame(int a, int b) {
    return a >= 0 && b >= 0 && (a == b || twins.get(a).get(b));
  }

  boolean isPlain(Target target) {
    return target.isNothing() || nodes.get(target.object()).plain();
  }

  /** An object that comes to be now. */
  Target fresh(boolean plain) {
    return add(new Node(true, plain, false, ImmutableSet.of(), ImmutableMap.of()), other -> false);
  }

  Target unknown() {
    return add(
        new Node(false, false, true, ImmutableSet.of(), ImmutableMap.of()),
        other -> !other.hidden());
  }

  Target global(String name) {
    Target known = globals.get(name);
    if (known == null) {
      known =
          add(
              new Node(false, true, false, ImmutableSet.of(name), ImmutableMap.of()),
              other -> other.wild() || other.globals().contains(name));
      globals.put(name, known);
    }
    return known;
  }

  private Target add(Node node, Predicate<Node> mayBe) {
    int number = nodes.size();
    BitSet same = new BitSet();
    for (int other = 0; other < number; other++) {
      if (mayBe.test(nodes.get(other))) {
        same.set(other);
        twins.get(other).set(number);
      }
    }
    nodes.add(node);
    twins.add(same);
    return new Target(number, 0);
  }

  /** Lets unknown code have a pointer, and so all that can be reached from it. */
  void expose(Target target) {
    if (!target.isNothing() && nodes.get(target.object()).hidden()) {
      Node node = nodes.get(target.object());
      nodes.set(target.object(), node.exposed());
      node.cells().values().forEach(cell -> expose(cell.value()));
    }
  }

  /** The pointer that surely lies at a place. */
  Optional<Node.Cell> cellAt(Target place) {
    return place.isNothing()
        ? Optional.empty()
        : Optional.ofNullable(nodes.get(place.object()).cells().get(place.offset()));
  }

  Target load(Target from, String type) {
    Optional<Node.Cell> cell =
        cellAt(from).filter(found -> found.type().isEmpty() || found.type().equals(type));
    if (cell.isPresent()) {
      return cell.get().value();
    }
    read(from, Node.Cell.BYTES, type);
    return unknown();
  }

  /** Reads bytes that aren't followed any further, though they may be those of a pointer. */
  void read(Target from, long bytes, String type) {
    if (!from.isNothing()) {
      nodes.get(from.object()).cells().entrySet().stream()
          .filter(cell -> touches(from, bytes, type, cell.getKey(), cell.getValue()))
          .forEach(cell -> expose(cell.getValue().value()));
    }
  }

  private static boolean touches(Target at, long bytes, String type, long offset, Node.Cell cell) {
    return at.isPlaced()
        ? offset < at.offset() + bytes && at.offset() < offset + Node.Cell.BYTES
        : cell.mayAlias(type);
  }

  /** Writes something other than a pointer that is followed. */
  void write(Target to, long bytes, String type) {
    if (!to.isNothing()) {
      forget(to.object(), (offset, cell) -> touches(to, bytes, type, offset, cell));
      twins.get(to.object()).stream()
          .forEach(twin -> forget(twin, (offset, cell) -> cell.mayAlias(type)));
    }
  }

  void store(Target to, Target value, String type) {
    if (to.isNothing() || !to.isPlaced()) {
      write(to, Node.Cell.BYTES, type);
      expose(value);
      return;
    }
    // The old pointer is surely gone, so its object may stay hidden.
    change(to.object(), cells -> cells.remove(to.offset()));
    write(to, Node.Cell.BYTES, type);
    change(to.object(), cells -> cells.put(to.offset(), new Node.Cell(value, type)));
    if (!nodes.get(to.object()).hidden()) {
      expose(value);
    }
  }

  /** Lets unknown code run, with some pointers. */
  void surrender(List<Target> arguments) {
    arguments.forEach(this::expose);
    for (int object = 0; object < nodes.size(); object++) {
      if (!nodes.get(object).hidden()) {
        forget(object, (offset, cell) -> true);
      }
    }
  }

  /** Lets code run that reads and writes numbers wherever it can reach, but keeps no pointer. */
  void writeNumbers(List<Target> arguments) {
    Heap reach = copy();
    arguments.forEach(reach::expose);
    for (int object = 0; object < nodes.size(); object++) {
      if (!reach.nodes.get(object).hidden()) {
        forget(object, (offset, cell) -> cell.type().isEmpty());
      }
    }
  }

  private void forget(int object, BiPredicate<Long, Node.Cell> lost) {
    for (Map.Entry<Long, Node.Cell> cell : nodes.get(object).cells().entrySet()) {
      if (lost.test(cell.getKey(), cell.getValue())) {
        change(object, cells -> cells.remove(cell.getKey()));
        expose(cell.getValue().value());
      }
    }
  }

  private void change(int object, Consumer<Map<Long, Node.Cell>> edit) {
    Map<Long, Node.Cell> cells = new TreeMap<>(nodes.get(object).cells());
    edit.accept(cells);
    nodes.set(object, nodes.get(object).holding(cells));
  }
}
