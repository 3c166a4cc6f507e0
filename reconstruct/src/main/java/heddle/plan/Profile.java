package heddle.plan;

/**
 * What a target can do and what it costs. Work is counted in simple operations.
 *
 * @param device whether loops run in a memory of their own
 * @param richLoops whether a directive takes a {@code !=} test, and finds its loop's callees itself
 * @param runtime the word that its directives start with
 * @param minWork the least gain worth a region; 0 turns the cost model off
 */
public record Profile(boolean device, boolean richLoops, String runtime, long minWork) {
  /** About 25 microseconds: several times what it costs to wake a team of threads. */
  public static final Profile THREADS = new Profile(false, true, "omp", 100_000);

  /** About a millisecond: several times what it costs to allocate on a device. */
  public static final Profile OPENMP_DEVICE = new Profile(true, true, "omp", 4_000_000);

  public static final Profile OPENACC_DEVICE = new Profile(true, false, "acc", 4_000_000);

  public Profile withMinWork(long least) {
    return new Profile(device, richLoops, runtime, least);
  }
}
