package heddle.verdict;

import heddle.diagnostic.Reason;
import heddle.memory.Access;
import heddle.scalars.MemoryUpdate;
import heddle.scalars.Reduction;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * What makes a loop parallel though its iterations share memory.
 *
 * @param atomics the statements that must update their targets atomically
 * @param inspected the bases whose accesses are listed and compared before the loop runs
 * @param ifUninspected why the loop is refused if they can't be
 */
public record Remedies(
    List<Accumulator> accumulators,
    List<MemoryUpdate> atomics,
    List<Scratch> scratches,
    List<Base> inspected,
    Optional<Reason> ifUninspected) {

  /**
   * One place in memory that some statements only fold values into.
   *
   * @param accesses all of the loop's that go there
   * @param targets its text in each statement, if those are all of the form {@code x += e}
   */
  public record Accumulator(
      List<Access> accesses, CType type, Reduction.Operator operator, List<Range> targets) {
    public Access cell() {
      return accesses.get(0);
    }

    public boolean needsFiniteStart() {
      return Reduction.needsFiniteStart(type, operator);
    }
  }

  /**
   * An array of which each thread needs its own.
   *
   * @param live whether what the last iteration leaves in it may be read
   */
  public record Scratch(Base base, Variable variable, boolean live) {
    public static final long MAX_STACK_BYTES = 64 << 10;

    /**
     * Whether a clause can give each thread a copy on its stack. Copying a live array back would
     * also overwrite the elements that the loop leaves alone.
     */
    public boolean fitsStack() {
      long bytes = variable.type().bytes();
      return base instanceof Base.Storage
          && bytes > 0
          && bytes <= MAX_STACK_BYTES
          && !(live && base.shape().array());
    }
  }

  public boolean isEmpty() {
    return accumulators.isEmpty()
        && atomics.isEmpty()
        && scratches.isEmpty()
        && inspected.isEmpty();
  }

  /** Whether threads reorder floating-point operations on memory. */
  public boolean reordersFloats() {
    return accumulators.stream().anyMatch(total -> total.type() instanceof CType.Floating)
        || atomics.stream().anyMatch(MemoryUpdate::floating);
  }
}
