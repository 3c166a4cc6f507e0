package heddle.api;

/** Hears how far a run is. It is called on the thread that asked for the run. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (done, total) -> {};

  /** A step has ended. {@code done} rises by one each time, and ends at {@code total}. */
  void advanced(int done, int total);
}
