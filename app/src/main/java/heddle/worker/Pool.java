package heddle.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The workers of this process that have no job. They stay warm for the next run. */
final class Pool {
  /** A heap rarely shrinks, so a worker that a large run has swollen is let go. */
  private static final long MOST_IDLE_BYTES = 1L << 30;

  private static final List<WorkerProcess> IDLE = new ArrayList<>();

  static {
    // A busy worker may still be serving another hook, and it leaves when its pipe closes.
    Runtime.getRuntime().addShutdownHook(new Thread(Pool::dismissAll, "heddle-pool"));
  }

  private Pool() {}

  /** The one that worked last, which is the warmest. It may have died since. */
  static synchronized Optional<WorkerProcess> take() {
    return IDLE.isEmpty() ? Optional.empty() : Optional.of(IDLE.remove(IDLE.size() - 1));
  }

  static void giveBack(WorkerProcess worker) {
    if (worker.ownMemory() > MOST_IDLE_BYTES) {
      worker.kill();
      return;
    }
    synchronized (Pool.class) {
      IDLE.add(worker);
    }
  }

  private static void dismissAll() {
    for (Optional<WorkerProcess> each = take(); each.isPresent(); each = take()) {
      each.get().dismiss();
    }
  }
}
