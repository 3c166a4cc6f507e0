package heddle.generator;

import com.google.common.collect.Multimaps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/**
 * A run over the functions {@code first} to {@code first + functions - 1} of a seed. A function
 * depends on the seed and its own number only, so any one can be run again alone.
 */
record Campaign(long seed, int first, int functions, int threads, boolean restructures) {
  /** Hears of each batch as it ends, on the thread that ran it. */
  interface Listener {
    void finished(Workshop workshop, List<Observation> batch) throws IOException;
  }

  Tally run(Listener listener) {
    Queue<List<Integer>> batches =
        new ConcurrentLinkedQueue<>(
            Multimaps.asMap(
                    Multimaps.index(
                        IntStream.range(first, first + functions).iterator(),
                        number -> number / Specimen.BATCH_SIZE))
                .values());
    List<CompletableFuture<List<Observation>>> workers =
        IntStream.range(0, threads)
            .mapToObj(
                unused ->
                    CompletableFuture.supplyAsync(
                        () -> work(batches, listener), task -> new Thread(task).start()))
            .toList();
    return new Tally(
        workers.stream()
            .flatMap(worker -> worker.join().stream())
            .sorted(Comparator.comparingInt(seen -> seen.specimen().origin()))
            .toList());
  }

  private List<Observation> work(Queue<List<Integer>> batches, Listener listener) {
    List<Observation> all = new ArrayList<>();
    try (Workshop workshop = new Workshop(restructures)) {
      for (List<Integer> batch = batches.poll(); batch != null; batch = batches.poll()) {
        List<Specimen> specimens =
            batch.stream().map(number -> Specimen.generate(seed, number)).toList();
        List<Observation> seen = Trial.run(workshop, specimens, Runner.OF_OUTPUT);
        listener.finished(workshop, seen);
        all.addAll(seen);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all;
  }
}
