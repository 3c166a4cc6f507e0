package heddle.simulation;

import heddle.probes.Occurrence;
import heddle.probes.Scope;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of an object are on the device, and which side has their latest values. The values
 * themselves are kept once.
 */
final class Residence {
  /** The bytes from one offset up to another, while the device holds them and afterwards. */
  static final class Mapping {
    final int from;
    final int to;
    final Occurrence at;
    final Scope.Datum datum;
    int references = 1;
    boolean sent;
    boolean fetched;
    boolean updated;
    boolean hostWrote;
    boolean deviceWrote;

    /** Whether the device has read what it wrote. */
    boolean reused;

    /** A place that the device wrote. */
    int writeSite = -1;

    Mapping(int from, int to, Occurrence at, Scope.Datum datum) {
      this.from = from;
      this.to = to;
      this.at = at;
      this.datum = datum;
    }
  }

  final List<Mapping> present = new ArrayList<>();
  final BitSet staleOnHost = new BitSet();
  final BitSet staleOnDevice = new BitSet();

  /** The latest mappings that have left some of the host's bytes stale. */
  final List<Mapping> past = new ArrayList<>();

  /** Whether the compiler or a caller may map more of it than Heddle sees. */
  boolean inferred;

  /** The construct that a pointer brings it into, with no clause. */
  @Nullable Occurrence stray;

  @Nullable Mapping holding(int offset) {
    return holding(present, offset);
  }

  static @Nullable Mapping holding(List<Mapping> mappings, int offset) {
    for (int i = mappings.size() - 1; i >= 0; i--) {
      if (mappings.get(i).from <= offset && offset < mappings.get(i).to) {
        return mappings.get(i);
      }
    }
    return null;
  }

  /** Gives one side the other's bytes, stale or not. */
  static void transfer(BitSet source, BitSet target, int from, int to) {
    target.clear(from, to);
    for (int start = source.nextSetBit(from); start >= 0 && start < to; ) {
      int end = Math.min(source.nextClearBit(start), to);
      target.set(start, end);
      start = source.nextSetBit(end);
    }
  }

  /** That of an object, whose accesses are watched from then on. */
  static Residence of(Allocation object) {
    if (object.residence == null) {
      object.residence = new Residence();
      object.watched = true;
    }
    return object.residence;
  }
}
