package heddle.api;

import heddle.driver.Run;
import heddle.files.Cause;
import heddle.files.SourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Annotates and strips C and C++ files.
 *
 * <p>Every method is thread-safe and writes none of the caller's files. A file that can't be read
 * or compiled gives a result with a {@link FileResult#failure}, not an exception. A caller that is
 * interrupted gets a {@link java.util.concurrent.CancellationException}.
 */
public final class Heddle {
  private Heddle() {}

  /** Inserts directives into the contents of a file. */
  public static FileResult annotate(Path path, Options options) {
    return annotateAll(List.of(path), options).get(0);
  }

  /** Inserts directives into source text. The path gives its language and its directory. */
  public static FileResult annotate(Path path, byte[] input, Options options) {
    Run run = new Run(options);
    return annotate(run, List.of(path), 1, file -> screen(file, input, run::load), Progress.NONE)
        .get(0);
  }

  /** Annotates files on all cores. The results are in the order of the paths. */
  public static List<FileResult> annotateAll(List<Path> paths, Options options) {
    return annotateAll(paths, options, Runtime.getRuntime().availableProcessors());
  }

  /** Annotates at most {@code threads} files at a time, which doesn't change the results. */
  public static List<FileResult> annotateAll(List<Path> paths, Options options, int threads) {
    return annotateAll(paths, options, threads, Progress.NONE);
  }

  /** The same, and tells a listener how far it is. */
  public static List<FileResult> annotateAll(
      List<Path> paths, Options options, int threads, Progress progress) {
    Run run = new Run(options);
    return annotate(run, paths, threads, path -> read(path, run::load), progress);
  }

  /** Removes what Heddle inserted from the contents of a file. Fails if a copy was edited. */
  public static FileResult strip(Path path) {
    return stripAll(List.of(path)).get(0);
  }

  /** Removes what Heddle inserted from source text. Fails if a copy was edited. */
  public static FileResult strip(Path path, byte[] input) {
    return Batch.run(List.of(path), 1, file -> screen(file, input, Run::strip)).get(0);
  }

  /** Strips files on all cores. The results are in the order of the paths. */
  public static List<FileResult> stripAll(List<Path> paths) {
    int threads = Runtime.getRuntime().availableProcessors();
    return Batch.run(paths, threads, path -> read(path, Run::strip));
  }

  private static List<FileResult> annotate(
      Run run, List<Path> paths, int threads, Function<Path, FileResult> load, Progress progress) {
    Steps steps = new Steps(progress, 2 * paths.size());
    Map<Path, FileResult> failed = new HashMap<>();
    List<FileResult> results = List.of();
    for (Function<Path, FileResult> step :
        List.of(
            load,
            steps.counting(unless(failed, run::compile)),
            steps.counting(unless(failed, run::annotate)))) {
      results = Batch.run(paths, threads, step);
      results.stream()
          .filter(result -> result.failure().isPresent())
          .forEach(result -> failed.put(result.path(), result));
    }
    return results;
  }

  private static Function<Path, FileResult> unless(
      Map<Path, FileResult> failed, Function<Path, FileResult> step) {
    return path -> failed.containsKey(path) ? failed.get(path) : step.apply(path);
  }

  private static FileResult read(Path path, BiFunction<Path, byte[], FileResult> step) {
    try {
      return screen(path, SourceFile.read(path), step);
    } catch (IOException e) {
      return refused(path, Cause.of(e));
    }
  }

  private static FileResult screen(
      Path path, byte[] input, BiFunction<Path, byte[], FileResult> step) {
    return SourceFile.objection(input)
        .map(objection -> refused(path, objection))
        .orElseGet(() -> step.apply(path, input));
  }

  private static FileResult refused(Path path, String cause) {
    return FileResult.failed(path, new byte[0], Failure.badInput(cause));
  }
}
