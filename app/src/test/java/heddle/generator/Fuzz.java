package heddle.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code scripts/fuzz}. Its status is 1 if it found a fault. */
@Command(
    name = "scripts/fuzz",
    showDefaultValues = true,
    sortOptions = false,
    description = "Holds Heddle against the traces of random loop programs.")
public final class Fuzz implements Callable<Integer> {
  @Option(names = "--seed", paramLabel = "S", description = "Chooses the functions.")
  long seed = 1;

  @Option(names = "--functions", paramLabel = "N", description = "How many functions to try.")
  int functions = 10_000;

  @Option(names = "--first", paramLabel = "N", description = "The number of the first function.")
  int first;

  @Option(names = "--shrink", paramLabel = "N", description = "How many faults to shrink.")
  int toShrink = 10;

  @Option(names = "--restructure", description = "Gives every nest that can have one a new order.")
  boolean restructure;

  @Option(names = "-j", paramLabel = "N", description = "How many batches to run at a time.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(names = "-o", paramLabel = "DIR", description = "Where faults go, one C file each.")
  Path directory = Path.of("target", "fuzz");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private final AtomicInteger done = new AtomicInteger();
  private final AtomicInteger found = new AtomicInteger();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Fuzz()).execute(arguments));
  }

  @Override
  public Integer call() {
    Tally tally =
        new Campaign(seed, first, functions, Math.max(1, threads), restructure).run(this::report);
    System.out.print(tally.table());
    return tally.faults().isEmpty() ? 0 : 1;
  }

  private void report(Workshop workshop, List<Observation> batch) throws IOException {
    for (Observation seen : batch) {
      // One mistake often shows in several ways, and the first is nearest to its cause.
      for (Fault fault : seen.faults().stream().limit(1).toList()) {
        Fault small =
            found.incrementAndGet() <= toShrink ? Shrinker.shrink(workshop, fault) : fault;
        Path file =
            directory.resolve("seed%d-function%d.c".formatted(seed, fault.specimen().origin()));
        Files.createDirectories(directory);
        Files.writeString(file, Reproducer.of(seed, small, restructure));
        System.err.println(fault.kind() + " fault: " + file);
      }
    }
    System.err.printf(
        "%d of %d functions, %d faulty%n", done.addAndGet(batch.size()), functions, found.get());
  }
}
