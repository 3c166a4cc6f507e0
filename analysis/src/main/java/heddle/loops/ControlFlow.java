package heddle.loops;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import heddle.ir.Block;
import heddle.ir.Opcode;
import heddle.ir.Routine;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The order, the dominators and the natural loops of a routine's reachable blocks. */
public final class ControlFlow {
  private final List<Block> blocks;
  private final int[] rank;
  private final int[] dominator;
  private final ListMultimap<Integer, Integer> predecessors =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final SortedMap<Integer, NaturalLoop> loops = new TreeMap<>();
  private boolean reducible = true;

  ControlFlow(Routine routine) {
    blocks = routine.blocks();
    rank = new int[blocks.size()];
    dominator = new int[blocks.size()];
    Arrays.fill(rank, -1);
    Arrays.fill(dominator, -1);
    SuccessorsFunction<Integer> graph = block -> routine.blocks().get(block).successors();
    List<Integer> order =
        ImmutableList.copyOf(Traverser.forGraph(graph).depthFirstPostOrder(0)).reverse();
    for (int i = 0; i < order.size(); i++) {
      int block = order.get(i);
      rank[block] = i;
      blocks.get(block).successors().forEach(next -> predecessors.put(next, block));
    }
    findDominators(order);
    order.forEach(this::findLoop);
  }

  /** Cooper, Harvey and Kennedy's iteration. */
  private void findDominators(List<Integer> order) {
    dominator[0] = 0;
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int block : order.subList(1, order.size())) {
        int common = -1;
        for (int before : predecessors.get(block)) {
          if (dominator[before] >= 0) {
            common = common < 0 ? before : commonDominator(common, before);
          }
        }
        changed |= dominator[block] != common;
        dominator[block] = common;
      }
    }
  }

  private int commonDominator(int a, int b) {
    while (a != b) {
      if (rank[a] > rank[b]) {
        a = dominator[a];
      } else {
        b = dominator[b];
      }
    }
    return a;
  }

  private void findLoop(int header) {
    List<Integer> latches =
        predecessors.get(header).stream().filter(block -> rank[block] >= rank[header]).toList();
    if (!latches.stream().allMatch(latch -> dominates(header, latch))) {
      reducible = false;
    } else if (!latches.isEmpty()) {
      BitSet body = new BitSet();
      SuccessorsFunction<Integer> back =
          block -> block == header ? List.of() : predecessors.get(block);
      Traverser.forGraph(back).breadthFirst(latches).forEach(body::set);
      loops.put(header, new NaturalLoop(header, body, latches));
    }
  }

  /** Whether every cycle has one entry. A jump into a loop's body makes it false. */
  public boolean isReducible() {
    return reducible;
  }

  /** A block's place in an order where only back edges go backwards; -1 if it is unreachable. */
  int rank(int block) {
    return rank[block];
  }

  public List<Integer> predecessors(int block) {
    return predecessors.get(block);
  }

  public boolean dominates(int a, int b) {
    return rank[a] >= 0 && rank[b] >= 0 && commonDominator(a, b) == a;
  }

  /** The loops, in the order of the source. */
  Collection<NaturalLoop> loops() {
    return loops.values();
  }

  @Nullable NaturalLoop loopHeadedBy(int block) {
    return loops.get(block);
  }

  public Optional<NaturalLoop> innermostLoopOf(int block) {
    return loops().stream()
        .filter(loop -> loop.contains(block))
        .min(Comparator.comparingInt(NaturalLoop::size));
  }

  public boolean isInSameLoop(int a, int b) {
    return innermostLoopOf(a).equals(innermostLoopOf(b));
  }

  public Optional<NaturalLoop> parentOf(NaturalLoop loop) {
    return loops().stream()
        .filter(other -> other.header() != loop.header() && other.contains(loop.header()))
        .min(Comparator.comparingInt(NaturalLoop::size));
  }

  /** The blocks of a loop that may jump out of it, in the order in which they run. */
  public List<Integer> exitsOf(NaturalLoop loop) {
    return loop.blocks()
        .filter(block -> !blocks.get(block).successors().stream().allMatch(loop::contains))
        .boxed()
        .sorted(Comparator.comparingInt(this::rank))
        .toList();
  }

  /** The first block where every iteration decides between staying and leaving, or -1. */
  public int testOf(NaturalLoop loop) {
    return exitsOf(loop).stream()
        .filter(block -> blocks.get(block).terminator().opcode() == Opcode.BRANCH)
        .filter(block -> innermostLoopOf(block).orElseThrow().header() == loop.header())
        .filter(block -> loop.latches().stream().allMatch(latch -> dominates(block, latch)))
        .findFirst()
        .orElse(-1);
  }
}
