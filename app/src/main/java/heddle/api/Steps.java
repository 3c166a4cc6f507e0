package heddle.api;

import java.nio.file.Path;
import java.util.function.Function;

/** Counts the steps of a run as they end, in whatever way, on whatever thread. */
final class Steps {
  private final Progress progress;
  private final int total;
  private int done;

  Steps(Progress progress, int total) {
    this.progress = progress;
    this.total = total;
  }

  Function<Path, FileResult> counting(Function<Path, FileResult> step) {
    return path -> {
      try {
        return step.apply(path);
      } finally {
        advance();
      }
    };
  }

  private synchronized void advance() {
    progress.advanced(++done, total);
  }
}
