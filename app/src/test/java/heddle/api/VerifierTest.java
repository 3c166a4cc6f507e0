package heddle.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class VerifierTest {
  /** The loop of line 4 is entered twice with arrays apart, and once with an overlap. */
  private static final String GUARDS =
      """
      #include <stdio.h>
      static int data[64], total;
      void shift(int n, int *to, const int *from) {
        for (int i = 0; i < n; i++) to[i] = from[i] + 1;
      }
      void sum(int n, int *into, const int *from) {
        for (int i = 0; i < n; i++) *into += from[i];
      }
      void unused(void) {
        for (int i = 0; i < 64; i++) data[i] = 0;
      }
      int main(int count, char **words) {
        if (count > 0)
          for (int i = 0; i < 64; i++) data[i] = i;
        else
          puts(words[0]);
        shift(8, data, data + 32);
        shift(8, data + 32, data);
        shift(8, data + 1, data);
        sum(8, &total, data);
        sum(8, data + 3, data);
        printf("%d %d\\n", total, data[3]);
        return 0;
      }
      """;

  private static final Options ALL = Options.builder().minWork(0).build();

  @TempDir Path directory;

  @Test
  void countsClausesCopiesAndBareDirectivesWithoutAWarning() throws IOException {
    Verification verification =
        verify(
            GUARDS,
            ALL,
            quick()
                .flags(
                    List.of(
                        "-std=c99",
                        "-Wall",
                        "-Wextra",
                        "-pedantic",
                        "-Werror",
                        "-Wno-unknown-pragmas")));
    assertThat(verification.problems()).isEmpty();
    assertThat(verification.gaps()).isEmpty();
    assertThat(counts(verification)).containsExactly("4: 2/1", "7: 1/1", "10: 0/0", "14: 1/0");
    assertThat(verification.regions())
        .extracting(Verification.Region::guarded)
        .containsExactly(true, true, false, false);
    assertThat(verification.timing().orElseThrow().runs()).isEqualTo(1);
  }

  @Test
  void countsOpenAccRegions() throws IOException {
    Verification verification =
        verify(
            GUARDS,
            ALL.toBuilder().target(Target.OPENACC).build(),
            quick()
                .parallelFlags(List.of("-fopenacc", "-foffload=disable"))
                .runCommand("ACC_DEVICE_TYPE=host $HEDDLE_PROGRAM"));
    assertThat(verification.problems()).isEmpty();
    assertThat(counts(verification)).contains("4: 2/1", "14: 1/0");
  }

  @Test
  void countsAllInstancesOfATemplateInAHeaderAndLinksC() throws IOException {
    Path header =
        Files.writeString(
            Files.createDirectory(directory.resolve("include")).resolve("shift.hpp"),
            """
            #pragma once
            template <class T> void shift(int n, T *to, const T *from) {
              for (int i = 0; i < n; i++) to[i] = from[i] + 1;
            }
            """);
    Path main =
        Files.writeString(
            directory.resolve("main.cpp"),
            """
            #include <shift.hpp>
            extern "C" void show(double);
            int whole[32];
            double real[32];
            int main() {
              shift(8, whole, whole + 16);
              shift(8, real, real + 16);
              shift(8, real + 1, real);
              show(whole[3] + real[7]);
            }
            """);
    Path show =
        Files.writeString(
            directory.resolve("show.c"),
            "int printf(const char *, ...);\nvoid show(double new) { printf(\"%g\\n\", new); }\n");
    Options options =
        ALL.toBuilder()
            .compilerFlags(List.of("-I", directory.resolve("include").toString()))
            .build();
    Verification verification =
        Verifier.verify(
            Heddle.annotateAll(List.of(header, main, show), options), options, quick().build());
    assertThat(verification.problems()).isEmpty();
    assertThat(counts(verification)).containsExactly("3: 2/1");
  }

  @Test
  void threadSanitizerFindsARaceThatLeavesTheResultsAlone() throws IOException {
    String racy =
        """
        int last;
        int main(void) {
          #pragma omp parallel for
          for (int i = 0; i < 1000; i++) last = i;
          return 0;
        }
        """;
    VerifyOptions.Builder how =
        quick().cc(List.of("clang-19")).flags(List.of("-O0")).threadSanitizer(true);
    assertThat(verify(racy, ALL, how).problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.kind()).isEqualTo(Verification.Problem.Kind.RACE);
              assertThat(problem.message()).contains("data race");
            });
    assertThat(verify(GUARDS, ALL, how).problems()).isEmpty();
  }

  @Test
  void anOutputThatDoesNotBuildIsAFault() throws IOException {
    byte[] input = "int main(void) { return 0; }\n".getBytes(UTF_8);
    Path path = Files.write(directory.resolve("main.c"), input);
    FileResult broken =
        FileResult.annotated(
            path, input, "int main(".getBytes(UTF_8), List.of(), List.of(), Statistics.NONE);
    assertThat(Verifier.verify(List.of(broken), ALL, quick().build()).problems())
        .extracting(Verification.Problem::kind)
        .containsExactly(Verification.Problem.Kind.BUILD);
  }

  @Test
  @Timeout(180)
  void anInterruptLeavesNoProcessAndNoCopy() throws Exception {
    Path pipe = directory.resolve("pipe");
    Execution.of(directory, Map.of(), List.of("mkfifo", "pipe")).succeeded();
    VerifyOptions.Builder how =
        quick()
            .buildCommand("(sleep 600 & echo $! $PWD > '" + pipe + "'); sleep 600")
            .runCommand("true");
    FutureTask<Verification> task = new FutureTask<>(() -> verify("int x;\n", ALL, how));
    Thread thread = new Thread(task);
    thread.start();
    List<String> said = Splitter.on(' ').splitToList(Files.readAllLines(pipe).get(0));
    thread.interrupt();
    assertThatThrownBy(task::get)
        .isInstanceOf(ExecutionException.class)
        .hasCauseInstanceOf(CancellationException.class);
    assertThat(Path.of(said.get(1)).getParent()).doesNotExist();
    // An orphan that was killed has no command, whether or not it has been reaped.
    while (ProcessHandle.of(Long.parseLong(said.get(0)))
        .flatMap(each -> each.info().command())
        .isPresent()) {
      Thread.sleep(10);
    }
  }

  @Test
  void theSpreadOfTheSpeedUpSpansAllPairsOfRuns() {
    Verification.Timing timing =
        new Verification.Timing(List.of(8.0, 6.0, 12.0), List.of(2.0, 3.0, 1.0));
    assertThat(List.of(timing.lowestSpeedUp(), timing.speedUp(), timing.highestSpeedUp()))
        .containsExactly(2.0, 4.0, 12.0);
  }

  private VerifyOptions.Builder quick() {
    return VerifyOptions.builder().root(directory).flags(List.of("-O0")).runs(1).threads(2);
  }

  private Verification verify(String source, Options options, VerifyOptions.Builder how)
      throws IOException {
    Path path = Files.writeString(directory.resolve("main.c"), source);
    return Verifier.verify(List.of(Heddle.annotate(path, options)), options, how.build());
  }

  /** For each region, its line and how often it was taken and failed. */
  private static List<String> counts(Verification verification) {
    return verification.regions().stream()
        .map(region -> region.loop().line() + ": " + region.taken() + "/" + region.failed())
        .toList();
  }
}
