package heddle.bench;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A PolyBench-style directory. {@code utilities/benchmark_list} names its programs. Each is one C
 * file with a {@code main}, which takes its size from a macro such as {@code MINI_DATASET}, calls
 * the timer of {@code utilities/polybench.h}, and prints its results with {@code fprintf} to
 * standard error.
 *
 * @param programs each one's path below the root, by its name
 */
record Suite(Path root, ImmutableMap<String, Path> programs) {
  /** Reads a directory, and keeps the programs that are named, or all if none is. */
  static Suite read(Path directory, List<String> wanted) throws IOException {
    Path root = directory.toAbsolutePath().normalize();
    Path list = root.resolve("utilities/benchmark_list");
    if (!Files.isRegularFile(list)) {
      throw new BenchException(directory + " is no suite: it has no utilities/benchmark_list");
    }
    Map<String, Path> programs = new TreeMap<>();
    for (String line : Files.readAllLines(list)) {
      if (line.isBlank()) {
        continue;
      }
      Path path = Path.of(line.strip()).normalize();
      if (path.isAbsolute() || path.startsWith("..") || !Files.isRegularFile(root.resolve(path))) {
        throw new BenchException(list + " names " + line.strip() + ", which is not in the suite");
      }
      if (programs.put(checkedName(MoreFiles.getNameWithoutExtension(path)), path) != null) {
        throw new BenchException(list + " names two programs " + path.getFileName());
      }
    }
    for (String name : wanted) {
      if (!programs.containsKey(name)) {
        throw new BenchException(
            "no program is named '" + name + "'; there are " + programs.keySet());
      }
    }
    programs.keySet().removeIf(name -> !wanted.isEmpty() && !wanted.contains(name));
    return new Suite(root, ImmutableMap.copyOf(programs));
  }

  /** Names of programs, sizes and variants become file names, and cells of tables. */
  static String checkedName(String name) {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9_.+-]*")) {
      throw new BenchException("'" + name + "' is no name: use letters, digits and _ . + -");
    }
    return name;
  }

  /** The flags with which a program finds its headers, times itself and prints its results. */
  List<String> flagsOf(Path program) {
    return List.of(
        "-I" + root.resolve("utilities"),
        "-I" + root.resolve(program).getParent(),
        "-DPOLYBENCH_TIME",
        "-DPOLYBENCH_DUMP_ARRAYS");
  }
}
