package heddle.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Failure;
import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Limits;
import heddle.api.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A header that is a named pipe holds a worker in mid-file for as long as a test needs. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings("try")
class IsolationTest {
  private static final String CALLER =
      "int twice(int);\nvoid f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = twice(i); }\n";
  private static final Options ANY_SIZE = Options.builder().minWork(0).build();

  @TempDir Path directory;

  @Test
  void aKilledWorkerCostsOneFileAndTheOthersStillLink() throws Exception {
    Path stuck = stuckFile("stuck");
    List<Path> paths =
        List.of(
            write("twice.c", "int twice(int x) { return 2 * x; }"), stuck, write("f.c", CALLER));
    List<Integer> steps = new ArrayList<>();
    FutureTask<List<FileResult>> run =
        new FutureTask<>(
            () -> Heddle.annotateAll(paths, ANY_SIZE, 1, (done, total) -> steps.add(done)));
    new Thread(run).start();
    try (OutputStream unused = reached("stuck")) {
      clangOn(stuck).parent().orElseThrow().destroyForcibly();
      List<FileResult> results = run.get();
      assertThat(results.get(1).failure())
          .contains(
              Failure.internal(
                  "while compiling it, the worker process was killed (signal 9), perhaps by the system for lack of memory"));
      assertThat(results.get(1).output()).isEqualTo(Files.readAllBytes(stuck));
      assertThat(new String(results.get(2).output(), UTF_8)).contains("#pragma omp parallel for");
      assertThat(steps).containsExactly(1, 2, 3, 4, 5, 6);
    }
  }

  @Test
  void afterACrashWithTwoFilesInFlightOnlyTheOneThatCrashesAloneFails() throws Exception {
    // This worker has precompiled a header, which must leave its signal handlers as they were.
    Path warming = write("warming.c", "#include <stddef.h>\n" + CALLER.replace("twice(i)", "i"));
    for (int round = 0; round < 2; round++) {
      assertThat(Heddle.annotate(warming, ANY_SIZE).changed()).isTrue();
    }
    Path guilty = stuckFile("guilty");
    Path innocent = stuckFile("innocent");
    FutureTask<List<FileResult>> run =
        new FutureTask<>(() -> Heddle.annotateAll(List.of(guilty, innocent), ANY_SIZE, 2));
    new Thread(run).start();
    try (OutputStream unused = reached("guilty");
        OutputStream unusedToo = reached("innocent")) {
      Files.delete(directory.resolve("innocent.h"));
      write("innocent.h", "");
      Files.delete(directory.resolve("guilty.h"));
      command("mkfifo", directory.resolve("guilty.h").toString());
      crashWorkerOn(guilty);
      try (OutputStream unusedAgain = reached("guilty")) {
        crashWorkerOn(guilty);
        assertThat(run.get().get(0).failure().orElseThrow().message())
            .startsWith("while compiling it, the worker process crashed in native code");
      }
    }
    assertThat(run.get().get(1).failure()).isEmpty();
    assertThat(run.get().get(1).changed()).isTrue();
  }

  @Test
  void aFileThatNeverEndsMeetsTheTimeLimit() throws Exception {
    Limits limits = new Limits(Duration.ofMillis(1500), Limits.DEFAULT.memoryBytes());
    assertThat(
            Heddle.annotate(stuckFile("slow"), Options.builder().limits(limits).build()).failure())
        .contains(Failure.limit("compiling it takes more than the time limit of 1.5 s"));
  }

  @Test
  void aMacroBombMeetsTheMemoryLimitAndItsNeighbourIsAnnotated() throws Exception {
    String bomb =
        IntStream.range(1, 40)
            .mapToObj(i -> "#define A" + i + " A" + (i - 1) + " A" + (i - 1) + "\n")
            .collect(joining("", "#define A0 1,\n", "#define ID(x) x\nint a[] = {ID(A39)};\n"));
    Path plain = write("plain.c", CALLER.replace("twice(i)", "i"));
    Options options =
        ANY_SIZE.toBuilder().limits(new Limits(Duration.ofHours(1), 400 << 20)).build();
    List<FileResult> results =
        Heddle.annotateAll(List.of(write("bomb.c", bomb), plain), options, 2);
    assertThat(results.get(0).failure())
        .contains(Failure.limit("compiling it takes more than the memory limit of 400 MiB"));
    assertThat(results.get(1).changed()).isTrue();
  }

  @Test
  void anInterruptedCallLeavesNoProcess() throws Exception {
    Path stuck = stuckFile("stuck");
    FutureTask<FileResult> run = new FutureTask<>(() -> Heddle.annotate(stuck, ANY_SIZE));
    Thread caller = new Thread(run);
    caller.start();
    try (OutputStream unused = reached("stuck")) {
      ProcessHandle clang = clangOn(stuck);
      ProcessHandle worker = clang.parent().orElseThrow();
      caller.interrupt();
      assertThat(run)
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withCauseInstanceOf(CancellationException.class);
      assertThat(worker.isAlive()).isFalse();
      // An orphan that nobody reaps counts as alive, but no longer has a command.
      while (clang.info().command().isPresent()) {
        Thread.sleep(10);
      }
    }
  }

  @Test
  void deepNestingIsALimit() throws Exception {
    Path deep = write("deep.c", "void f(void) " + "{".repeat(10_000) + "}".repeat(10_000));
    Failure failure = Heddle.annotate(deep, ANY_SIZE).failure().orElseThrow();
    assertThat(failure.kind()).isEqualTo(Failure.Kind.LIMIT);
    assertThat(failure.message()).contains("nesting level exceeded maximum of 256");
  }

  @Test
  void aFileThatCrashesClangIsALimitOnAnyNumberOfThreads() throws Exception {
    Path deep = write("deep.c", "void f(int n) { " + "if (n) n++; else ".repeat(50_000) + "; }");
    for (int threads = 1; threads <= 2; threads++) {
      assertThat(Heddle.annotateAll(List.of(deep), ANY_SIZE, threads).get(0).failure())
          .contains(
              Failure.limit(
                  deep + ": error: Clang crashed on this file; its code may be nested too deeply"));
    }
  }

  @Test
  void aLinkedFileIsReadButGetsNoResult() throws Exception {
    Path callee = write("twice.c", "int twice(int x) { return 2 * x; }");
    FileResult caller =
        Heddle.annotate(write("f.c", CALLER), ANY_SIZE.toBuilder().linked(List.of(callee)).build());
    assertThat(caller.changed()).isTrue();
    assertThat(caller.symbols().defined()).containsExactly("f");
    assertThat(caller.symbols().wanted()).isEmpty();
    assertThat(Heddle.annotate(caller.path(), ANY_SIZE).symbols().wanted())
        .containsExactly("twice");
  }

  private Path stuckFile(String name) throws Exception {
    command("mkfifo", directory.resolve(name + ".h").toString());
    return write(name + ".c", "#include \"" + name + ".h\"\n" + CALLER.replace("twice(i)", "i"));
  }

  /** Waits until Clang has opened a pipe, and keeps it waiting there. */
  private OutputStream reached(String name) throws IOException {
    return Files.newOutputStream(directory.resolve(name + ".h"));
  }

  private static ProcessHandle clangOn(Path file) {
    return ProcessHandle.current()
        .descendants()
        .filter(
            each ->
                each.info().arguments().stream()
                    .flatMap(Arrays::stream)
                    .anyMatch(file.toString()::equals))
        .findFirst()
        .orElseThrow();
  }

  private static void crashWorkerOn(Path file) throws Exception {
    long worker = clangOn(file).parent().orElseThrow().pid();
    command("/bin/sh", "-c", "kill -SEGV " + worker);
  }

  private static void command(String... words) throws Exception {
    assertThat(new ProcessBuilder(words).start().waitFor()).isZero();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
