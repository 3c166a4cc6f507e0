package heddle.hmpp;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The generated plug-ins for CUDA, and the daemon that runs plug-ins over MPI. */
class BackEndsTest {
  @TempDir Path directory;

  @Test
  void kernelsAndHostCodeShareTheRunTimesCopies() throws IOException {
    Translated bodies = Translated.of("bodies.c", directory);
    bodies.run(
        """
        cd codelets
        make -s libheddle.a bodies.mixed.cuda.o bodies.optional.cuda.o CFLAGS=
        for name in bodies.mixed bodies.optional; do
          g++ -std=gnu++17 -shared -fPIC -fvisibility=hidden -include $SOURCES/../cuda/emulator.h \\
            -xc++ $name.kernels.cu -xnone $name.cuda.o -o $name.cuda.so
        done""");

    assertThat(bodies.notes())
        .singleElement()
        .asString()
        .contains("`between`", "where its arrays are");
    Execution run = runBoth(bodies, "");
    assertThat(Translated.traceOf(run))
        .filteredOn(line -> line.contains(": runs "))
        .containsExactly(
            "mixed: runs on cuda 0", "optional: runs on cuda 0", "optional: runs on cuda 0");
    assertThat(run.err()).contains("launches ").doesNotContain("launches 0 ");
    for (String device : List.of("absent", "full")) {
      assertThat(bodies.run("EMULATE=" + device + " ./bodies").out()).isEqualTo(run.out());
    }
    for (String macro : List.of("-DFACTOR=4", "-DOTHER")) {
      assertThat(Translated.traceOf(runBoth(bodies, macro)))
          .contains("mixed: runs the original: a build with other macros than the translation had");
    }
  }

  private static Execution runBoth(Translated bodies, String flags) {
    Execution run =
        bodies.run(
            "gcc " + flags + " bodies.c codelets/libheddle.a -o bodies; HEDDLE_TRACE=1 ./bodies");
    assertThat(run.out()).isEqualTo(bodies.run("gcc " + flags + " original.c; ./a.out").out());
    return run;
  }

  @Test
  void eachOfTwoRanksHasADaemon() throws IOException {
    Translated ranks = Translated.of("ranks.c", directory);
    ranks.run(
        """
        make -s -C codelets libheddle.a openmp mpi CFLAGS=
        mpicc original.c $SOURCES/mpi.c -o original
        mpicc ranks.c $SOURCES/mpi.c codelets/libheddle.a -o ranks""");
    String mpirun =
        "mpirun --allow-run-as-root --host localhost:2 -n 2 --mca pml ob1 --mca btl self,tcp"
            + " --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 ";

    Execution run = ranks.run(mpirun + "-x HEDDLE_TARGET=mpi -x HEDDLE_TRACE=1 ./ranks");

    assertThat(run.out()).isEqualTo(ranks.run(mpirun + "./original").out()).isNotEmpty();
    List<String> trace = Translated.traceOf(run);
    assertThat(trace).filteredOn("daemon: ranks.mv on openmp: ready"::equals).hasSize(2);
    assertThat(trace).filteredOn("mv: runs on mpi 0"::equals).hasSize(8);
    assertThat(trace).filteredOn("mv: upload a, 256 bytes to mpi"::equals).hasSize(4);
  }
}
