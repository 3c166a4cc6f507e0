package heddle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Execution;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.CommandSpec;

class ManualTest extends Workspace {
  @Test
  void theManPageHasEveryCommandAndOption() throws IOException {
    file("heddle.1", Manual.page("1.2"));
    Execution shown =
        Execution.of(
            directory,
            Map.of(),
            List.of("groff", "-ww", "-man", "-Tutf8", "-P-cbou", "-rLL=200n", "heddle.1"));
    assertThat(shown.succeeded().err()).isEmpty();
    String page = shown.out();
    assertThat(page).contains("heddle 1.2", "-o FILE|DIR", "--ignore '^time'").doesNotContain("%n");
    Main.COMMANDS.forEach(
        (name, command) -> {
          assertThat(page).contains("\n   heddle " + name + "\n");
          CommandSpec.forAnnotatedObject(command.get()).options().stream()
              .filter(option -> !option.hidden())
              .forEach(
                  option -> assertThat(page.replace("[no-]", "")).contains(option.longestName()));
        });
  }

  @Test
  void everyCommandsHelpHasExamples() {
    for (String name : Main.COMMANDS.keySet()) {
      assertThat(heddle(name, "--help").succeeded().out())
          .containsSubsequence("Examples:\n", "heddle");
    }
  }

  @Test
  void bashCompletesCommandsOptionsAndFiles() throws IOException {
    file("heddle.bash", Manual.completion());
    file("vector.c", "");
    assertThat(completions("ve")).containsOnly("verify", "vector.c");
    assertThat(completions("vector.c --in")).containsOnly("--in-place");
    assertThat(completions("verify --ts")).containsOnly("--tsan");
    assertThat(completions("--target opena")).containsOnly("openacc");
  }

  private List<String> completions(String typed) {
    String script =
        """
        source heddle.bash
        COMP_WORDS=(heddle $1) COMP_LINE="heddle $1" COMP_CWORD=$(wc -w <<<"$1")
        _complete_heddle
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    return Execution.of(directory, Map.of(), List.of("bash", "-c", script, "bash", typed))
        .succeeded()
        .out()
        .lines()
        .toList();
  }
}
