package heddle.driver;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.files.Cause;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Runs one job a file on threads with deep stacks. Whatever a job throws costs only that file. */
public final class Batch {
  /** Parsing and analysis recurse as deep as the source nests. Only touched pages take memory. */
  private static final long STACK_BYTES = 256L << 20;

  private Batch() {}

  public static List<FileResult> run(
      List<Path> paths, int threads, Function<Path, FileResult> job) {
    return map(paths, threads, path -> attempt(path, job));
  }

  /** The results of a job for each item, in their order. It throws what the first to fail did. */
  static <T, R> List<R> map(List<T> items, int threads, Function<T, R> job) {
    checkArgument(threads > 0, "threads is not positive: %s", threads);
    ExecutorService workers = Executors.newFixedThreadPool(threads, Batch::worker);
    try {
      List<Future<R>> pending =
          items.stream().map(item -> workers.submit(() -> job.apply(item))).toList();
      return pending.stream().map(Batch::await).toList();
    } finally {
      workers.shutdownNow();
    }
  }

  /** The job's result for one file, or what it threw as a failure. */
  public static FileResult attempt(Path path, Function<Path, FileResult> job) {
    try {
      return job.apply(path);
    } catch (RuntimeException | Error fault) {
      Failure failure =
          Cause.inChainOf(fault).map(Failure::system).orElse(Failure.internal(fault.toString()));
      return FileResult.failed(path, new byte[0], failure);
    }
  }

  private static <R> R await(Future<R> result) {
    try {
      return result.get();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  private static Thread worker(Runnable work) {
    Thread thread = new Thread(null, work, "heddle", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
