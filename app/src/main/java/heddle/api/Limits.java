package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/**
 * What one file may take, to compile and again to analyse. A file that takes more fails, and the
 * run goes on. Limits never change what is inserted into a file that stays within them.
 *
 * @param time by the clock
 * @param memoryBytes resident memory of Heddle and Clang together, beyond what the run held already
 */
public record Limits(Duration time, long memoryBytes) {
  /** Ten minutes and 4 GiB. */
  public static final Limits DEFAULT = new Limits(Duration.ofMinutes(10), 4L << 30);

  public Limits {
    checkArgument(time.compareTo(Duration.ZERO) > 0, "time is not positive: %s", time);
    checkArgument(memoryBytes > 0, "memoryBytes is not positive: %s", memoryBytes);
  }
}
