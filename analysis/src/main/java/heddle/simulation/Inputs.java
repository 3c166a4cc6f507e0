package heddle.simulation;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/**
 * What a run starts with. Unless it starts at {@code main}, memory is made up as it is read: each
 * pointer has an object of its own, and each list of integers counts up from 0.
 *
 * @param routine the linker name of the function that is called
 * @param size the value of each integer that isn't among {@code numbers}, and of each argument of
 *     {@code main}
 * @param numbers values of parameters and globals, by name. For {@code main}, {@code argc}
 */
public record Inputs(
    String routine,
    long size,
    ImmutableMap<String, Long> numbers,
    List<Overlap> overlaps,
    Order order,
    long steps) {

  /** How the threads of a team take turns. */
  public enum Order {
    /** From the first, and each gives way when it lets go of a lock. */
    IN_TURN,
    REVERSED,
    /** From the first, and each goes on until it has to wait. */
    GREEDY,
    GREEDY_REVERSED;

    boolean isReversed() {
      return this == REVERSED || this == GREEDY_REVERSED;
    }

    boolean isGreedy() {
      return this == GREEDY || this == GREEDY_REVERSED;
    }
  }

  /** Parameter {@code pointer} lies so many bytes above parameter {@code base}. */
  public record Overlap(String base, String pointer, long bytes) {}

  public boolean isMadeUp() {
    return !routine.equals("main");
  }
}
