package heddle.worker;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Options;
import heddle.api.Progress;
import heddle.driver.Task;
import heddle.files.Cause;
import heddle.syntax.SourceText;
import heddle.worker.Event.Step;
import heddle.worker.Watch.Casualty;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * Sees one run through, in as many workers as it takes.
 *
 * <p>One worker hosts the whole run on its threads, so that files link without being copied and
 * share one warm JVM. When it dies or passes a limit with one file in flight, that file fails. With
 * several, each is worked on alone from then on. A new worker compiles the files again, and
 * annotates those that have no result yet.
 *
 * <p>With threads to spare, the first try is hasty. Haste may itself cause a crash or a lack of
 * memory, so no file is blamed for one until a careful try has met it too.
 */
public final class Supervisor {
  private static final long MILLISECONDS_BETWEEN_CHECKS = 250;

  private final Map<Path, SourceText> files = new LinkedHashMap<>();
  private final Task task;
  private final Set<Path> wanted;
  private final Options options;
  private final int threads;
  private final Progress progress;
  private final Map<Path, FileResult> results = new HashMap<>();
  private final Set<Path> compiled = new HashSet<>();
  private final Set<Path> alone = new HashSet<>();
  private boolean complete = true;
  private boolean hasty;
  private int told;

  /** {@code wanted} are the files to annotate. Any others that are added are only linked. */
  public Supervisor(Task task, Set<Path> wanted, Options options, int threads, Progress progress) {
    this.task = task;
    this.wanted = wanted;
    this.options = options;
    this.threads = threads;
    this.progress = progress;
  }

  /** Takes a file as it was read: its input, or why it has none. */
  public void add(FileResult file) {
    if (file.failure().isPresent()) {
      complete = false;
      settle(file);
    } else {
      files.put(file.path(), new SourceText(file.input()));
    }
  }

  /** A result for each wanted file. */
  public Map<Path, FileResult> run() {
    hasty = threads >= 2 * files.size();
    long bytes = files.values().stream().mapToLong(SourceText::length).sum();
    try {
      while (!pending().isEmpty()) {
        Optional<WorkerProcess> warm = Pool.take();
        Optional<Casualty> casualty =
            work(warm.isPresent() ? warm.get() : new WorkerProcess(bytes));
        // A warm worker that names no file may have died before it got the job.
        if (casualty.isPresent() && !(warm.isPresent() && casualty.get().suspects().isEmpty())) {
          blame(casualty.get());
        }
      }
    } catch (IOException e) {
      String where = System.getProperty("java.io.tmpdir");
      failPending(Failure.system("cannot start a worker in " + where + ": " + Cause.of(e)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
    return results;
  }

  private Set<Path> pending() {
    return Set.copyOf(Sets.difference(wanted, results.keySet()));
  }

  /** Gives a worker what is left. Afterwards it is back in the pool, or dead. */
  private Optional<Casualty> work(WorkerProcess worker) throws InterruptedException {
    boolean finished = false;
    try {
      worker.send(
          new Job(
              task,
              ImmutableMap.copyOf(files),
              pending(),
              Set.copyOf(alone),
              complete,
              hasty,
              options,
              threads));
      Optional<Casualty> casualty = follow(worker);
      finished = casualty.isEmpty();
      return casualty;
    } finally {
      if (finished) {
        Pool.giveBack(worker);
      } else {
        worker.kill();
      }
    }
  }

  private Optional<Casualty> follow(WorkerProcess worker) throws InterruptedException {
    Watch watch = new Watch(worker, options.limits());
    long checked = System.nanoTime();
    while (true) {
      Event event = worker.nextEvent(MILLISECONDS_BETWEEN_CHECKS).orElse(null);
      if (event instanceof Event.Began began) {
        watch.began(began.path(), began.step());
      } else if (event instanceof Event.Ended ended) {
        watch.ended(ended.path());
        compiled.add(ended.path());
        ended.result().ifPresent(this::settle);
        tellProgress();
      } else if (event instanceof Event.Finished) {
        failPending(Failure.internal("the worker process gave no result for it"));
        return Optional.empty();
      } else if (event instanceof Event.Gone) {
        return Optional.of(watch.death());
      }
      // Events that are still queued would show a file in flight that has long ended.
      if (!worker.hasEvents()
          && System.nanoTime() - checked >= MILLISECONDS.toNanos(MILLISECONDS_BETWEEN_CHECKS)) {
        Optional<Casualty> excess = watch.excess();
        if (excess.isPresent()) {
          return excess;
        }
        checked = System.nanoTime();
      }
    }
  }

  private void blame(Casualty casualty) {
    Map<Path, Step> suspects = casualty.suspects();
    if (hasty && !casualty.late()) {
      hasty = false;
    } else if (suspects.isEmpty()) {
      failPending(casualty.failureIn(Step.COMPILING));
    } else if (suspects.size() > 1) {
      alone.addAll(suspects.keySet());
    } else {
      suspects.forEach(
          (path, step) -> {
            fail(path, casualty.failureIn(step));
            // One that compiles is still linked, so that the others get what they would have got.
            if (step == Step.COMPILING) {
              files.remove(path);
              complete = false;
            }
          });
    }
  }

  private void failPending(Failure failure) {
    pending().forEach(path -> fail(path, failure));
  }

  private void fail(Path path, Failure failure) {
    settle(FileResult.failed(path, requireNonNull(files.get(path)).bytes(), failure));
  }

  private void settle(FileResult result) {
    compiled.add(result.path());
    if (wanted.contains(result.path())) {
      results.putIfAbsent(result.path(), result);
    }
    tellProgress();
  }

  private void tellProgress() {
    int done = Sets.intersection(compiled, wanted).size() + results.size();
    while (told < done) {
      progress.advanced(++told, 2 * wanted.size());
    }
  }
}
