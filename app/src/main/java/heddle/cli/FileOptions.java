package heddle.cli;

import heddle.api.Project;
import heddle.files.Inputs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which files to read, and where their new contents go. */
final class FileOptions {
  static final String PATHS = "Files, and directories to search for C and C++ sources and headers.";

  @Parameters(arity = "0..*", paramLabel = "PATH", description = PATHS)
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "-o",
      paramLabel = "FILE|DIR",
      description = "Write to a file, or with several inputs into a directory.")
  @Nullable String output;

  @Option(names = "--in-place", description = "Replace the inputs.")
  boolean inPlace;

  @Option(names = "--diff", description = "Print a patch instead of the source.")
  boolean diff;

  Selection select(Project project, Terminal terminal) {
    if ("".equals(output)) {
      throw new UsageException("a path is empty");
    }
    return Selection.of(paths, project, terminal);
  }

  /** Whether a file of C must stay one. */
  boolean keepNames() {
    return inPlace || diff || (output != null && output.endsWith(".c"));
  }

  /** Where the new contents go. Empty if there are several inputs and no option says where. */
  Optional<Destination> destination(Inputs inputs) {
    if (Stream.of(output != null, inPlace, diff).filter(given -> given).count() > 1) {
      throw new UsageException("give only one of -o, --in-place and --diff");
    }
    if (inPlace) {
      return Optional.of(new Destination.InPlace());
    }
    if (diff) {
      return Optional.of(new Destination.Patch());
    }
    if (output == null || output.equals("-")) {
      return inputs.single() ? Optional.of(new Destination.StandardOutput()) : Optional.empty();
    }
    Path path = Path.of(output);
    if (inputs.single() && !Files.isDirectory(path) && !output.endsWith("/")) {
      return Optional.of(new Destination.OneFile(path));
    }
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new UsageException("-o must name a directory here, and " + path + " is not one");
    }
    return Optional.of(new Destination.Directory(path, inputs));
  }

  static UsageException missingDestination() {
    return new UsageException("a directory or several files need -o DIR, --in-place or --diff");
  }
}
