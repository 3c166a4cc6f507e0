package heddle.project;

import heddle.api.Machine;
import heddle.api.ProjectException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads the table {@code [machine]}, which starts at a line of a file. */
record MachineTable(Path file, int line, TomlTable table) {
  private static final String SPEED = "operations-per-nanosecond";
  private static final String THREADS = "threads";
  private static final String BREAK_EVEN = "threads-pay-from-microseconds";
  private static final String CACHE = "cache-kibibytes";
  private static final String REGION = "gpu-region-microseconds";
  private static final String LAUNCH = "gpu-launch-microseconds";
  private static final String RATE = "gpu-gigabytes-per-second";
  private static final List<String> KEYS =
      List.of(SPEED, THREADS, BREAK_EVEN, CACHE, REGION, LAUNCH, RATE);
  private static final double LEAST = 0.01;
  private static final int MOST = 1_000_000;

  Machine read() throws ProjectException {
    for (String key : table.keySet().stream().sorted().toList()) {
      if (!KEYS.contains(key)) {
        throw error(
            key,
            "unknown key '" + key + "' in [machine], whose keys are " + String.join(", ", KEYS));
      }
    }
    double threads = number(THREADS);
    if (!table.isLong(THREADS)) {
      throw error(THREADS, "'" + THREADS + "' must be a whole number");
    }
    boolean hasGpu = table.contains(REGION) || table.contains(LAUNCH) || table.contains(RATE);
    return new Machine(
        number(SPEED),
        (int) threads,
        number(BREAK_EVEN),
        table.contains(CACHE)
            ? OptionalInt.of((int) Math.ceil(number(CACHE)))
            : OptionalInt.empty(),
        hasGpu
            ? Optional.of(new Machine.Gpu(number(REGION), number(LAUNCH), number(RATE)))
            : Optional.empty());
  }

  private double number(String key) throws ProjectException {
    if (table.get(key) instanceof Number number
        && number.doubleValue() >= LEAST
        && number.doubleValue() <= MOST) {
      return number.doubleValue();
    }
    throw error(key, "[machine] needs '" + key + "', as a number from " + LEAST + " to " + MOST);
  }

  private ProjectException error(String key, String problem) {
    TomlPosition position = table.inputPositionOf(List.of(key));
    return new ProjectException(file, position == null ? line : position.line(), problem);
  }
}
