package heddle.api;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Runs one job a file on worker threads. Whatever a job throws costs only that file. */
final class Batch {
  /** Parsing and analysis recurse as deep as the source nests. Only touched pages take memory. */
  private static final long STACK_BYTES = 256L << 20;

  private Batch() {}

  static List<FileResult> run(List<Path> paths, int threads, Function<Path, FileResult> job) {
    checkArgument(threads > 0, "threads is not positive: %s", threads);
    ExecutorService workers = Executors.newFixedThreadPool(threads, Batch::worker);
    try {
      List<Future<FileResult>> pending =
          paths.stream().map(path -> workers.submit(() -> job.apply(path))).toList();
      List<FileResult> results = new ArrayList<>();
      for (int i = 0; i < paths.size(); i++) {
        results.add(await(paths.get(i), pending.get(i)));
      }
      return List.copyOf(results);
    } finally {
      workers.shutdownNow();
    }
  }

  private static FileResult await(Path path, Future<FileResult> result) {
    try {
      return result.get();
    } catch (ExecutionException e) {
      return FileResult.failed(path, new byte[0], Failure.internal(String.valueOf(e.getCause())));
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
