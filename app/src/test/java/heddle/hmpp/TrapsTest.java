package heddle.hmpp;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs whose directives, taken at their word, give other results than a plain build. */
class TrapsTest {
  @TempDir Path directory;

  /** The trace of a program on the device of device.c. */
  private List<String> traceOf(String name) throws IOException {
    Translated program = Translated.of(name, directory);
    List<String> lines = Files.readAllLines(Translated.SOURCES.resolve(name));
    assertThat(program.notes())
        .map(note -> note.substring(0, note.indexOf(':')))
        .hasSameElementsAs(
            IntStream.range(0, lines.size())
                .filter(at -> lines.get(at).endsWith("/* warns */"))
                .mapToObj(at -> "line " + (at + 1))
                .toList());

    Execution run =
        program.run(
            """
            cd codelets
            make -s libheddle.a CFLAGS=
            for file in *.openmp.c; do
              gcc -shared -fPIC -I. -DHOST="\\"$file\\"" $SOURCES/device.c -o ${file%%.openmp.c}.cuda.so
            done
            gcc ../%s libheddle.a -o program
            HEDDLE_TARGET=cuda HEDDLE_TRACE=1 ./program"""
                .formatted(name));

    assertThat(run.out()).isEqualTo(program.run("gcc original.c; ./a.out").out());
    return Translated.traceOf(run);
  }

  @Test
  void dataStaysOnADeviceOnlyIfNoOtherNameGetsAtIt() throws IOException {
    List<String> trace = traceOf("interim.c");

    assertThat(trace.subList(0, trace.indexOf("the rest")))
        .filteredOn(line -> line.matches("\\w+: \\w+load [xv],.*"))
        .containsExactly(
            "add: upload x, 32 bytes to cuda",
            "keep: upload v, 32 bytes to cuda",
            "keep: download v, 32 bytes from cuda");
  }

  @Test
  void macrosAndNamesKeepTheirMeaning() throws IOException {
    assertThat(traceOf("spellings.c"))
        .filteredOn(line -> line.endsWith("runs on cuda 0"))
        .hasSize(3);
    assertThat(directory.resolve("codelets/spellings.either.2.openmp.c"))
        .content()
        .contains("i < ((int)4)");
  }
}
