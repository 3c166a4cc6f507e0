package heddle.cc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import heddle.api.ProjectException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Works on several sources, one a core. */
final class Tasks {
  interface Task<A, B> {
    B run(A input) throws IOException, ProjectException;
  }

  private Tasks() {}

  static <A, B> List<B> map(List<A> inputs, Task<A, B> task) throws IOException, ProjectException {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<Future<B>> pending = new ArrayList<>();
      inputs.forEach(input -> pending.add(threads.submit(() -> task.run(input))));
      List<B> results = new ArrayList<>();
      for (Future<B> result : pending) {
        results.add(Uninterruptibles.getUninterruptibly(result));
      }
      return results;
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfInstanceOf(cause, ProjectException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
  }
}
