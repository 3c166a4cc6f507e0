package heddle.generator;

import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Machine;
import heddle.api.Options;
import heddle.api.Target;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs Heddle, and outlives a run that fails or hangs. */
final class Annotator {
  /** Only there to end a run that hangs. */
  private static final int PATIENCE_MINUTES = 3;

  /** On it a device and threads both pay for a few elements. */
  private static final Machine EAGER =
      new Machine(
          1, 2, 0.01, OptionalInt.empty(), Optional.of(new Machine.Gpu(0.001, 0.001, 1000)));

  private Annotator() {}

  static FileResult annotate(String source, Target target, int minWork, boolean restructure)
      throws Rejection {
    Options options =
        Options.builder()
            .target(target)
            .machine(EAGER)
            .minWork(minWork)
            .restructure(restructure)
            .tiles(Map.of("*", 2))
            .build();
    FutureTask<FileResult> task =
        new FutureTask<>(
            () -> Heddle.annotate(Path.of("batch.c"), source.getBytes(UTF_8), options));
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    try {
      FileResult result = task.get(PATIENCE_MINUTES, TimeUnit.MINUTES);
      if (result.failure().isPresent()) {
        throw new Rejection(
            Fault.Kind.INTERNAL, target + " fails: " + result.failure().get().message());
      }
      return result;
    } catch (TimeoutException e) {
      task.cancel(true);
      throw new Rejection(Fault.Kind.INTERNAL, target + " hangs");
    } catch (ExecutionException e) {
      throw new Rejection(Fault.Kind.INTERNAL, target + " throws " + e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
