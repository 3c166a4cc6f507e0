package heddle.api;

/** Hears how far a run is. It is called from the run's threads, but from one at a time. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (done, total) -> {};

  /** A step has ended. {@code done} rises by one each time, and ends at {@code total}. */
  void advanced(int done, int total);
}
