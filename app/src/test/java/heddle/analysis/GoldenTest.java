package heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.Options;
import heddle.testing.Mode;
import heddle.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Pins how output looks under the default cost model. After an intended change, run this with
 * {@code -Dheddle.golden=update} and read the diff.
 */
class GoldenTest {
  private static final Path GOLDEN = Path.of("src", "test", "resources", "golden");

  @ParameterizedTest
  @EnumSource
  void outputLooksAsItDid(Mode mode) throws IOException {
    Options spelling = mode.options().build();
    Options defaults =
        Options.builder().target(spelling.target()).accKernels(spelling.accKernels()).build();
    String output = Program.read(GOLDEN.resolve("input.c")).annotate(defaults).output().text();
    Path expected = GOLDEN.resolve(mode.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".c");
    if ("update".equals(System.getProperty("heddle.golden"))) {
      Files.writeString(expected, output);
    }
    assertThat(output).as("%s", expected).isEqualTo(Files.readString(expected));
  }
}
