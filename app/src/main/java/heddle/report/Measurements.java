package heddle.report;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Optional;

/**
 * What was seen when the original and the output ran. Whatever wasn't measured is absent. A share
 * is a part of the original's run time, from 0 to 1.
 *
 * @param outputsEqual whether both programs gave the same results
 * @param parallelShare the share spent in loops that now run in parallel
 * @param notes caveats, such as that nothing ran in parallel
 */
public record Measurements(
    Optional<Timing> timing,
    Optional<Boolean> outputsEqual,
    Optional<Double> parallelShare,
    List<String> notes,
    List<Loop> loops) {

  public Measurements {
    notes = List.copyOf(notes);
    loops = List.copyOf(loops);
  }

  /** Typical times over {@code runs} runs of each program, and the spread of the speed-up. */
  public record Timing(
      double serialSeconds,
      double parallelSeconds,
      double speedUp,
      double lowestSpeedUp,
      double highestSpeedUp,
      int runs) {
    public Timing {
      checkArgument(
          Double.isFinite(serialSeconds + parallelSeconds), "a time must be a finite number");
    }
  }

  /**
   * One loop, by the path, line and column that the report gives it.
   *
   * @param share the share spent in it, with its inner loops and its callees
   * @param serialShare what is left of that without the annotated loops that it runs
   */
  public record Loop(
      String path,
      int line,
      int column,
      Optional<Double> share,
      Optional<Double> serialShare,
      Optional<Guard> guard) {}

  /** How often a guard chose the parallel loop, and how often the original one. */
  public record Guard(long taken, long failed) {}
}
