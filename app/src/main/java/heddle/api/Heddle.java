package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import heddle.driver.Batch;
import heddle.driver.Run;
import heddle.driver.Task;
import heddle.files.Cause;
import heddle.files.SourceFile;
import heddle.worker.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Annotates, translates and strips C and C++ files.
 *
 * <p>Every method is thread-safe and writes none of the caller's files. A file that can't be read
 * or compiled gives a result with a {@link FileResult#failure}, not an exception. Native code runs
 * in a second JVM, which is started with this one's {@code java.class.path} and kept for later
 * calls. A caller that is interrupted gets a {@link java.util.concurrent.CancellationException}.
 */
public final class Heddle {
  private Heddle() {}

  /** Inserts directives into the contents of a file. */
  public static FileResult annotate(Path path, Options options) {
    return annotateAll(List.of(path), options).get(0);
  }

  /** Inserts directives into source text. The path gives its language and its directory. */
  public static FileResult annotate(Path path, byte[] input, Options options) {
    return run(
            Task.ANNOTATE, List.of(screen(path, input, Heddle::asItIs)), options, 1, Progress.NONE)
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
    return run(Task.ANNOTATE, readAll(paths), options, threads, progress);
  }

  /**
   * Rewrites the directives of a file for the options' target. The result's notes say what was left
   * or dropped, and a malformed directive is a failure.
   */
  public static FileResult translate(Path path, Options options) {
    return translateAll(List.of(path), options, 1, Progress.NONE).get(0);
  }

  /** Rewrites the directives of source text. The path gives its language and its directory. */
  public static FileResult translate(Path path, byte[] input, Options options) {
    return run(
            Task.TRANSLATE, List.of(screen(path, input, Heddle::asItIs)), options, 1, Progress.NONE)
        .get(0);
  }

  /**
   * Translates at most {@code threads} files at a time. The results are in the order of the paths.
   */
  public static List<FileResult> translateAll(
      List<Path> paths, Options options, int threads, Progress progress) {
    return run(Task.TRANSLATE, readAll(paths), options, threads, progress);
  }

  /**
   * Checks the directives of a file. The verdicts are the result's {@link FileResult#constructs},
   * and its output has the known fixes. A malformed directive is a failure. The options' target
   * plays no part.
   */
  public static FileResult check(Path path, Options options) {
    return checkAll(List.of(path), options, 1, Progress.NONE).get(0);
  }

  /** Checks the directives of source text. The path gives its language and its directory. */
  public static FileResult check(Path path, byte[] input, Options options) {
    return run(Task.CHECK, List.of(screen(path, input, Heddle::asItIs)), options, 1, Progress.NONE)
        .get(0);
  }

  /** Checks at most {@code threads} files at a time. The results are in the order of the paths. */
  public static List<FileResult> checkAll(
      List<Path> paths, Options options, int threads, Progress progress) {
    return run(Task.CHECK, readAll(paths), options, threads, progress);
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

  private static List<FileResult> run(
      Task task, List<FileResult> inputs, Options options, int threads, Progress progress) {
    checkArgument(threads > 0, "threads is not positive: %s", threads);
    checkArgument(
        task != Task.ANNOTATE || options.target().isAnnotatable(),
        "only a translation writes %s",
        options.target());
    List<Path> paths = inputs.stream().map(FileResult::path).toList();
    Supervisor supervisor = new Supervisor(task, Set.copyOf(paths), options, threads, progress);
    inputs.forEach(supervisor::add);
    options.linked().stream()
        .filter(path -> !paths.contains(path))
        .forEach(path -> supervisor.add(read(path, Heddle::asItIs)));
    Map<Path, FileResult> results = supervisor.run();
    return paths.stream().map(path -> requireNonNull(results.get(path))).toList();
  }

  private static List<FileResult> readAll(List<Path> paths) {
    return paths.stream().map(path -> read(path, Heddle::asItIs)).toList();
  }

  private static FileResult asItIs(Path path, byte[] input) {
    return FileResult.stripped(path, input, input);
  }

  private static FileResult read(Path path, BiFunction<Path, byte[], FileResult> step) {
    try {
      return screen(path, SourceFile.read(path), step);
    } catch (IOException e) {
      return FileResult.failed(path, new byte[0], Failure.badInput(Cause.of(e)));
    }
  }

  private static FileResult screen(
      Path path, byte[] input, BiFunction<Path, byte[], FileResult> step) {
    return SourceFile.objection(input)
        .map(objection -> FileResult.failed(path, new byte[0], objection))
        .orElseGet(() -> step.apply(path, input));
  }
}
