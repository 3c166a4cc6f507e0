package heddle.plan;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Optional;

/**
 * What was measured of one machine, in the cost model's operations.
 *
 * @param threads how many the host runs at once
 * @param leastThreadWork the least work that pays for waking them
 * @param cacheBytes the largest cache that a core has to itself
 */
public record Machine(int threads, long leastThreadWork, long cacheBytes, Optional<Device> device) {
  /** Two threads, and about 25 microseconds: several times what it costs to wake them. */
  public static final Machine CAUTIOUS = new Machine(2, 100_000, 1 << 20, Optional.empty());

  public Machine {
    checkArgument(
        threads > 0 && leastThreadWork > 0, "a machine needs a thread and some least work");
  }

  /**
   * A GPU.
   *
   * @param launch the time in which an empty kernel starts and ends
   * @param leastWork the least gain that pays for a region's allocations
   * @param perByte the time to copy a byte
   */
  public record Device(long launch, long leastWork, double perByte) {
    public Device {
      checkArgument(
          launch >= 0 && leastWork > 0 && perByte >= 0, "a device's costs can't be negative");
    }
  }
}
