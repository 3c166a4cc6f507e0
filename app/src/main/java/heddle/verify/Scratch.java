package heddle.verify;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;

/**
 * A temporary directory that one thread works in. If the JVM is told to exit, that thread is
 * interrupted and given time to end its processes and close the directory.
 */
final class Scratch implements Closeable {
  private static final Duration GRACE = Duration.ofMinutes(1);

  private final Path path;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook;
  private int names;

  Scratch() throws IOException {
    Thread owner = Thread.currentThread();
    hook =
        new Thread(
            () -> {
              owner.interrupt();
              // If the time runs out, there is nothing left to try.
              var unused = Uninterruptibles.awaitUninterruptibly(closed, GRACE);
            });
    path = Files.createTempDirectory("heddle-verify-").toRealPath();
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Long work that doesn't block calls this now and then. */
  static void checkInterrupt() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
  }

  Path path() {
    return path;
  }

  /** A name that nothing has yet. */
  Path fresh(String suffix) {
    return path.resolve(++names + suffix);
  }

  /**
   * Where each copy stands while it is built or run, so that {@code __FILE__}, the current
   * directory and paths that a build records are the same for all.
   */
  Path stage() {
    return path.resolve("work");
  }

  @Override
  public void close() throws IOException {
    try {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    } finally {
      closed.countDown();
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The hook is running, and has just been let go.
      }
    }
  }
}
