package heddle.bench;

import com.google.common.math.Stats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the runs came to. This record is {@code results.json}.
 *
 * @param setup the hardware, the threads, and each variant's command
 * @param baseline the variant that speed-ups are relative to
 */
record Results(
    int version,
    Map<String, String> setup,
    String baseline,
    double tolerance,
    List<Cell> cells,
    List<Mean> means) {
  static final int VERSION = 2;

  private static final double SLOWER_FACTOR = 1.05;
  private static final double SLOWER_SECONDS = 20e-6;

  /** How a variant of a program fared. */
  enum Outcome {
    RIGHT,
    WRONG,
    CAPPED,
    FAILED,
    UNBUILT
  }

  /**
   * All runs of one variant of one program at one size.
   *
   * @param seconds the least of its times
   * @param error the greatest of its errors
   * @param speedup present if it and the baseline are both right
   * @param slower whether it takes over 1.05 times the baseline's time plus 20 microseconds
   * @param gpu present if it created a GPU context
   */
  record Cell(
      String size,
      String program,
      String variant,
      Outcome outcome,
      int runs,
      double seconds,
      double error,
      @Nullable Double speedup,
      boolean slower,
      @Nullable Gpu gpu) {
    Cell against(Cell baseline) {
      if (baseline.outcome != Outcome.RIGHT) {
        return this;
      }
      return new Cell(
          size,
          program,
          variant,
          outcome,
          runs,
          seconds,
          error,
          outcome == Outcome.RIGHT ? Double.valueOf(baseline.seconds / seconds) : null,
          outcome == Outcome.CAPPED
              || (outcome == Outcome.RIGHT
                  && seconds > SLOWER_FACTOR * baseline.seconds + SLOWER_SECONDS),
          gpu);
    }
  }

  /**
   * What a run did on a GPU while the timer ran.
   *
   * @param startSeconds what it took before that to create the context and load the kernels
   * @param kernelSeconds for a CUDA program, its time outside allocations and copies; otherwise 0
   */
  record Gpu(
      double startSeconds, long launches, long bytesIn, long bytesOut, double kernelSeconds) {}

  /** The geometric mean of a variant's speed-ups, over the programs that have one. */
  record Mean(String size, String variant, int programs, double speedup) {}

  static Results of(
      Map<String, String> setup, List<Cell> measured, String baseline, double tolerance) {
    List<Cell> cells = new ArrayList<>();
    Map<List<String>, List<Double>> logs = new LinkedHashMap<>();
    for (Cell own : measured) {
      Cell cell = find(measured, own.size(), own.program(), baseline).map(own::against).orElse(own);
      cells.add(cell);
      Double speedup = cell.speedup();
      if (speedup != null) {
        logs.computeIfAbsent(List.of(cell.size(), cell.variant()), key -> new ArrayList<>())
            .add(Math.log(speedup));
      }
    }
    List<Mean> means = new ArrayList<>();
    logs.forEach(
        (key, all) ->
            means.add(new Mean(key.get(0), key.get(1), all.size(), Math.exp(Stats.meanOf(all)))));
    return new Results(VERSION, setup, baseline, tolerance, cells, means);
  }

  private static Optional<Cell> find(
      List<Cell> cells, String size, String program, String variant) {
    return cells.stream()
        .filter(
            cell ->
                cell.size().equals(size)
                    && cell.program().equals(program)
                    && cell.variant().equals(variant))
        .findFirst();
  }

  Optional<Cell> cell(String size, String program, String variant) {
    return find(cells, size, program, variant);
  }

  Optional<Mean> mean(String size, String variant) {
    return means.stream()
        .filter(mean -> mean.size().equals(size) && mean.variant().equals(variant))
        .findFirst();
  }

  List<String> sizes() {
    return cells.stream().map(Cell::size).distinct().toList();
  }

  List<String> programs(String size) {
    return cells.stream()
        .filter(cell -> cell.size().equals(size))
        .map(Cell::program)
        .distinct()
        .toList();
  }

  /** The variants beside the baseline. */
  List<String> rivals() {
    return cells.stream()
        .map(Cell::variant)
        .distinct()
        .filter(name -> !name.equals(baseline))
        .toList();
  }
}
