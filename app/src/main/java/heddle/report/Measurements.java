package heddle.report;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Optional;

/**
 * What was seen when the original and the output ran. Whatever wasn't measured is absent. A share
 * is a part of the original's run time, from 0 to 1.
 *
 * @param outcome what came of the verification as a whole
 * @param outputsEqual whether both programs gave the same results
 * @param parallelShare the share spent in loops that now run in parallel
 * @param notes what went wrong, and then caveats, such as that nothing ran in parallel
 */
public record Measurements(
    Optional<Outcome> outcome,
    Optional<Timing> timing,
    Optional<Boolean> outputsEqual,
    Optional<Double> parallelShare,
    List<String> notes,
    List<Loop> loops) {

  public Measurements {
    notes = List.copyOf(notes);
    loops = List.copyOf(loops);
  }

  /** Equal outputs aren't yet a pass: there may be a race, or nothing may have run in parallel. */
  public enum Outcome {
    PASSED,
    EMPTY,
    FAILED,
    UNVERIFIED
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
