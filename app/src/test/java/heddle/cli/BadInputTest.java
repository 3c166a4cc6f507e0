package heddle.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.testing.Execution;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BadInputTest extends Workspace {
  @Test
  void aMissingFile() {
    assertRefused(heddle(directory.resolve("a.c")), "a.c: error: no such file or directory");
  }

  @Test
  void aBinaryFile() throws IOException {
    assertRefused(heddle(file("a.c", new byte[] {0x7f, 'E', 'L', 'F', 0})), "binary file");
  }

  @Test
  void utf16() throws IOException {
    assertRefused(heddle(file("a.c", SOURCE.getBytes(UTF_16))), "convert it to UTF-8");
  }

  @Test
  void aFilePastTheSizeLimit() throws IOException {
    assertRefused(heddle(file("a.c", " ".repeat((16 << 20) + 1))), "limit of 16 MiB");
  }

  @Test
  void aPipe() {
    Execution.of(directory, Map.of(), List.of("mkfifo", "a.c")).succeeded();
    assertRefused(heddle(directory.resolve("a.c")), "not a regular file");
  }

  @Test
  void aNameInAnotherEncoding() throws IOException {
    file("a.c", SOURCE);
    Execution.of(directory, Map.of(), List.of("bash", "-c", "mv a.c $'gr\\xf6\\xdfe.c'"))
        .succeeded();
    Execution run = heddle(directory, "--in-place");
    assertThat(run.err()).contains("its path isn't valid UTF-8; rename it");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void anUnreadableFile() throws IOException {
    Path input = Files.setPosixFilePermissions(file("a.c", SOURCE), Set.of());
    assertRefused(unprivileged(input, input.toString()), "permission denied");
  }

  @Test
  void aReadOnlyFile() throws IOException {
    Path input =
        Files.setPosixFilePermissions(
            file("a.c", SOURCE), PosixFilePermissions.fromString("r--r--r--"));
    assertRefused(
        unprivileged(input, input.toString(), "--in-place"), "cannot write: permission denied");
    assertThat(input).hasContent(SOURCE);
  }

  /** Runs Heddle so that the permissions of a write-protected file bind it, even as root. */
  private Execution unprivileged(Path file, String... arguments) {
    if (!Files.isWritable(file)) {
      return heddle((Object[]) arguments);
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                "setpriv",
                "--bounding-set=-dac_override,-dac_read_search",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments));
    return Execution.of(directory, Map.of(), command);
  }

  @Test
  void anOutputThatCannotBeCreated() throws IOException {
    Path input = file("a.c", SOURCE);
    assertRefused(
        heddle(input, "-o", directory.resolve("missing/b.c")),
        "b.c: error: cannot write: no such file");
    assertRefused(
        heddle(input, "-o", directory.resolve("b.c"), "--report", input.resolve("r.json")),
        "r.json: error: cannot write: not a directory");
  }

  @Test
  void aFullStandardOutput() throws IOException {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertThat(Main.run(List.of(file("a.c", SOURCE).toString()), full, err)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).hasLineCount(1).contains("no space left on device");
  }

  @Test
  void badFilesShowTheirCausesAndTheBatchGoesOn() throws IOException {
    Path out = directory.resolve("out");
    Path report = directory.resolve("report.json");
    Execution run =
        heddle(
            file("a.c", "int f(void) { return oops; }\n"),
            directory.resolve("b.c"),
            file("c.c", SOURCE),
            "-o",
            out,
            "--report",
            report);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err())
        .containsSubsequence(
            "a.c:1:22: error: ", "oops", "b.c: error: no such file", "in 1 file; 2 errors");
    assertThat(out.toFile().list()).containsExactly("c.c");
    assertThat(report).content().contains("bad-input", "oops");
  }

  @Test
  void noNameOfAnInputIsOverwritten() throws IOException {
    Path input = file("a.c", SOURCE);
    Path symbolic = Files.createSymbolicLink(directory.resolve("symbolic.json"), input);
    Path hard = Files.createLink(directory.resolve("hard.json"), input);
    Path linkedDirectory = Files.createSymbolicLink(directory.resolve("again"), directory);
    for (Object output :
        List.of(input, symbolic, hard, directory, linkedDirectory, directory + "/missing/../")) {
      assertRefused(heddle(input, "-o", output), "would overwrite the input");
    }
    assertRefused(heddle(directory, "-o", directory), "would overwrite the input");
    assertRefused(heddle(input, "--report", symbolic), "would overwrite the input");
    assertThat(input).hasContent(SOURCE);
  }

  @Test
  void controlCharactersAreShownAndNotSent() throws IOException {
    assertRefused(heddle(directory.resolve("\033[2J\n.c")), "<U+001B>[2J<U+000A>.c");
    assertThat(heddle(file("a.c", "#error oops \033[2J\n")).err())
        .contains("oops")
        .doesNotContain("\033");
  }
}
