package heddle.plan;

import com.google.common.collect.ImmutableSet;
import java.util.Optional;

/**
 * What a target can do and what it costs. Work is counted in simple operations, of which a core
 * does about four in a nanosecond.
 *
 * @param gpu present if loops run in a memory of their own
 * @param richLoops whether a directive takes a {@code !=} test, and finds its loop's callees itself
 * @param runtime the word that its directives start with
 * @param minWork the least gain worth a region; 0 turns the cost model off
 * @param twoVersions whether a guard chooses between a copy and the original wherever the loop may
 *     be copied, even if a clause would do
 * @param insideThreads whether only parallel loops call the function, so that no core is idle
 */
public record Profile(
    Optional<Gpu> gpu,
    boolean richLoops,
    String runtime,
    Machine host,
    long minWork,
    boolean twoVersions,
    boolean insideThreads) {
  private static final String CUDA = "cuda";

  public static final Profile THREADS =
      new Profile(
          Optional.empty(),
          true,
          "omp",
          Machine.CAUTIOUS,
          Machine.CAUTIOUS.leastThreadWork(),
          false,
          false);

  public static final Profile OPENMP_DEVICE =
      of(new Gpu(cautious(160_000), false, true, true), true, "omp");
  public static final Profile OPENACC_DEVICE =
      of(new Gpu(cautious(200_000), true, false, true), false, "acc");
  public static final Profile PORTABLE_DEVICE =
      of(new Gpu(cautious(200_000), true, false, false), false, "acc");

  /** Clang builds for a GPU, and its library takes over a millisecond to start its threads. */
  private static final int SLOW_START = 4;

  /** CUDA, with some ways to tune its kernels. A launch takes 5 microseconds, and a total's 15. */
  public static Profile cuda(ImmutableSet<Tuning> tunings) {
    return of(new Gpu(cautious(40_000), true, false, true, tunings), true, CUDA);
  }

  /**
   * What differs between the ways to use a GPU.
   *
   * @param workers whether each warp of a team can take an iteration, and total its own lanes
   * @param hostThreads whether the same build has threads on the host too
   * @param dynamicData whether a callee finds data present, and an update can have a condition
   */
  public record Gpu(
      Machine.Device costs,
      boolean workers,
      boolean hostThreads,
      boolean dynamicData,
      ImmutableSet<Tuning> tunings) {
    /** One whose compiler writes the kernels. */
    Gpu(Machine.Device costs, boolean workers, boolean hostThreads, boolean dynamicData) {
      this(costs, workers, hostThreads, dynamicData, ImmutableSet.copyOf(Tuning.values()));
    }
  }

  /**
   * A millisecond is several times what allocations cost. Copies of pageable memory reach 4 GB/s.
   */
  private static Machine.Device cautious(long launch) {
    return new Machine.Device(launch, 4_000_000, 1);
  }

  private static Profile of(Gpu gpu, boolean richLoops, String runtime) {
    return new Profile(
        Optional.of(gpu),
        richLoops,
        runtime,
        Machine.CAUTIOUS,
        gpu.costs().leastWork(),
        false,
        false);
  }

  public boolean device() {
    return gpu.isPresent();
  }

  /** Whether Heddle writes the kernels itself, and no compiler's limits on directives apply. */
  public boolean outlines() {
    return runtime.equals(CUDA);
  }

  public boolean tunes(Tuning way) {
    return gpu.stream().allMatch(own -> own.tunings().contains(way));
  }

  /** Whether to spend a data region on saving copies. Only the cost model asks for that. */
  public boolean savesCopies() {
    return minWork > 0 && gpu.filter(Gpu::dynamicData).isPresent();
  }

  /** The same target with a machine's costs, its least work included. */
  public Profile on(Machine machine) {
    Optional<Gpu> measured =
        gpu.map(
            own ->
                new Gpu(
                    machine.device().orElse(own.costs()),
                    own.workers(),
                    own.hostThreads(),
                    own.dynamicData(),
                    own.tunings()));
    long least = measured.map(own -> own.costs().leastWork()).orElse(machine.leastThreadWork());
    return new Profile(measured, richLoops, runtime, machine, least, twoVersions, insideThreads);
  }

  public Profile withMinWork(long least) {
    return new Profile(gpu, richLoops, runtime, host, least, twoVersions, insideThreads);
  }

  /** For output that nobody maintains, where a false guard should cost no more than its tests. */
  public Profile withTwoVersions() {
    return new Profile(gpu, richLoops, runtime, host, minWork, true, insideThreads);
  }

  public Profile calledByThreads() {
    return new Profile(gpu, richLoops, runtime, host, minWork, twoVersions, true);
  }

  /** The threads that take a loop which the cost model keeps from the device. */
  Optional<Profile> fallback() {
    return gpu.filter(own -> own.hostThreads() && minWork > 0)
        .map(
            own ->
                THREADS
                    .on(host)
                    .withMinWork(Math.min(minWork, SLOW_START * host.leastThreadWork()))
                    .withTwoVersions());
  }
}
