package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.cc.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The options of {@code heddle cc}. Its work is tested in {@code heddle.cc}. */
class CcTest extends Workspace {
  @Test
  void everyOptionOfTheHelpIsOneThatACallTakes() {
    for (OptionSpec option : new CommandLine(new Cc()).getCommandSpec().options()) {
      List<String> call =
          option.arity().max() == 0
              ? List.of(option.longestName(), "gcc")
              : List.of(option.longestName(), "1", "gcc");

      assertThat(Request.of(call).map(Request::command))
          .as(option.longestName())
          .isEqualTo(
              option.usageHelp() || option.versionHelp()
                  ? Optional.empty()
                  : Optional.of(List.of("gcc")));
    }
  }

  @Test
  void mistakesAreNamed() throws IOException {
    Path source = file("a.c", SOURCE);
    Path object = directory.resolve("a.o");

    assertRefused(heddle("cc"), "cc needs a compiler");
    assertRefused(heddle("cc", "--whole-program", "gcc", "-c", source), "'--whole-program'");
    assertRefused(heddle("cc", "--min-work", "x", "gcc", "-c", source, "-o", object), "'x'");
    assertRefused(heddle("cc", "gcc", "-DS=caf" + (char) 0xfffd), "the locale's encoding");
    file("heddle.toml", "version = 1\ntime-limit = 0\n");
    assertRefused(heddle("cc", "gcc", "-c", source, "-o", object), "heddle.toml:2: 'time-limit'");
    assertRefused(heddle("report", directory), "it holds no reports");
  }
}
