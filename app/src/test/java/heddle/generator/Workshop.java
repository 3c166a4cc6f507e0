package heddle.generator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import heddle.testing.Build;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A directory in which one thread builds and runs batches. It compiles each driver once. */
final class Workshop implements AutoCloseable {
  private static final List<String> RESOURCES =
      List.of("call.h", "call.c", "trace.h", "trace.c", "replay.c");

  private final Path directory = Files.createTempDirectory("heddle-generator");
  private final Set<Runner> prepared = EnumSet.noneOf(Runner.class);

  /** Whether nests get a new order, in the smallest tiles, wherever they can. */
  final boolean restructures;

  Workshop(boolean restructures) throws IOException {
    this.restructures = restructures;
    for (String name : RESOURCES) {
      Files.writeString(
          directory.resolve(name),
          Resources.toString(Resources.getResource(Workshop.class, name), UTF_8));
    }
  }

  /** Links some functions and their callers with the runner's driver. */
  void build(Runner runner, String source) throws IOException, Rejection {
    if (prepared.add(runner)) {
      // The tracer is fast and unchecked. A replay shares its program's sanitizers.
      List<String> flags = runner == Runner.TRACE ? List.of("-O2") : runner.build().flags();
      compile(
              runner,
              flags,
              "-c",
              runner == Runner.TRACE ? "trace.c" : "replay.c",
              "-o",
              runner + "-driver.o")
          .succeeded();
      compile(runner, flags, "-c", "call.c", "-o", runner + "-call.o").succeeded();
    }
    Files.writeString(directory.resolve("batch.c"), source);
    Execution build =
        compile(
            runner,
            runner.build().flags(),
            "batch.c",
            runner + "-driver.o",
            runner + "-call.o",
            "-o",
            "batch",
            "-lm",
            Build.LINKER);
    if (build.status() != 0) {
      throw new Rejection(runner.kind(), runner.build() + " fails:\n" + build.err());
    }
  }

  /** Runs the last program built on some lines of input. */
  Execution run(Runner runner, List<String> calls) throws IOException {
    Files.write(directory.resolve("calls"), calls);
    return Execution.of(directory, runner.build().environment(), List.of("./batch", "calls"));
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private Execution compile(Runner runner, List<String> flags, String... arguments) {
    List<String> command = new ArrayList<>(List.of(runner.build().cCompiler(), "-w"));
    command.addAll(flags);
    command.addAll(List.of(arguments));
    return Execution.of(directory, Map.of("LC_ALL", "C", "TMPDIR", directory.toString()), command);
  }
}
