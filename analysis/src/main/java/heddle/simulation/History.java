package heddle.simulation;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each cell of an object, the last write by a team's thread, and two reads since. */
final class History {
  /** An earlier access that nothing orders before the present one. */
  record Rival(Moment moment, int site, boolean write) {}

  private static final int KEPT = 3;

  private final Heap heap;
  private final int size;

  /** A cell is so many bytes, as a power of two. It shrinks to fit the smallest access. */
  private int shift = 3;

  private @Nullable Moment[] moments = {};

  /** Twice the offset of each access, and one more if it is atomic. */
  private int[] sites = {};

  History(Heap heap, int size) {
    this.heap = heap;
    this.size = size;
  }

  long footprint() {
    return 8L * moments.length;
  }

  /** Notes an access, and gives one that races with it. */
  @Nullable Rival add(
      Strand strand, int offset, int bytes, boolean write, boolean atomic, int site) {
    int fitting = Integer.numberOfTrailingZeros(offset | bytes);
    while (fitting < shift) {
      halveCells();
    }
    int end = ((offset + bytes) >> shift) * KEPT;
    if (end > moments.length) {
      heap.charge(8L * (end - moments.length));
      int length =
          (int) Math.min(Math.max(end, 2L * moments.length), (long) (size >> shift) * KEPT);
      heap.charge(8L * (length - end));
      moments = Arrays.copyOf(moments, length);
      sites = Arrays.copyOf(sites, length);
    }
    Rival rival = null;
    Moment now = strand.moment();
    for (int cell = (offset >> shift) * KEPT; cell < end; cell += KEPT) {
      for (int i = cell; i < cell + (write ? KEPT : 1); i++) {
        Moment earlier = moments[i];
        if (earlier != null && !strand.follows(earlier) && !(atomic && (sites[i] & 1) != 0)) {
          rival = new Rival(earlier, sites[i] >> 1, i == cell);
        }
      }
      Moment firstRead = moments[cell + 1];
      int place =
          write ? cell : firstRead == null || strand.follows(firstRead) ? cell + 1 : cell + 2;
      moments[place] = now;
      sites[place] = 2 * site + (atomic ? 1 : 0);
    }
    return rival;
  }

  private void halveCells() {
    heap.charge(footprint());
    @Nullable Moment[] halves = new Moment[2 * moments.length];
    int[] theirSites = new int[halves.length];
    for (int cell = 0; cell < halves.length; cell += KEPT) {
      int whole = cell / (2 * KEPT) * KEPT;
      System.arraycopy(moments, whole, halves, cell, KEPT);
      System.arraycopy(sites, whole, theirSites, cell, KEPT);
    }
    moments = halves;
    sites = theirSites;
    shift--;
  }
}
