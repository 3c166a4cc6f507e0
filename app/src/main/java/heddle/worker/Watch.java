package heddle.worker;

import heddle.api.Failure;
import heddle.api.Limits;
import heddle.worker.Event.Step;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Knows which files one worker is busy with, and holds them to their limits. */
final class Watch {
  /** Each further file in flight adds this share of the limit, as their memory is one sum. */
  private static final int NEIGHBOURS_A_LIMIT = 4;

  /**
   * Why a worker is gone, or must go.
   *
   * @param suspects the files that may be to blame, each with what it was doing
   * @param late whether it passed the time limit
   * @param failure what to say of one that is, given that step in words
   */
  record Casualty(Map<Path, Step> suspects, boolean late, Function<String, Failure> failure) {
    Failure failureIn(Step step) {
      return failure.apply(step.name().toLowerCase(Locale.ROOT));
    }
  }

  private record Task(Step step, long startNanos, long startBytes) {}

  private final WorkerProcess worker;
  private final Limits limits;

  /** The oldest comes first. */
  private final Map<Path, Task> tasks = new LinkedHashMap<>();

  Watch(WorkerProcess worker, Limits limits) {
    this.worker = worker;
    this.limits = limits;
  }

  void began(Path path, Step step) {
    tasks.put(path, new Task(step, System.nanoTime(), worker.ownMemory()));
  }

  void ended(Path path) {
    tasks.remove(path);
  }

  Optional<Casualty> excess() {
    return tasks.entrySet().stream().findFirst().flatMap(e -> excess(e.getKey(), e.getValue()));
  }

  private Optional<Casualty> excess(Path path, Task oldest) {
    if (Duration.ofNanos(System.nanoTime() - oldest.startNanos).compareTo(limits.time()) > 0) {
      BigDecimal seconds = BigDecimal.valueOf(limits.time().toMillis(), 3).stripTrailingZeros();
      return Optional.of(
          overLimit(Set.of(path), true, "time limit of " + seconds.toPlainString() + " s"));
    }
    double allowed = limits.memoryBytes() * (1 + (tasks.size() - 1.0) / NEIGHBOURS_A_LIMIT);
    return worker.wholeMemory() - oldest.startBytes > allowed
        ? Optional.of(
            overLimit(
                tasks.keySet(), false, "memory limit of " + (limits.memoryBytes() >> 20) + " MiB"))
        : Optional.empty();
  }

  private Casualty overLimit(Set<Path> paths, boolean late, String limit) {
    return new Casualty(
        stepsOf(paths), late, doing -> Failure.limit(doing + " it takes more than the " + limit));
  }

  Casualty death() throws InterruptedException {
    String cause = worker.causeOfDeath();
    return new Casualty(
        stepsOf(tasks.keySet()),
        false,
        doing -> Failure.internal("while " + doing + " it, the worker process " + cause));
  }

  private Map<Path, Step> stepsOf(Set<Path> paths) {
    Map<Path, Step> steps = new LinkedHashMap<>();
    tasks.forEach((path, task) -> steps.put(path, task.step));
    steps.keySet().retainAll(paths);
    return steps;
  }
}
