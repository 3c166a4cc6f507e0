package heddle.simulation;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/**
 * What a run starts with. Unless it starts at {@code main}, memory is made up as it is read: each
 * pointer has an object of its own, and each list of integers counts up from 0.
 *
 * @param routine the linker name of the function that is called
 * @param size the value of each integer that isn't among {@code numbers}
 * @param numbers values of parameters and globals, by name
 * @param reversed whether the threads of each team start from the last
 */
public record Inputs(
    String routine,
    long size,
    ImmutableMap<String, Long> numbers,
    List<Overlap> overlaps,
    boolean reversed,
    long steps) {

  /** Parameter {@code pointer} lies so many bytes above parameter {@code base}. */
  public record Overlap(String base, String pointer, long bytes) {}

  public boolean isMadeUp() {
    return !routine.equals("main");
  }
}
