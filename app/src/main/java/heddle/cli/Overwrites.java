package heddle.cli;

import heddle.files.Replacement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Refuses a run that would write over an input or write one file twice, under whatever names. */
final class Overwrites {
  private Overwrites() {}

  static void forbid(List<Path> inputs, List<Path> outputs) {
    if (outputs.isEmpty()) {
      return;
    }
    Map<Object, Path> read = new HashMap<>();
    inputs.forEach(input -> read.putIfAbsent(identity(input), input));
    Set<Object> written = new HashSet<>();
    for (Path output : outputs) {
      Object identity = identity(output);
      if (read.containsKey(identity)) {
        throw new UsageException(
            "writing "
                + output
                + " would overwrite the input "
                + read.get(identity)
                + ", which only --in-place may do");
      }
      if (!written.add(identity)) {
        throw new UsageException("two outputs would go to " + output);
      }
    }
  }

  /** A value that is equal for all names of one file, even of one that doesn't exist yet. */
  private static Object identity(Path path) {
    try {
      Path real = Replacement.destination(path);
      return Files.exists(real)
          ? Files.readAttributes(real, BasicFileAttributes.class).fileKey()
          : real;
    } catch (IOException e) {
      // Reading or writing this path will fail too, and say why.
      return path.toAbsolutePath();
    }
  }
}
