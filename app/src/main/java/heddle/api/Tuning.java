package heddle.api;

import java.util.List;
import java.util.OptionalInt;

/**
 * What {@link Tuner} measured.
 *
 * @param problems why it stopped early, and the candidates that it dropped for their faults
 * @param winners one for each function that had more than one candidate
 */
public record Tuning(List<Verification.Problem> problems, List<Winner> winners) {
  public Tuning {
    problems = List.copyOf(problems);
    winners = List.copyOf(winners);
  }

  /**
   * The fastest candidate of one function.
   *
   * @param tile its entry for {@link Options#tiles}; empty if none beat the cost model's choice
   * @param secondsBefore the whole run with the cost model's choice, and {@code secondsAfter} with
   *     this one. Both have the winners before it
   */
  public record Winner(
      String function, OptionalInt tile, double secondsBefore, double secondsAfter) {}
}
