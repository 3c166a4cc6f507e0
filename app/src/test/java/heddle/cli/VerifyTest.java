package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyTest extends Workspace {
  /** A program with a guarded loop on line 6. {@code PARALLEL} is 1 in the output's build only. */
  private static String program(String statements) {
    return """
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        double a[400000], b[400000];
        void twice(int n, double *out, const double *in) {
          for (int i = 0; i < n; i++) out[i] = 2 * in[i] + 1;
        }
        #ifdef _OPENMP
        #define PARALLEL 1
        #else
        #define PARALLEL 0
        #endif
        void another_caller(void) { twice(1, a, b); }
        int main(int count, char **words) {
        """
        + statements
        + "\nreturn 0;\n}\n";
  }

  private static final String WORK = "twice(400000, a, b); printf(\"%g\\n\", a[9]);";

  private Execution verify(String statements, Object... more) throws IOException {
    return verifyFile(file("main.c", program(statements)), more);
  }

  private Execution verifyFile(Path source, Object... more) {
    return heddle(
        Stream.concat(
                Stream.of(
                    "verify",
                    source,
                    "--root",
                    directory,
                    "--cc",
                    "gcc",
                    "--runs",
                    1,
                    "--threads",
                    2),
                Stream.of(more))
            .toArray());
  }

  @Test
  void aPassGivesGuardsAndSpeedUp() throws IOException {
    Execution run =
        verify(
            WORK + "twice(3, a, b); printf(\"pid %d\\n%.9f\\n\", getpid(), 1 + PARALLEL * 1e-8);",
            "--ignore",
            "^pid",
            "--runs",
            2,
            "--report",
            directory.resolve("report.json"));
    assertThat(run.err())
        .contains("main.c:6:3: guard taken 1 time, failed 1 time", "speed-up: ", "over 2 runs")
        .endsWith(
            "passed: same results in 2 lines, with 1 number off by at most 1.0e-08 (relative)\n");
    assertThat(run.status()).isZero();
    JsonNode measured =
        new ObjectMapper().readTree(directory.resolve("report.json").toFile()).get("measurements");
    assertThat(measured.at("/outcome").asText()).isEqualTo("passed");
    assertThat(measured.at("/outputsEqual").asBoolean()).isTrue();
    assertThat(measured.at("/timing/runs").asInt()).isEqualTo(2);
    assertThat(measured.at("/loops/0/line").asInt()).isEqualTo(6);
    assertThat(measured.at("/loops/0/guard/failed").asInt()).isEqualTo(1);
  }

  @Test
  void differentResultsAreAFault() throws IOException {
    Execution run = verify("fprintf(stderr, \"same\\nsum %d\\n\", 7 + PARALLEL);");
    assertThat(run.err())
        .contains(
            "fault: the results differ at line 2 of standard error",
            "original: sum 7",
            "output:   sum 8")
        .doesNotContain("speed-up", "passed");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aCrashIsAFault() throws IOException {
    Path report = directory.resolve("report.json");
    Execution run =
        verify("if (PARALLEL) { fputs(\"last words\", stderr); abort(); }", "--report", report);
    assertThat(run.err()).contains("fault: the output is ended by SIGABRT", "last words");
    assertThat(heddle("report", report).out()).contains("verification: failed\n", "\nlast words\n");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void anOriginalThatCannotServeAsReferenceIsNoFaultOfTheOutput() throws IOException {
    assertError(verify("void lost(void); lost();"), "the original doesn't build", "lost");
    assertError(verify("return 4;"), "the original exits with status 4");
    assertError(
        verify("printf(\"%d\\n\", getpid());"), "two runs of the original differ", "--ignore");
    assertError(
        verify("", "--build", "sleep 600", "--run", "true", "--timeout", 0.1),
        "takes more than 0.1 s");
    assertError(verify("", "--cc", "no-such-compiler"), "no-such-compiler");
    assertError(verify("", "--parallel-flags=-fno-such-flag"), "even the original doesn't build");
    assertError(verify("", "--tsan"), "`gcc` is not Clang");
  }

  @Test
  void anEmptyPassSaysWhy() throws IOException {
    assertThat(verify("twice(3, a, b);").succeeded().err())
        .contains("the program printed nothing", "every guard failed", "the pass is empty");
    assertThat(verify(WORK, "--threads", 1).succeeded().err())
        .contains("there was one thread", "the pass is empty");
    assertThat(verify(WORK, "--build", "gcc main.c", "--run", "./a.out").succeeded().err())
        .contains("the build must use $CC", "the pass is empty");
  }

  @Test
  void usersCommandsRunInACopyThatNoLinkLeadsOutOf(@TempDir Path outside) throws IOException {
    Path source = file("main.c", program(WORK));
    Path result = file("data/result", "old");
    Path far = Files.writeString(outside.resolve("far"), "far");
    Files.createSymbolicLink(directory.resolve("near"), result);
    Files.createSymbolicLink(directory.resolve("away"), outside);
    Files.createSymbolicLink(outside.resolve("circle"), outside);
    file("build/CMakeCache.txt", "");
    Execution run =
        verifyFile(
            source,
            "--build",
            "test ! -e build && $CC main.c -o app",
            "--run",
            "./app > near && cat away/far && echo changed > away/far",
            "--compare",
            "data/result");
    assertThat(run.err())
        .contains("guard taken 1 time")
        .endsWith("passed: same results in 2 lines\n");
    assertThat(source).hasContent(program(WORK));
    assertThat(result).hasContent("old");
    assertThat(far).hasContent("far");
    assertThat(directory.resolve("app")).doesNotExist();
  }

  @Test
  void aDatabaseGivesTheFilesAndTheirFlagsButNotTheBuild() throws IOException {
    file("main.c", program("twice(SIZE, a, b); puts(\"done\");"));
    Path database =
        file(
            "compile_commands.json",
            "[{\"directory\": \""
                + directory
                + "\", \"file\": \"main.c\", \"command\": \"cc -DSIZE=400000 -c main.c\"}]");
    List<Object> common = List.of("verify", "-p", database, "--root", directory, "--runs", 1);
    assertError(heddle(common.toArray()), "doesn't say how to link");
    Stream<String> commands = Stream.of("--build", "$CC -DSIZE=400000 main.c", "--run", "./a.out");
    assertThat(heddle(Stream.concat(common.stream(), commands).toArray()).succeeded().err())
        .contains("main.c:6:3: guard taken 1 time");
  }

  @Test
  void aFileThatTheRunDoesNotWriteIsNotCompared() throws IOException {
    file("stale", "from an earlier run");
    assertError(verify("", "--compare", "stale"), "the original doesn't write stale");
  }

  @Test
  void namesAndArgumentsStayText() throws IOException {
    Path source =
        file("-o $(x) 'é\".c", program(WORK + "if (count != 2 || words[1][2] != '$') return 5;"));
    assertThat(verifyFile(source, "--arg", "-h$HOME; *", "--flags", "-DX -O0").succeeded().err())
        .contains("guard taken 1 time");
  }

  @Test
  void theProfileGivesACalleesTimeToTheLoopThatCallsIt() throws IOException {
    Path source =
        file(
            "main.c",
            """
            #include <stdio.h>
            #include <time.h>
            __attribute__((noinline)) static void work(void) {
              clock_t start = clock();
              do {} while (clock() - start < CLOCKS_PER_SEC / 50);
            }
            static void step(void) { work(); }
            int main(void) {
              for (int i = 0; i < 5; i++) {
                step();
                puts("done");
              }
              return 0;
            }
            """);
    assertThat(verifyFile(source, "--profile").succeeded().err())
        .contains(
            "main.c:9:3 in main",
            "main.c:5:3 in work",
            "hottest refusal",
            "to unblock it: ",
            "0.0% of the serial run");
  }

  @Test
  void badUsageIsRefusedBeforeAnythingRuns() throws IOException {
    assertRefused(verify("", "--build", "make"), "a build command needs a run command");
    assertRefused(verify("", "--build", "make", "--run", "x", "--flags=-O3"), "--flags");
    assertRefused(verify("", "--run", "x", "--arg", "1"), "the arguments belong in it");
    assertRefused(verify("", "--ignore", "("), "is not a regular expression");
    assertRefused(verify("", "--tolerance", "NaN"), "a tolerance must be");
    assertRefused(verify("", "--runs", 0), "1 or more");
    assertRefused(verify("", "--timeout", 0), "more than 0");
    assertRefused(verify("", "--compare", "../x"), "below it");
    assertRefused(verifyFile(directory.resolve("missing.c")), "no such file");
  }

  private static void assertError(Execution run, String... causes) {
    assertThat(run.err()).contains(causes).doesNotContain("Exception", "fault:");
    assertThat(run.status()).isEqualTo(2);
  }
}
