package heddle.api;

import com.google.common.math.Quantiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What was seen when the original and the output were built and run.
 *
 * @param problems why it didn't pass
 * @param gaps why a pass shows nothing, such as that nothing was printed or nothing ran in parallel
 * @param notes other caveats
 * @param match present if every run of the output gave the original's results
 * @param timing present with {@code match}
 * @param regions each stretch of code that got directives; none if they couldn't be counted
 * @param profile present if it was asked for and could be taken
 */
public record Verification(
    List<Problem> problems,
    List<String> gaps,
    List<String> notes,
    Optional<Match> match,
    Optional<Timing> timing,
    List<Region> regions,
    Optional<Profile> profile) {

  public Verification {
    problems = List.copyOf(problems);
    gaps = List.copyOf(gaps);
    notes = List.copyOf(notes);
    regions = List.copyOf(regions);
  }

  /** Whether no problem was found. The pass may still have {@link #gaps}. */
  public boolean passed() {
    return problems.isEmpty();
  }

  /** A problem. Its message has a first line that names the cause, and then any detail. */
  public record Problem(Kind kind, String message) {
    /** All but the first are faults of the output. */
    public enum Kind {
      /** The check couldn't be made: the original doesn't build, fails or varies, for example. */
      UNVERIFIABLE,
      /** The output doesn't build. */
      BUILD,
      /** The output fails, or passes a limit on time or size. */
      CRASH,
      /** Its results differ. */
      DIFFERENCE,
      /** ThreadSanitizer reports on it. */
      RACE
    }
  }

  /**
   * How equal the results were.
   *
   * @param lines the lines compared for one run, without blank and ignored ones
   * @param inexact the most numbers of one run that were only within the tolerance
   * @param largestError the largest relative difference between such numbers
   */
  public record Match(long lines, long inexact, double largestError) {}

  /** Wall-clock times. The two programs took turns, so equal indices are neighbours in time. */
  public record Timing(List<Double> originalSeconds, List<Double> outputSeconds) {
    public Timing {
      originalSeconds = List.copyOf(originalSeconds);
      outputSeconds = List.copyOf(outputSeconds);
    }

    public int runs() {
      return originalSeconds.size();
    }

    public double originalMedian() {
      return Quantiles.median().compute(originalSeconds);
    }

    public double outputMedian() {
      return Quantiles.median().compute(outputSeconds);
    }

    /** The ratio of the medians. */
    public double speedUp() {
      return originalMedian() / outputMedian();
    }

    /** The original's fastest run against the output's slowest. */
    public double lowestSpeedUp() {
      return Collections.min(originalSeconds) / Collections.max(outputSeconds);
    }

    /** The original's slowest run against the output's fastest. */
    public double highestSpeedUp() {
      return Collections.max(originalSeconds) / Collections.min(outputSeconds);
    }
  }

  /**
   * How often one run entered some code with directives.
   *
   * @param loop the first loop in it
   * @param guarded whether a test, of safety or of size, chooses between parallel and serial
   * @param taken how often it ran in parallel
   * @param failed how often its guard chose the original order
   */
  public record Region(Path path, LoopResult loop, boolean guarded, long taken, long failed) {}

  /**
   * Where the original spends its processor time. A share is a part of all samples, from 0 to 1.
   *
   * @param parallelShare the share of the annotated loops that were seen to run in parallel
   * @param loops those with any sample, the hottest first
   */
  public record Profile(long samples, double parallelShare, List<LoopTime> loops) {
    public Profile {
      loops = List.copyOf(loops);
    }

    /** The refused loop with the most serial time; of a nest that ties, the innermost. */
    public Optional<LoopTime> hottestRefusal() {
      return loops.stream()
          .filter(each -> each.serialShare() > 0 && each.loop().reason().isPresent())
          .filter(each -> each.loop().action() == LoopResult.Action.LEFT)
          .max(
              Comparator.comparingDouble(LoopTime::serialShare)
                  .thenComparingDouble(each -> -each.share())
                  .thenComparingInt(each -> each.loop().line()));
    }
  }

  /**
   * One loop's time.
   *
   * @param share with its inner loops and its callees
   * @param serialShare what is left of that without the time that became parallel
   */
  public record LoopTime(Path path, LoopResult loop, double share, double serialShare) {}
}
