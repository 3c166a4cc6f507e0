package heddle.api;

import java.nio.file.Path;
import java.util.List;

/**
 * One way in which a build compiles a file.
 *
 * @param directory where the compiler runs, and so what relative paths in the flags start from
 * @param flags the compiler's arguments without the file, one an element
 */
public record CompileCommand(Path directory, List<String> flags) {
  public CompileCommand {
    flags = List.copyOf(flags);
  }
}
