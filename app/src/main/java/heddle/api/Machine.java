package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import heddle.project.SettingsFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A machine profile: what the cost model knows of the computer that will run the output. It decides
 * only which loops are worth a directive, so a wrong one costs speed and never a result.
 *
 * @param operationsPerNanosecond the loads, stores and arithmetic that a core does without vectors
 * @param threadsPayFromMicroseconds the serial time from which a loop is faster on threads
 * @param cacheKibibytes the largest cache that a core has to itself, if it is known
 * @param gpu absent if it wasn't measured, and then the defaults hold for a GPU
 */
public record Machine(
    double operationsPerNanosecond,
    int threads,
    double threadsPayFromMicroseconds,
    OptionalInt cacheKibibytes,
    Optional<Gpu> gpu) {
  public Machine {
    checkPositive(
        operationsPerNanosecond, threads, threadsPayFromMicroseconds, cacheKibibytes.orElse(1));
  }

  /**
   * What it costs to use a GPU, under one target and compiler.
   *
   * @param regionMicroseconds to allocate a small array there, copy it both ways and run a kernel
   * @param launchMicroseconds to run a small kernel on data that is there
   * @param gigabytesPerSecond of a large copy
   */
  public record Gpu(
      double regionMicroseconds, double launchMicroseconds, double gigabytesPerSecond) {
    public Gpu {
      checkPositive(regionMicroseconds, launchMicroseconds, gigabytesPerSecond);
    }
  }

  /** Reads what {@link Calibrator} wrote, or the table {@code [machine]} of a settings file. */
  public static Machine read(Path file) throws ProjectException {
    return SettingsFile.read(file)
        .options()
        .machine()
        .orElseThrow(() -> new ProjectException(file, 0, "it has no table [machine]"));
  }

  private static void checkPositive(double... figures) {
    for (double figure : figures) {
      checkArgument(figure > 0 && Double.isFinite(figure), "not a positive number: %s", figure);
    }
  }
}
