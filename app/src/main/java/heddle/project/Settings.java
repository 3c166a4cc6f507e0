package heddle.project;

import heddle.api.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a {@code heddle.toml} says, with its paths valid from the current directory. */
public record Settings(
    Optional<Path> file,
    Options options,
    List<Path> paths,
    Optional<Path> database,
    Exclusions exclusions) {

  public static final Settings NONE =
      new Settings(
          Optional.empty(),
          Options.builder().build(),
          List.of(),
          Optional.empty(),
          Exclusions.NONE);
}
