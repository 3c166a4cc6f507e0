package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals, full disks and first starts, in real processes. {@code mishap.c} brings them about. */
class MishapsTest extends Workspace {
  private static final int SIGINT = 2;
  private static final int SIGTERM = 15;
  private static final int SIGNALLED = 128;
  private static final String FULL = "no space left on device";

  @TempDir static Path tools;
  @TempDir Path temporaries;
  @TempDir Path cache;

  @BeforeAll
  static void buildLibrary() throws IOException {
    Files.write(
        tools.resolve("mishap.c"),
        Resources.toByteArray(Resources.getResource(MishapsTest.class, "mishap.c")));
    Execution.of(
            tools,
            Map.of(),
            List.of(
                "gcc",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-shared",
                "-fPIC",
                "mishap.c",
                "-o",
                "mishap.so"))
        .succeeded();
  }

  @BeforeEach
  void writeSources() throws IOException {
    for (String name : List.of("a.c", "b.c", "c.c")) {
      file(name, SOURCE);
    }
  }

  @Test
  void ctrlCInTheMiddleOfAFileLeavesEachOneWhole() throws IOException {
    String output = heddle(directory.resolve("a.c")).succeeded().out();
    Execution run =
        process(signal(SIGINT, directory + "/*", output.length() + 10), ".", "--in-place");
    assertThat(run.status()).isEqualTo(SIGNALLED + SIGINT);
    assertThat(run.err()).contains("heddle: interrupted; each file is either as it was or done");
    assertThat(contentOf("a.c")).isEqualTo(output);
    assertThat(contentOf("b.c")).isEqualTo(output);
    assertThat(contentOf("c.c")).isIn(SOURCE, output);
    assertNoStrayFiles();
  }

  @ParameterizedTest
  @ValueSource(ints = {SIGINT, SIGTERM})
  void aSignalWhileCompilingBlamesNoFile(int signal) throws IOException {
    Execution run = process(signal(signal, temporaries + "/*/heddle-input", 0), ".", "--in-place");
    assertThat(run.status()).isEqualTo(SIGNALLED + signal);
    assertThat(run.err()).hasLineCount(1).startsWith("heddle: interrupted");
    assertThat(List.of(contentOf("a.c"), contentOf("b.c"), contentOf("c.c"))).containsOnly(SOURCE);
    assertNoStrayFiles();
  }

  @Test
  void aFullDiskKeepsTheOldSourcesAndReports() throws IOException {
    String output = heddle(directory.resolve("a.c")).succeeded().out();
    Path report = file("old.json", "{}");
    Execution run =
        process(
            full(directory + "/*", output.length() + 10),
            ".",
            "--in-place",
            "--report=old.json",
            "--report=new.html");
    assertThat(run.status()).isEqualTo(2);
    for (String name : List.of("b.c", "c.c", "old.json", "new.html")) {
      assertThat(run.err()).contains(name + ": error: cannot write: " + FULL);
    }
    assertThat(contentOf("a.c")).isEqualTo(output);
    assertThat(List.of(contentOf("b.c"), contentOf("c.c"))).containsOnly(SOURCE);
    assertThat(report).hasContent("{}");
    Files.delete(report);
    assertNoStrayFiles();
  }

  @Test
  void aFullStandardOutputIsAnError() {
    List<String> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh"));
    command.addAll(java("strip", "a.c"));
    assertRefused(
        Execution.of(directory, Map.of(), command), "cannot write to standard output: " + FULL);
  }

  /** Heddle writes the first file, and Clang the others. */
  @ParameterizedTest
  @ValueSource(strings = {"heddle-input", "output*", "@(output*|diagnostics)"})
  void aFullTemporaryDirectoryIsNoFaultOfTheFile(String files) throws IOException {
    Execution run = process(full(temporaries + "/*/" + files, 0), "a.c", "--in-place");
    assertRefused(run, "TMPDIR");
    assertThat(run.err()).contains(FULL);
    assertThat(contentOf("a.c")).isEqualTo(SOURCE);
    assertNoStrayFiles();
  }

  @Test
  void aFullCacheIsNamedAndKeepsNoPart() throws IOException {
    Map<String, String> environment = full(cache + "/*", 1 << 20);
    environment.put("XDG_CACHE_HOME", cache.toString());
    Execution run = process(environment, "a.c");
    assertRefused(run, FULL);
    assertThat(run.err()).contains(cache.toString(), "XDG_CACHE_HOME");
    assertThat(cache.resolve("heddle").toFile().list()).containsOnly("unpacking.lock");
    assertNoStrayFiles();
  }

  @Test
  void twoFirstStartsBothWorkAfterOneThatWasKilled() throws IOException {
    Path part = Files.createDirectories(cache.resolve("heddle/unpacking"));
    Files.writeString(part.resolve("libLLVM.so"), "cut short");
    Map<String, String> environment = Map.of("XDG_CACHE_HOME", cache.toString());
    CompletableFuture<Execution> other =
        CompletableFuture.supplyAsync(() -> process(environment, "b.c"));
    assertThat(process(environment, "a.c").succeeded().out())
        .contains(DIRECTIVE)
        .isEqualTo(other.join().succeeded().out());
    assertThat(part).doesNotExist();
    assertNoStrayFiles();
  }

  private static Map<String, String> full(String files, int room) {
    return new HashMap<>(
        Map.of(
            "LD_PRELOAD",
            tools.resolve("mishap.so").toString(),
            "FILES",
            files,
            "ROOM",
            Integer.toString(room)));
  }

  private static Map<String, String> signal(int signal, String files, int room) {
    Map<String, String> environment = full(files, room);
    environment.put("SIGNAL", Integer.toString(signal));
    return environment;
  }

  /** In a group of its own, which heeds SIGINT even if this one runs in the background. */
  private Execution process(Map<String, String> environment, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("setsid", "--wait", "env", "--default-signal=INT"));
    command.addAll(java(arguments));
    return Execution.of(directory, environment, command);
  }

  private List<String> java(String... arguments) {
    return ImmutableList.<String>builder()
        .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
        .add("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + temporaries)
        .add("-cp", System.getProperty("java.class.path"), Main.class.getName())
        .add(arguments)
        .build();
  }

  private String contentOf(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  private void assertNoStrayFiles() {
    // A worker clears up when it sees that its parent is gone.
    for (int i = 0; i < 600 && temporaries.toFile().list().length > 0; i++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    assertThat(directory.toFile().list()).containsOnly("a.c", "b.c", "c.c");
    assertThat(temporaries).isEmptyDirectory();
  }
}
