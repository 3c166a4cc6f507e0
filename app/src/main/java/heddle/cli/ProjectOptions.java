package heddle.cli;

import heddle.api.Project;
import heddle.api.ProjectException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a project describes itself. */
final class ProjectOptions {
  @Option(
      names = "-p",
      paramLabel = "BUILD_DIR",
      description =
          "Take each file's flags from compile_commands.json, and with no PATH the files too.")
  @Nullable Path database;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Read settings from a file. Default: the heddle.toml at or above the inputs.")
  @Nullable Path settings;

  @Option(names = "--no-config", description = "Read no heddle.toml.")
  boolean noSettings;

  Project find(List<Path> inputs) {
    if (noSettings && settings != null) {
      throw new UsageException("give only one of --config and --no-config");
    }
    try {
      return !noSettings && settings == null
          ? Project.find(inputs, Optional.ofNullable(database))
          : Project.read(Optional.ofNullable(settings), Optional.ofNullable(database));
    } catch (ProjectException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }
}
