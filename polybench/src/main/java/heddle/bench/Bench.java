package heddle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line: build, run and report, or some of those. */
@CommandLine.Command(
    name = "bench",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    showDefaultValues = true,
    description = "Builds, checks and times a suite's programs in several variants.")
public final class Bench implements Callable<Integer> {
  private static final Path ROOT = Path.of(System.getProperty("heddle.root", ".")).normalize();

  private enum Step {
    ALL,
    BUILD,
    REPORT
  }

  @Parameters(arity = "0..1", description = "all, build (then start DIR/run anywhere) or report.")
  private Step step = Step.ALL;

  @Option(names = "-o", paramLabel = "DIR", description = "Where programs and results go.")
  private Path out = ROOT.resolve("polybench/target/results");

  @Option(names = "--suite", paramLabel = "DIR", description = "A PolyBench-style directory.")
  private Path suite = ROOT.resolve("polybench/kernels");

  @Option(names = "--programs", split = ",", paramLabel = "NAME", description = "All if none.")
  private List<String> programs = List.of();

  @Option(names = "--sizes", split = ",", paramLabel = "SIZE", description = "As in SIZE_DATASET.")
  private List<String> sizes = List.of("MINI", "SMALL", "MEDIUM", "LARGE");

  @Option(
      names = "--variant",
      paramLabel = "VARIANT",
      description =
          "NAME[;like=TOOLCHAIN][;from=DIR][;heddle=OPTIONS][;flags=FLAGS]. Repeat it for each; the first is the reference.")
  private List<String> variants = List.of("serial", "openmp", "polly", "autopar");

  @Option(names = "--threads", paramLabel = "N", description = "For each variant that has any.")
  private int threads = 2;

  @Option(names = "--runs", paramLabel = "N", description = "Of each variant, in turns.")
  private int runs = 15;

  @Option(names = "--slow-runs", paramLabel = "N", description = "The same, if one takes a second.")
  private int slowRuns = 3;

  @Option(names = "--gpu-runs", paramLabel = "N", description = "At most, of a variant on a GPU.")
  private Optional<Integer> gpuRuns = Optional.empty();

  @Option(
      names = "--lanes",
      paramLabel = "N",
      description = "Programs at a time, on separate cores.")
  private int lanes = 1;

  @Option(names = "--cap", paramLabel = "SECONDS", description = "For each run.")
  private int cap = 120;

  @Option(names = "--cpu", paramLabel = "ARCH", description = "As for -march.")
  private String cpu = "native";

  @Option(names = "--gpu", paramLabel = "ARCH", description = "For Clang and nvcc.")
  private String gpu = "sm_90";

  @Option(names = "--cuda", paramLabel = "DIR", description = "CUDA's tools.")
  private Path cuda = Path.of("/usr/local/cuda");

  @Option(names = "--heddle", paramLabel = "FILE", description = "The launcher.")
  private Path launcher = ROOT.resolve("heddle");

  @Option(names = "--baseline", paramLabel = "NAME", description = "If not the first variant.")
  private Optional<String> baseline = Optional.empty();

  @Option(
      names = "--tolerance",
      description = "For an array's largest error over its largest value.")
  private double tolerance = 1e-6;

  private final PrintWriter tables;
  private final PrintWriter log;

  private Bench(PrintWriter tables, PrintWriter log) {
    this.tables = tables;
    this.log = log;
  }

  public static void main(String[] arguments) {
    System.exit(
        execute(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            arguments));
  }

  /** The status is 1 if some variant of some program is not right, and 2 for bad usage. */
  static int execute(PrintWriter tables, PrintWriter log, String... arguments) {
    return new CommandLine(new Bench(tables, log))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(tables)
        .setErr(log)
        .execute(arguments);
  }

  @Override
  public Integer call() {
    try {
      if (step != Step.REPORT) {
        build();
      }
      if (step == Step.ALL) {
        run();
      }
      return step == Step.BUILD ? 0 : report();
    } catch (BenchException e) {
      log.println("bench: " + e.getMessage());
    } catch (IOException | UncheckedIOException e) {
      log.println("bench: " + e);
    }
    return 2;
  }

  private void build() throws IOException {
    List<Variant> parsed = variants.stream().map(Variant::parse).toList();
    if (parsed.stream().map(Variant::name).distinct().count() < parsed.size()) {
      throw new BenchException("two variants have the same name");
    }
    if (IntStream.of(threads, runs, slowRuns, gpuRuns.orElse(runs), lanes, cap)
        .anyMatch(count -> count < 1)) {
      throw new BenchException(
          "--threads, --lanes, --cap and the numbers of runs must be positive");
    }
    new Builder(
            Suite.read(suite, programs),
            new Toolchain.Machine(cpu, threads, gpu, cuda),
            launcher,
            out,
            log)
        .build(parsed, sizes.stream().map(Suite::checkedName).distinct().toList());
  }

  private void run() throws IOException {
    List<String> words =
        Stream.of(
                out.resolve("run").toAbsolutePath(),
                "--threads",
                threads,
                "--runs",
                runs,
                "--slow-runs",
                slowRuns,
                "--gpu-runs",
                gpuRuns.orElse(runs),
                "--lanes",
                lanes,
                "--cap",
                cap)
            .map(Object::toString)
            .toList();
    Process runner = new ProcessBuilder(words).redirectErrorStream(true).start();
    runner.inputReader(UTF_8).lines().forEach(log::println);
    if (Command.statusOf(runner) != 0) {
      throw new BenchException(words.get(0) + " failed");
    }
  }

  private int report() throws IOException {
    Results results = RunLog.read(out.resolve("runs.tsv"), baseline, tolerance);
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(out.resolve("results.json").toFile(), results);
    String markdown = Tables.of(results);
    Files.writeString(out.resolve("results.md"), markdown);
    for (String size : results.sizes()) {
      Files.writeString(out.resolve("speedup-" + size + ".svg"), Chart.of(results, size));
    }
    tables.print(markdown);
    tables.flush();
    return results.cells().stream().allMatch(cell -> cell.outcome() == Results.Outcome.RIGHT)
        ? 0
        : 1;
  }
}
