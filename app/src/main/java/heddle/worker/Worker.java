package heddle.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import heddle.api.FileResult;
import heddle.driver.Batch;
import heddle.driver.Run;
import heddle.worker.Event.Step;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * The process that runs native code. It reads jobs from standard input, tells their events on
 * standard output, and ends when its input does, so it never outlives its parent.
 */
public final class Worker {
  private static final int ATTEMPTS_TO_CLEAR_UP = 10;
  private static final OutputStream EVENTS =
      new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));

  private final Job job;
  private final Set<Path> failed = ConcurrentHashMap.newKeySet();

  private Worker(Job job) {
    this.job = job;
  }

  public static void main(String[] arguments) {
    System.setOut(System.err);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, fault) -> {
          System.err.println(fault);
          Runtime.getRuntime().halt(1);
        });
    Run.preload();
    ExecutorService jobs = Executors.newSingleThreadExecutor();
    try {
      while (true) {
        jobs.execute(new Worker(Wire.read(Job.class, System.in))::run);
      }
    } catch (IOException endOfInput) {
      jobs.shutdown();
      leave(!Uninterruptibles.awaitTerminationUninterruptibly(jobs, Duration.ofMillis(100)));
    }
  }

  /** Other threads go on making files meanwhile, which may spoil an attempt. */
  private static void leave(boolean busy) {
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
    for (int attempt = 0; attempt < ATTEMPTS_TO_CLEAR_UP && Files.exists(scratch); attempt++) {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      try {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      } catch (IOException e) {
        System.err.println(e);
      }
    }
    if (busy) {
      killItself();
    }
    Runtime.getRuntime().halt(0);
  }

  /**
   * Even {@code halt} runs the destructors of native libraries, under the threads that still use
   * them. With the scratch directory gone, the log of a crash would land among the user's files.
   */
  private static void killItself() {
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -KILL " + ProcessHandle.current().pid())
          .start()
          .waitFor();
    } catch (IOException | InterruptedException e) {
      System.err.println(e);
    }
  }

  private void run() {
    Run run = new Run(job.task(), job.options(), job.complete(), job.threads(), job.hasty());
    List<Path> paths = job.files().keySet().asList();
    Batch.run(paths, job.threads(), path -> run.load(path, requireNonNull(job.files().get(path))))
        .stream()
        .filter(result -> result.failure().isPresent())
        .forEach(result -> end(result, true));
    take(Step.COMPILING, paths, run::compile);
    take(Step.ANALYSING, paths.stream().filter(job.wanted()::contains).toList(), run::annotate);
    tell(new Event.Finished());
  }

  private void take(Step step, List<Path> paths, Function<Path, FileResult> work) {
    Function<Path, FileResult> watched =
        path -> {
          tell(new Event.Began(path, step));
          FileResult result = Batch.attempt(path, work);
          end(result, step == Step.ANALYSING || result.failure().isPresent());
          return result;
        };
    List<Path> left = paths.stream().filter(path -> !failed.contains(path)).toList();
    Batch.run(left.stream().filter(job.alone()::contains).toList(), 1, watched);
    Batch.run(
        left.stream().filter(path -> !job.alone().contains(path)).toList(), job.threads(), watched);
  }

  private void end(FileResult result, boolean last) {
    if (result.failure().isPresent()) {
      failed.add(result.path());
    }
    tell(new Event.Ended(result.path(), last ? Optional.of(result) : Optional.empty()));
  }

  private static synchronized void tell(Event event) {
    try {
      Wire.write(event, EVENTS);
    } catch (ObjectStreamException e) {
      throw new UncheckedIOException(e);
    } catch (IOException parentIsGone) {
      leave(true);
    }
  }
}
