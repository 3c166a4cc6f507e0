package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.scalars.Reduction;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * A loop that runs in parallel.
 *
 * @param collapse how many perfectly nested loops form its iteration space
 * @param firstValues the variables of which each thread's copy starts as the original
 * @param linears the variables beside the counter that move by a fixed step, with that step
 * @param atomics where the statements start that must be atomic
 * @param uneven whether some iterations have more work than others
 * @param inBlocks whether each thread must take one run of iterations, in the threads' order
 * @param lanes the parallel loops inside it that have directives of their own
 */
public record Kernel(
    Range range,
    Level level,
    int collapse,
    List<Variable> privates,
    List<Variable> firstValues,
    List<Variable> lastValues,
    ImmutableMap<Variable, BigInteger> linears,
    List<Reduction> reductions,
    List<Integer> atomics,
    boolean uneven,
    boolean inBlocks,
    List<Kernel> lanes,
    OnDevice device) {

  /** What shares out a loop's iterations. */
  public enum Level {
    DEVICE,
    THREADS,
    /** The vector lanes of one core, or the threads of one team of a device. */
    LANES
  }

  /**
   * What a kernel needs on a device.
   *
   * @param data the transfers of its region that it uses
   * @param pointers the variables that hold an address in the device's memory already
   * @param constants those that its callees name
   * @param grid present if Heddle writes the kernel itself
   */
  public record OnDevice(
      List<Transfer> data, List<String> pointers, List<Constant> constants, Optional<Grid> grid) {
    static final OnDevice NONE = new OnDevice(List.of(), List.of(), List.of(), Optional.empty());
  }

  /**
   * A global constant that a device must know by name.
   *
   * @param offset where a directive can say so
   */
  public record Constant(String name, int offset) {}
}
