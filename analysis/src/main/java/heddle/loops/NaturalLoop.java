package heddle.loops;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A cycle of blocks that is entered only through its header. */
public final class NaturalLoop {
  private final int header;
  private final BitSet blocks;
  private final List<Integer> latches;

  NaturalLoop(int header, BitSet blocks, List<Integer> latches) {
    this.header = header;
    this.blocks = blocks;
    this.latches = latches;
  }

  public int header() {
    return header;
  }

  /** The blocks that jump back to the header. */
  public List<Integer> latches() {
    return latches;
  }

  public boolean contains(int block) {
    return blocks.get(block);
  }

  public IntStream blocks() {
    return blocks.stream();
  }

  int size() {
    return blocks.cardinality();
  }
}
