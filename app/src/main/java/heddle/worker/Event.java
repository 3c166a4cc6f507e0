package heddle.worker;

import heddle.api.FileResult;
import java.nio.file.Path;
import java.util.Optional;

/** What a worker says about its job. */
sealed interface Event {
  /** The steps that run native code. All files take the first before any takes the second. */
  enum Step {
    COMPILING,
    ANALYSING
  }

  /** Sent before the work starts, so that a crash always finds its file named. */
  record Began(Path path, Step step) implements Event {}

  /** {@code result} is the file's last word, and absent if it has only been compiled so far. */
  record Ended(Path path, Optional<FileResult> result) implements Event {}

  /** The job is done, and the worker can take another. */
  record Finished() implements Event {}

  /** Stands for the end of the worker's stream. */
  record Gone() implements Event {}
}
