package heddle.simulation;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a run, and its budget. An address is an object's number and then an offset, with
 * so much room between objects that comparisons and differences work as in C.
 */
final class Heap {
  private static final int SHIFT = 34;
  private static final long MIDDLE = 1L << (SHIFT - 1);
  private static final long MAX_BYTES = 192L << 20;
  private static final int OBJECT_BYTES = 96;

  /** A made-up pointer has this much room below it, and {@link #MADE_UP_BYTES} in all. */
  static final int MARGIN = 1 << 13;

  private static final int MADE_UP_BYTES = 32 << 20;

  private @Nullable Allocation[] objects = new Allocation[256];
  private final Deque<Integer> vacant = new ArrayDeque<>();
  private int count = 1;
  private long serial;
  private long bytes;
  long steps;

  Heap(long steps) {
    this.steps = steps;
  }

  void spend(long more) {
    steps -= more;
    if (steps < 0) {
      throw new Halt("out of steps");
    }
  }

  void charge(long more) {
    bytes += more;
    if (bytes > MAX_BYTES) {
      throw new Halt("out of memory");
    }
  }

  long serial() {
    return serial;
  }

  Allocation allocate(long size) {
    if (size < 0 || size > Integer.MAX_VALUE - 16) {
      throw new Halt("too large an object");
    }
    charge(OBJECT_BYTES);
    int id = vacant.isEmpty() ? count++ : vacant.pop();
    if (id == objects.length) {
      objects = Arrays.copyOf(objects, 2 * id);
    }
    Allocation made = new Allocation(this, ((long) id << SHIFT) + MIDDLE, (int) size, ++serial);
    objects[id] = made;
    return made;
  }

  /** An object whose contents aren't known. */
  Allocation unknown(long size, boolean madeUp) {
    Allocation made = allocate(size);
    made.known = new BitSet();
    made.madeUp = madeUp;
    made.watched = true;
    return made;
  }

  long madeUpPointer() {
    return unknown(MADE_UP_BYTES, true).address + MARGIN;
  }

  static boolean isNearNull(long address) {
    return Math.abs(address) < MIDDLE;
  }

  static boolean hasMadeUpSize(Allocation object) {
    return object.madeUp && object.variable == null;
  }

  @SuppressWarnings("ReferenceEquality") // An object that is freed twice may have lost its number.
  void free(Allocation object) {
    int id = (int) (object.address >>> SHIFT);
    if (objects[id] == object) {
      objects[id] = null;
      vacant.push(id);
      bytes -= OBJECT_BYTES + object.footprint();
    }
  }

  /** The object in or near which an address lies. */
  @Nullable Allocation near(long address) {
    long id = address >>> SHIFT;
    return id < count ? objects[(int) id] : null;
  }

  /** The object that holds some bytes. */
  Allocation at(long address, long length) {
    Allocation object = near(address);
    if (object == null
        || address < object.address
        || length < 0
        || address - object.address > object.size - length) {
      throw new Halt("an access outside any object");
    }
    return object;
  }

  Stream<Allocation> all() {
    return Arrays.stream(objects).filter(Objects::nonNull).map(Objects::requireNonNull);
  }
}
