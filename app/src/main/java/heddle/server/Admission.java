package heddle.server;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SimpleTimeLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lets a few requests run, for a limited time each, and a limited number wait in turn. */
final class Admission implements AutoCloseable {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** A request's files are compiled side by side, under one limit on memory. */
  private static final int MOST_THREADS = 4;

  private final Settings settings;
  private final Semaphore places;
  private final Semaphore turns;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("heddle-request-%d").build());
  private final TimeLimiter clock = SimpleTimeLimiter.create(threads);

  Admission(Settings settings) {
    this.settings = settings;
    this.places = new Semaphore(settings.workers() + settings.queue());
    this.turns = new Semaphore(settings.workers(), true);
  }

  /** Runs a job when its turn comes. One that overruns is interrupted, which ends its worker. */
  <T> T run(Callable<T> job) throws InterruptedException, ExecutionException {
    if (!places.tryAcquire()) {
      throw new Problem(
          Problem.Code.BUSY, "the queue of " + settings.queue() + " requests is full");
    }
    try {
      if (!turns.tryAcquire(settings.patience().toMillis(), TimeUnit.MILLISECONDS)) {
        throw new Problem(
            Problem.Code.BUSY, "no worker came free in " + settings.patience().toSeconds() + " s");
      }
      return endTurnWith(job, settings.time());
    } finally {
      places.release();
    }
  }

  /** Runs a job of the server's own, which takes no client's place in the queue. */
  <T> T runOwn(Callable<T> job, Duration time) throws InterruptedException, ExecutionException {
    turns.acquire();
    return endTurnWith(job, time);
  }

  private <T> T endTurnWith(Callable<T> job, Duration time)
      throws InterruptedException, ExecutionException {
    try {
      return clock.callWithTimeout(job, time);
    } catch (TimeoutException e) {
      throw new Problem(
          Problem.Code.LIMIT,
          "the request takes more than the time limit of " + time.toSeconds() + " s");
    } finally {
      turns.release();
    }
  }

  /** The threads for a job that starts now: its share of the cores. */
  int threadShare() {
    return Ints.constrainToRange(CORES / Math.max(1, running()), 1, MOST_THREADS);
  }

  int running() {
    return settings.workers() - turns.availablePermits();
  }

  int waiting() {
    return turns.getQueueLength();
  }

  /** Gives interrupted jobs the time to remove their files. */
  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(threads, settings.time());
  }
}
