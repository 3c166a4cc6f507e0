package heddle.plan;

/**
 * What a target can do and what it costs. Work is counted in simple operations.
 *
 * @param device whether loops run in a memory of their own
 * @param richLoops whether a directive takes a {@code !=} test, and finds its loop's callees itself
 * @param runtime the word that its directives start with
 * @param minWork the least gain worth a region; 0 turns the cost model off
 * @param twoVersions whether a guard chooses between a copy and the original wherever the loop may
 *     be copied, even if a clause would do
 */
public record Profile(
    boolean device, boolean richLoops, String runtime, long minWork, boolean twoVersions) {
  /** About 25 microseconds: several times what it costs to wake a team of threads. */
  public static final Profile THREADS = new Profile(false, true, "omp", 100_000, false);

  /** About a millisecond: several times what it costs to allocate on a device. */
  public static final Profile OPENMP_DEVICE = new Profile(true, true, "omp", 4_000_000, false);

  public static final Profile OPENACC_DEVICE = new Profile(true, false, "acc", 4_000_000, false);

  public Profile withMinWork(long least) {
    return new Profile(device, richLoops, runtime, least, twoVersions);
  }

  /** For output that nobody maintains, where a false guard should cost no more than its tests. */
  public Profile withTwoVersions() {
    return new Profile(device, richLoops, runtime, minWork, true);
  }
}
