package heddle.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Execution;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code heddle.toml}. */
class SettingsTest extends Workspace {
  @Test
  void theSettingsAboveAnInputAreDefaultsAndTheCommandLineWins() throws IOException {
    file(
        "heddle.toml",
        """
        version = 1
        target = "openacc"
        acc-kernels = true
        min-work = 0
        exact-float = true
        flags = ["-I", "include", "-DAT=i"]
        """);
    file("include/real.h", "typedef double real;\n");
    Path source =
        file(
            "src/deep/a.c",
            """
            #include <real.h>
            void f(int n, real *a) { for (int i = 0; i < n; i++) a[AT] = i; }
            real g(int n, real *a) { real s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
            """);

    assertThat(heddle(source).out()).containsOnlyOnce("#pragma acc kernels");
    assertThat(heddle(source, "--target", "openmp", "--no-exact-float", "-DAT=i/2").out())
        .containsOnlyOnce(DIRECTIVE)
        .contains("reduction(+ : s)");
    assertThat(heddle(source, "--no-config").err()).contains("'real.h' file not found");
  }

  @Test
  void excludedFilesAreInputsOnlyByName() throws IOException {
    Path settings =
        file(
            "heddle.toml",
            """
            version = 1
            paths = ["."]
            whole-program = true
            exclude = ["vendor/", "*_gen.c", "/top.c", "src/**/old.c"]
            """);
    List<Path> excluded = new ArrayList<>();
    for (String name :
        List.of("src/vendor/x/a.c", "a_gen.c", "top.c", "src/old.c", "src/x/old.c")) {
      excluded.add(file(name, SOURCE));
    }
    Path kept = file("src/top.c", SOURCE);

    Execution run = heddle("--config", settings, "--in-place");

    assertThat(run.err()).contains("--whole-program is off", "in 1 file");
    assertThat(kept).content().contains(DIRECTIVE);
    assertThat(excluded).allSatisfy(file -> assertThat(file).hasContent(SOURCE));
    assertThat(heddle(excluded.get(0)).out()).contains(DIRECTIVE);
    assertRefused(heddle(directory.resolve("src/vendor"), "--diff"), "excludes every input");
  }

  @Test
  void settingsAndSourcesAreReadAsEditorsSaveThem() throws IOException {
    String mark = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
    file(
        "é t/heddle.toml",
        (mark + "version = 1 # réglages\r\n\r\ndatabase = 'out'").getBytes(ISO_8859_1));
    file(
        "é t/out/compile_commands.json",
        "\uFEFF[\r\n{\"directory\": \"..\", \"file\": \"ç a.c\", \"command\": \"cc -DR=double\"}\r\n]");
    String text = "/* été */\n" + SOURCE.replace("double", "R").strip();
    byte[] bytes = (mark + text.replace("\n", "\r\n")).getBytes(ISO_8859_1);
    Path source = file("é t/ç a.c", bytes);

    assertThat(heddle(source, "--in-place").err()).contains("annotated 1 of 2 loops");
    assertThat(heddle("strip", source, "--in-place").status()).isZero();
    assertThat(source).hasBinaryContent(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          min_work = 1            | unknown key 'min_work'; the keys are
          [heddle]                | unknown key 'heddle'
          min-work = -1           | 'min-work' must be 0 or more
          min-work = "9"          | 'min-work' must be a whole number
          target = "opencl"       | unknown target 'opencl'; choose from
          target = openmp         | not valid TOML
          version = 1             | not valid TOML
          acc-kernels = true      | 'acc-kernels' needs
          exact-float = 1         | 'exact-float' must be true or false
          flags = "-O2"           | 'flags' must be a list of strings
          flags = ["-DA -DB"]     | give each word
          flags = ["@none"]       | cannot use the response file
          exclude = ["a[", "b"]   | bad pattern 'a['
          paths = [""]            | 'paths' has an empty string
          """)
  void aBadSettingIsRefusedWithItsLine(String line, String cause) throws IOException {
    file("heddle.toml", "version = 1\n\n" + line + "\n");
    assertRefused(heddle(file("a.c", SOURCE)), "heddle.toml:3: " + cause);
  }

  @Test
  void theVersionIsCheckedFirst() throws IOException {
    Path source = file("a.c", SOURCE);
    file("heddle.toml", "novelty = 1\nversion = 2\n");
    assertRefused(heddle(source), "heddle.toml:2: this Heddle reads only version 1");
    file("heddle.toml", "");
    assertRefused(heddle(source), "needs the line `version = 1`");
  }

  @Test
  void inputsOfTwoProjectsAreRefused() throws IOException {
    file("a/heddle.toml", "version = 1");
    file("b/heddle.toml", "version = 1");
    file("a/a.c", SOURCE);
    file("b/b.c", SOURCE);
    assertRefused(heddle(directory.resolve("a"), directory.resolve("b"), "--diff"), "--config");
  }
}
