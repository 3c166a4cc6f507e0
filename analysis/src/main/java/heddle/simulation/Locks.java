package heddle.simulation;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Locks and all else through which one thread comes after another, by any key. */
final class Locks {
  private static final class Lock {
    @Nullable Strand holder;
    int depth;
    int[] clock = {};
  }

  private final Map<Object, Lock> locks = new HashMap<>();

  static boolean isLocking(String function) {
    return function.startsWith("omp_")
        && function.endsWith("_lock")
        && (function.contains("set_") || function.contains("test_"));
  }

  boolean isUsed() {
    return !locks.isEmpty();
  }

  void addTo(Hasher hasher) {
    locks.entrySet().stream()
        .filter(each -> each.getValue().depth > 0)
        .map(
            each ->
                each.getKey()
                    + " "
                    + requireNonNull(each.getValue().holder).id
                    + " "
                    + each.getValue().depth
                    + ";")
        .sorted()
        .forEach(hasher::putUnencodedChars);
  }

  /** Takes a lock, if it is free or the thread's own. */
  @SuppressWarnings("ReferenceEquality") // A thread is no value.
  boolean take(Strand strand, Object key) {
    Lock lock = locks.computeIfAbsent(key, unused -> new Lock());
    if (lock.holder != null && lock.holder != strand) {
      return false;
    }
    lock.holder = strand;
    lock.depth++;
    strand.acquire(lock.clock);
    return true;
  }

  void release(Strand strand, Object key) {
    Lock lock = locks.get(key);
    if (lock == null || lock.depth == 0) {
      throw new Halt("the release of a lock that is free");
    }
    lock.clock = Strand.joined(lock.clock, strand.clock());
    lock.holder = --lock.depth == 0 ? null : lock.holder;
    strand.tick();
  }

  /**
   * Runs a call of the lock routines that a thread is at, unless it has to wait. False if another
   * thread has the lock.
   */
  boolean call(Strand strand, Op op) {
    List<Long> key = List.of(strand.frame.values[op.a], (long) strand.group);
    if (op.name.contains("unset_")) {
      release(strand, key);
      Machine.resume(strand.frame, 0);
      return true;
    }
    Lock lock = locks.get(key);
    boolean taken =
        (op.name.contains("nest") || lock == null || lock.depth == 0) && take(strand, key);
    if (taken || op.name.contains("test_")) {
      Machine.resume(strand.frame, !taken ? 0 : lock == null ? 1 : lock.depth);
    }
    return taken;
  }
}
