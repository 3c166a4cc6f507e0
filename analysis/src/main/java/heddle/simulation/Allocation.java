package heddle.simulation;

import com.google.common.hash.Hasher;
import heddle.syntax.Variable;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One object of the program. Its words are made as they are first written. */
final class Allocation {
  final long address;
  final int size;

  /** Rises with each object that a run makes. */
  final long serial;

  private final Heap heap;
  private long[] words = new long[0];

  @Nullable Variable variable;

  /** The thread whose variable it is, if its address goes nowhere. */
  @Nullable Strand owner;

  boolean bornOnDevice;

  /** Whether any of the fields below is in use, so that even serial code must look. */
  boolean watched;

  /** The bytes that have a value, in an object that starts without any. */
  @Nullable BitSet known;

  /** Whether the others are made up, rather than the end of the run. */
  boolean madeUp;

  /** In a private copy, the incident that a read of the others is. */
  @Nullable Incident ifUnset;

  /** The incident that a read is, until the next write. */
  @Nullable Incident ifRead;

  @Nullable Residence residence;
  @Nullable History history;

  Allocation(Heap heap, long address, int size, long serial) {
    this.heap = heap;
    this.address = address;
    this.size = size;
    this.serial = serial;
  }

  long read(int offset, int bytes) {
    int shift = (offset & 7) << 3;
    long value = word(offset >> 3) >>> shift;
    if (shift + (bytes << 3) > 64) {
      value |= word((offset >> 3) + 1) << (64 - shift);
    }
    return bytes == 8 ? value : value & ((1L << (bytes << 3)) - 1);
  }

  private long word(int index) {
    return index < words.length ? words[index] : 0;
  }

  void write(int offset, int bytes, long value) {
    int shift = (offset & 7) << 3;
    if (shift + (bytes << 3) > 64) {
      for (int i = 0; i < bytes; i++) {
        write(offset + i, 1, value >>> (i << 3));
      }
      return;
    }
    int index = offset >> 3;
    if (index >= words.length) {
      int length = Math.min(Math.max(index + 1, 2 * words.length), (size + 7) >> 3);
      heap.charge(8L * (length - words.length));
      words = Arrays.copyOf(words, length);
    }
    long mask = (bytes == 8 ? -1L : (1L << (bytes << 3)) - 1) << shift;
    words[index] = (words[index] & ~mask) | ((value << shift) & mask);
  }

  /** Takes on the contents of an object of the same size. */
  void assign(Allocation other) {
    heap.charge(8L * (other.words.length - words.length));
    heap.spend(other.words.length / 16);
    words = other.words.clone();
    known = other.known == null ? null : (BitSet) other.known.clone();
    madeUp = other.madeUp;
    ifUnset = other.ifUnset;
    ifRead = other.ifRead;
    watched |= other.watched;
  }

  /** Whether some byte that it has a value for differs in another object. */
  boolean differsFrom(Allocation other) {
    for (int i = 0; i < words.length; i++) {
      if (words[i] != other.word(i) && (known == null || !known.isEmpty())) {
        return true;
      }
    }
    return false;
  }

  void addTo(Hasher hasher) {
    heap.spend(1L + words.length);
    hasher.putLong(address).putInt(size);
    for (int i = 0; i < words.length; i++) {
      if (words[i] != 0) {
        hasher.putInt(i).putLong(words[i]);
      }
    }
    hasher.putInt(-1);
  }

  /** Roughly the memory that the run needs for it. */
  long footprint() {
    return 8L * words.length + (history == null ? 0 : history.footprint());
  }
}
