package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import heddle.project.TilesTable;
import heddle.verify.Tournament;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Times the ways to restructure each function on the program's own run, as {@link Verifier} runs
 * it.
 */
public final class Tuner {
  private Tuner() {}

  /** Starts from the cost model's choices, whatever tiles the options have. */
  public static Tuning tune(
      List<Path> files, Options options, VerifyOptions how, Consumer<String> steps) {
    checkArgument(!files.isEmpty(), "there are no files");
    checkArgument(options.target().isBuildable(), "no compiler builds %s", options.target());
    return new Tournament(files, options, how, steps).run();
  }

  /**
   * Puts the winners into a {@code heddle.toml}, which it makes if need be. The rest of it stays.
   */
  public static void store(Tuning tuning, Path settings) throws IOException, ProjectException {
    TilesTable.update(settings, tuning.winners());
  }
}
