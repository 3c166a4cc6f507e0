package heddle.hmpp;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Build;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The scenes of calls.c, under AddressSanitizer and on the device of device.c. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class RuntimeTest {
  private static final String SCENES =
      "plain variants overlap resident skipped unannounced later impatient busy group handed"
          + " global peeking reloaded freed threads";

  private Translated calls;

  @BeforeAll
  void translate(@TempDir Path directory) throws IOException {
    calls = Translated.of("calls.c", directory);
    calls.run("gcc original.c -o original");
    build(calls, "gcc -fsanitize=address,undefined -fno-sanitize-recover=all");
  }

  private static void build(Translated program, String compiler) {
    program.run(
        """
        cc='%s %s -g1 -Wall -Wextra -Werror -Wno-unused-command-line-argument'
        make -s -C codelets libheddle.a openmp CC="$cc" CFLAGS=
        $cc -fopenmp -rdynamic calls.c codelets/libheddle.a -o calls
        for name in calls.axpy.2 calls.pair_scale calls.pair_halve; do
          $cc -w -shared -fPIC -Icodelets -DHOST="\\"$name.openmp.c\\"" $SOURCES/device.c -o codelets/$name.cuda.so
        done"""
            .formatted(compiler, Build.LINKER));
  }

  /** The trace of some scenes, which must print what the original does. */
  private static List<String> play(Translated program, String settings, String scenes) {
    Execution run = program.run(settings + " HEDDLE_TRACE=1 ./calls " + scenes);
    assertThat(run.out()).isEqualTo(program.run("./original " + scenes).out());
    return Translated.traceOf(run);
  }

  private List<String> deedsOf(String scene) {
    return play(calls, "", scene).stream()
        .filter(line -> line.matches("\\w+: (upload|download|runs|starts) .*"))
        .map(line -> line.replaceFirst(", \\d+ bytes.*", ""))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "cuda", "openmp", "worker", "none"})
  void everyBackEndGivesTheOriginalsResults(String target) {
    List<String> trace =
        play(calls, "ASAN_OPTIONS=detect_leaks=1 HEDDLE_TARGET=" + target, SCENES + " forked");

    assertThat(trace)
        .contains(
            switch (target) {
              case "" -> "axpy: starts on cuda 0";
              case "none" -> "axpy: runs the original: no such back end";
              default -> "axpy: starts on " + target + " 0";
            });
  }

  @Test
  void hasNoRace(@TempDir Path directory) throws IOException {
    calls.run("cp -r *.c original codelets '" + directory + "'");
    Translated other = new Translated(directory, List.of());
    other.run("rm codelets/*.[ao] codelets/*.so");
    build(other, "clang-19 -fsanitize=thread");

    for (String target : List.of("cuda", "openmp", "worker")) {
      assertThat(play(other, "HEDDLE_TARGET=" + target, SCENES))
          .contains("axpy: starts on " + target + " 0");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "absent, no device",
    "version, a plug-in of another version",
    "signature, a plug-in for other parameters",
    "origin, a plug-in for other code",
    "run, a broken plug-in",
    "full, a full device",
    "upload, a failed upload",
    "declines, a plug-in that declined",
    "fails, a plug-in that failed"
  })
  void aFaultyDeviceLeavesTheCallToTheHost(String fault, String why) {
    assertThat(play(calls, "HEDDLE_TARGET=cuda FAULT=" + fault, "plain resident group handed"))
        .contains("axpy: runs the original: " + why);
  }

  @ParameterizedTest
  @CsvSource({
    "true, no plug-in",
    "echo text >$file, a broken plug-in",
    "head -c 2000 codelets/calls.axpy.2.cuda.so >$file, a broken plug-in",
    "gcc -shared -xc /dev/null -o $file, a broken plug-in"
  })
  void soDoesAFileThatIsNoPlugIn(String making, String why, @TempDir Path own) {
    calls.run("file='" + own + "/calls.axpy.2.cuda.so'; " + making);

    assertThat(
            play(calls, "HEDDLE_TARGET=cuda HEDDLE_PLUGINS='" + own + "'", "plain resident later"))
        .contains("axpy: runs the original: " + why);
  }

  @Test
  void threadsStandInForADevice() {
    assertThat(play(calls, "FAULT=absent", "plain")).endsWith("axpy: runs on openmp 0");
  }

  @Test
  void conditionsPickTheVariant() {
    assertThat(deedsOf("variants"))
        .filteredOn(line -> line.contains("runs"))
        .containsExactly(
            "axpy: runs the original: a false condition",
            "axpy: runs on cuda 0",
            "axpy: runs on openmp 0");
    assertThat(calls.directory().resolve("codelets/calls.axpy.openmp.c"))
        .content()
        .contains("i < ((int)16)");
  }

  @Test
  void overlappingArgumentsStayOnTheHost() {
    assertThat(deedsOf("overlap"))
        .containsExactly("axpy: runs the original: overlapping arguments");
  }

  @Test
  void aBusyDeviceLeavesTheNextCallToTheHost() {
    assertThat(deedsOf("busy"))
        .endsWith(
            "axpy: starts on cuda 0",
            "scale: runs the original: a busy device",
            "axpy: download y");
  }

  @Test
  void aResidentArrayGoesUpOnceForEachChange() {
    assertThat(deedsOf("resident")).filteredOn("axpy: upload x"::equals).hasSize(2);
  }

  @Test
  void theCallMakesUpForASkippedLoad() {
    assertThat(deedsOf("skipped"))
        .startsWith("axpy: upload x", "axpy: upload y", "axpy: runs on cuda 0");
    assertThat(deedsOf("unannounced")).filteredOn("axpy: upload x"::equals).hasSizeGreaterThan(2);
  }

  @Test
  void aGroupSharesAnArrayAndAConstantGoesUpOnce() {
    assertThat(deedsOf("group"))
        .containsExactly(
            "scale: upload v",
            "scale: upload w",
            "scale: runs on cuda 0",
            "scale: runs on cuda 0",
            "scale: runs on cuda 0",
            "halve: runs on cuda 0",
            "halve: download out",
            "halve: download v");
    assertThat(play(calls, "", "group")).contains("halve: download out, 128 bytes from cuda");
  }

  @Test
  void saysWhichDirectivesItDoesNotRelyOn() {
    assertThat(calls.notes())
        .map(note -> note.replaceFirst("line \\d+: warning: the host may ", ""))
        .containsExactly(
            "change `x` after its `advancedload`, so each call loads it",
            "change `x` after its `advancedload`, so each call loads it",
            "need `y` before it waits, so the call is made synchronous",
            "change `v` after its `advancedload`, so each call loads it",
            "need `v` before a `delegatedstore`, so each call stores it",
            "need `v` before a `delegatedstore`, so each call stores it",
            "change `v` after its `advancedload`, so each call loads it",
            "need `v` before a `delegatedstore`, so each call stores it");
  }

  @ParameterizedTest
  @CsvSource({
    "download, plain, 'axpy: cannot download `y`, of which cuda has the only current copy'",
    "fails later, group, 'scale: a call failed on cuda, which has the only current copy of `v`'",
    "fails, later, 'axpy: an asynchronous call failed on cuda, which has the only copy of its inputs'"
  })
  void theLossOfTheOnlyCopyStopsTheProgram(String fault, String scene, String message) {
    Execution run = calls.attempt("ulimit -c 0; FAULT='" + fault + "' ./calls " + scene);

    assertThat(run.status()).isNotZero();
    assertThat(run.out()).isEmpty();
    assertThat(Translated.traceOf(run)).containsExactly(message);
  }

  @Test
  void aRankTakesItsOwnDevice() {
    assertThat(play(calls, "OMPI_COMM_WORLD_LOCAL_RANK=3", "plain"))
        .contains("axpy: runs on cuda 1");
  }
}
