package heddle.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import heddle.bench.Results.Cell;
import heddle.bench.Results.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
  private static final String PROGRAM =
      """
      #include <stdio.h>
      #include <dlfcn.h>
      #include <unistd.h>
      void polybench_timer_start(void), polybench_timer_stop(void);
      int main(void) {
        double big = 1e12, small = 1;
        int count = 2;
        polybench_timer_start();
        KERNEL;
        polybench_timer_stop();
        fprintf(stderr, "%s:", "big");
        fprintf(stderr, "%0.2lf ", big);
        fprintf(stderr, "%s:", "small");
        while (count--) fprintf(stderr, "%0.2lf ", small);
      }
      """;

  @TempDir private Path directory;
  private final StringWriter tables = new StringWriter();
  private final StringWriter log = new StringWriter();

  @Test
  void everyKernelGivesTheSameResultsInEachForm() throws IOException {
    int status =
        bench(
            "--suite",
            "kernels",
            "--sizes",
            "MINI",
            "--runs",
            "1",
            "--variant",
            "serial;flags=-O0",
            "--variant",
            "flat;like=serial;flags=-O0 -DFLAT",
            "--variant",
            "rows;like=serial;flags=-O0 -DROW_POINTERS");

    assertThat(status).as("%s%s", log, tables).isZero();
    assertThat(results().cells()).hasSize(3 * 34).allMatch(cell -> cell.error() == 0);
  }

  @Test
  void eachWayToGoWrongCostsOnlyItsOwnCell() throws IOException {
    Map<String, String> kernels =
        ImmutableMap.of(
            "rounded", "small += 1e-9",
            "wrong", "small += 1e-4",
            "nan", "small = 0 / (small - 1)",
            "short", "count--",
            "crashed", "_exit(3)",
            "endless", "pause()",
            "broken", "}");
    List<String> arguments = suite("");
    arguments.addAll(List.of("--cap", "1", "--runs", "2"));
    for (Map.Entry<String, String> kernel : kernels.entrySet()) {
      Path from =
          write(kernel.getKey() + "/deep/p.c", PROGRAM.replace("KERNEL", kernel.getValue()));
      arguments.add(
          "--variant=" + kernel.getKey() + ";like=serial;from=" + from.getParent().getParent());
    }

    assertThat(bench(arguments)).isEqualTo(1);
    assertThat(results().cells())
        .extracting(Cell::variant, Cell::outcome, Cell::runs)
        .containsExactly(
            tuple("serial", Outcome.RIGHT, 2),
            tuple("rounded", Outcome.RIGHT, 2),
            tuple("wrong", Outcome.WRONG, 2),
            tuple("nan", Outcome.WRONG, 2),
            tuple("short", Outcome.WRONG, 2),
            tuple("crashed", Outcome.FAILED, 1),
            tuple("endless", Outcome.CAPPED, 1),
            tuple("broken", Outcome.UNBUILT, 1));
    assertThat(Files.readAllLines(directory.resolve("out/runs.tsv")))
        .filteredOn(line -> line.contains("\tran\t"))
        .map(line -> Splitter.on('\t').splitToList(line).get(2))
        .containsSubsequence("serial", "rounded", "serial", "rounded");
  }

  @Test
  void aReferenceOfZerosChecksNothing() throws IOException {
    assertThat(bench(suite("big = small = 0"))).isEqualTo(1);
    assertThat(log.toString()).contains("nothing to check");
  }

  @Test
  void theLauncherAnnotatesTheSuiteOnceForAllSizes() throws IOException {
    Path launcher =
        write(
            "launcher",
            """
            #!/bin/sh
            echo "$*" >>"$0.calls"
            sed 's/small = 1;/small = 2;/' "$2" >"$6/p.c"
            """);
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    List<String> arguments = suite("");
    arguments.addAll(List.of("--sizes=LARGE", "--runs=1", "--heddle=" + launcher));
    arguments.add("--variant=exact;like=openmp;heddle=--exact-float;flags=-DX");

    assertThat(bench(arguments)).isEqualTo(1);
    assertThat(results().cells())
        .filteredOn(cell -> cell.variant().equals("exact"))
        .extracting(Cell::size, Cell::error)
        .containsExactly(tuple("MINI", 1.0), tuple("LARGE", 1.0));
    assertThat(Files.readAllLines(directory.resolve("launcher.calls")))
        .singleElement()
        .asString()
        .matches("annotate ./deep/p.c --target openmp -o .* --exact-float -- -I.* -DX");
  }

  @Test
  void aBuildRunsElsewhereAndCountsWhatGoesThroughTheDriver() throws IOException {
    write(
        "driver.c",
        "int cuInit() { return 0; } int cuCtxCreate_v2() { return 0; } int cuMemcpyHtoD_v2() { return 0; }");
    Command.run(directory, List.of("gcc", "-shared", "-fPIC", "driver.c", "-o", "driver.so"))
        .orFail("gcc");
    List<String> arguments =
        suite(
            """
            void *driver = dlopen("%s/driver.so", RTLD_NOW);
            if (((int (*)())dlsym(driver, "cuInit"))(0L)) return 1;
            int (*create)() = dlsym(driver, "cuCtxCreate_v2"), (*copy)() = dlsym(driver, "cuMemcpyHtoD_v2");
            big += create() + copy(0L, 0L, 1000L) + copy(0L, 0L, 24L)
            """
                .formatted(directory));
    arguments.addAll(List.of("build", "--variant=counted;like=serial;flags=-DBENCH_DRIVER"));
    assertThat(bench(arguments)).as("%s", log).isZero();

    Files.move(directory.resolve("out"), directory.resolve("far away"));
    Command.run(directory, List.of("far away/run", "--runs", "3", "--gpu-runs", "2")).orFail("run");
    Files.move(directory.resolve("far away"), directory.resolve("out"));

    assertThat(bench("report")).isZero();
    assertThat(results().cells().get(0).gpu()).isNull();
    Cell counted = results().cells().get(1);
    assertThat(results().cells()).extracting(Cell::runs).containsExactly(3, 2);
    assertThat(counted.gpu().bytesIn()).isEqualTo(1024);
  }

  @Test
  void aCudaProgramsKernelsTakeWhatItsAllocationsAndCopiesDoNot() throws IOException {
    Path library =
        write(
            "cuda.c",
            """
            static int pending;
            int launch() { return pending = 20000; }
            int cudaDeviceSynchronize() { usleep(pending); return pending = 0; }
            int cudaMalloc() { return usleep(20000); }
            int cudaMemcpy() { return cudaDeviceSynchronize(); }
            int cudaMemcpy2D() { return cudaMemcpy(); }
            int cudaFree() { return 0; }
            int cudaFuncGetAttributes() { return 0; }
            """);
    write(
        "cuda/deep/p.c",
        PROGRAM.replace(
            "KERNEL",
            "cudaMalloc(), cudaMemcpy(0L, 0L, 7L, 1), launch(), cudaMemcpy2D(0L, 9L, 0L, 9L, 3L, 5L, 2)"));
    List<String> arguments = suite("");
    String flags =
        "flags=-DBENCH_CUDA -Wl,--wrap=cudaMalloc,--wrap=cudaFree,--wrap=cudaMemcpy,--wrap=cudaMemcpy2D "
            + "-Wl,--wrap=cudaFuncGetAttributes "
            + library;
    arguments.add("--runs=1");
    arguments.add("--variant=gpu;like=serial;from=" + directory + "/cuda;" + flags);
    arguments.add("--variant=host;like=serial;" + flags);

    assertThat(bench(arguments)).as("%s", log).isZero();
    Cell cell = results().cells().get(1);
    assertThat(cell.gpu().kernelSeconds()).isBetween(0.02, cell.seconds() - 0.02);
    assertThat(List.of(cell.gpu().bytesIn(), cell.gpu().bytesOut())).containsExactly(7L, 15L);
    assertThat(results().cells().get(2).gpu()).isNull();
  }

  @Test
  void lanesShareTheProgramsAndALaterRunCanKeepTheirReferences() throws IOException {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    List<String> arguments = suite("");
    write("other/deep/p.c", PROGRAM.replace("KERNEL", "small = 2"));
    arguments.addAll(
        List.of(
            "build",
            "--sizes=SMALL,LARGE",
            "--variant=other;like=serial;from=" + directory + "/other"));
    assertThat(bench(arguments)).isZero();

    String run = "out/run --runs 1 --threads 1 --references kept ";
    Command.run(
            directory,
            List.of(
                "bash",
                "-ec",
                run
                    + "--lanes 2 --only serial -o first; "
                    + run
                    + "--only other; cat first >>out/runs.tsv"))
        .orFail("run");

    assertThat(bench("report", "--baseline=serial")).isEqualTo(1);
    assertThat(results().cells())
        .hasSize(6)
        .allMatch(cell -> cell.runs() == 1)
        .allMatch(cell -> cell.error() == (cell.variant().equals("other") ? 1 : 0));
  }

  @Test
  void aReportTakesMinimaAndLeavesWrongResultsOutOfTheMean() throws Exception {
    write(
        "out/runs.tsv",
        "#\tversion\t2\n"
            + Stream.of(
                    "a serial 0.009 0",
                    "a fast 0.002 0",
                    "a serial 0.008 0",
                    "a fast 0.001 0",
                    "b serial 0.001 0",
                    "b fast 0.002 0",
                    "c serial 0.001 0",
                    "c fast 0.00106 0",
                    "d serial 1 0",
                    "d fast 0.001 0",
                    "d fast 0.002 0.5")
                .map(run -> run.replaceFirst("(\\w+ \\w+)", "LARGE $1 ran") + " 0 0 0 0 0 0\n")
                .collect(joining())
                .replace(' ', '\t'));

    assertThat(bench("report")).isEqualTo(1);
    assertThat(results().mean("LARGE", "fast").orElseThrow().speedup())
        .isCloseTo(Math.cbrt(8 * 0.5 / 1.06), within(1e-9));
    assertThat(tables.toString())
        .contains(
            "| a | 8 | 8x |",
            "| b | 1 | **0.5x** |",
            "| c | 1 | 0.943x |",
            "| wrong by 0.50 |",
            "| 1.56x of 3 |");
    var chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(directory.resolve("out/speedup-LARGE.svg").toFile());
    assertThat(chart.getElementsByTagName("title").getLength()).as("bars").isEqualTo(4);
  }

  @Test
  void badUsageNamesItsCauseAndHarmsNoFile() throws IOException {
    Path precious = write("out/bin/precious", "");
    ImmutableMap.of(
            "--suite=.", "has no utilities/benchmark_list",
            "--programs=gem", "no program is named 'gem'",
            "--variant=icc", "no toolchain is named 'icc'",
            "--variant=../x", "is no name",
            "--variant=serial;heddle=-j1", "doesn't run it",
            "--variant=serial;form=x", "starts with none of",
            "--runs=0", "must be positive",
            "--sizes=MINI", "holds other files")
        .forEach(
            (argument, cause) -> {
              assertThat(
                      argument.startsWith("--suite")
                          ? bench(argument)
                          : bench("--suite=kernels", argument))
                  .isEqualTo(2);
              assertThat(log.toString()).contains(cause);
            });
    assertThat(precious).exists();
    write("out/runs.tsv", "#\tversion\t2\nLARGE\ta\n");
    assertThat(bench("report")).isEqualTo(2);
    assertThat(log.toString()).contains("runs.tsv:2: not a run");
  }

  /** Writes a suite of one program, and gives the arguments for its serial variant. */
  private List<String> suite(String kernel) throws IOException {
    write("suite/utilities/benchmark_list", "./deep/p.c\r\n\r\n");
    write("suite/deep/p.c", PROGRAM.replace("KERNEL", kernel));
    return new ArrayList<>(
        List.of("--suite=" + directory.resolve("suite"), "--sizes=MINI", "--variant=serial"));
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.writeString(directory.resolve(name), text);
  }

  private int bench(String... arguments) {
    return bench(List.of(arguments));
  }

  private int bench(List<String> arguments) {
    return Bench.execute(
        new PrintWriter(tables),
        new PrintWriter(log),
        Stream.concat(Stream.of("-o", directory + "/out"), arguments.stream())
            .toArray(String[]::new));
  }

  private Results results() throws IOException {
    return new ObjectMapper()
        .readValue(directory.resolve("out/results.json").toFile(), Results.class);
  }
}
