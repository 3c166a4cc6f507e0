package heddle.report;

import heddle.api.LoopResult;
import java.util.Optional;

/**
 * A loop with its file and its measurements.
 *
 * @param fileIndex the file's place in the report
 * @param index the loop's place in the file
 */
public record Entry(
    FileReport file,
    int fileIndex,
    LoopResult loop,
    int index,
    Optional<Measurements.Loop> measured) {

  /** As in {@code blur.c:41:5}. */
  public String place() {
    return file.path() + ":" + loop.line() + ":" + loop.column();
  }

  /** Why it has no directive. An enclosed loop needs none, so it isn't refused. */
  public Optional<LoopResult.Reason> refusal() {
    return loop.reason().filter(reason -> loop.action() == LoopResult.Action.LEFT);
  }

  public Optional<Double> share() {
    return measured.flatMap(Measurements.Loop::share);
  }

  /** The share of the run that a refusal keeps serial. */
  public Optional<Double> cost() {
    return measured.flatMap(Measurements.Loop::serialShare).or(this::share);
  }

  public Optional<Measurements.Guard> guard() {
    return measured.flatMap(Measurements.Loop::guard);
  }
}
