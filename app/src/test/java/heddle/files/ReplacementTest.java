package heddle.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplacementTest {
  private static final byte[] NEW = "new".getBytes(UTF_8);

  @TempDir Path directory;

  @Test
  void aReaderKeepsTheOldContentsAndNothingIsLeftBehind() throws IOException {
    Path file = Files.writeString(directory.resolve("a.c"), "old");
    try (InputStream reader = Files.newInputStream(file)) {
      Replacement.write(file, NEW);
      assertThat(reader).hasContent("old");
    }
    assertThat(file).hasContent("new");
    assertThat(directory.toFile().list()).containsExactly("a.c");
  }

  @Test
  void keepsPermissions() throws IOException {
    Path file = Files.writeString(directory.resolve("a.c"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrw----"));
    Replacement.write(file, NEW);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rwxrw----");
  }

  @Test
  void aNewFileGetsTheUsualPermissions() throws IOException {
    Replacement.write(directory.resolve("a.c"), NEW);
    assertThat(Files.getPosixFilePermissions(directory.resolve("a.c")))
        .isEqualTo(Files.getPosixFilePermissions(Files.createFile(directory.resolve("usual"))));
  }

  @Test
  void followsALinkEvenToAFileThatIsMissing() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link.c"), Path.of("a.c"));
    Replacement.write(link, NEW);
    assertThat(link).isSymbolicLink();
    assertThat(directory.resolve("a.c")).hasContent("new");
  }

  @Test
  void refusesACircleOfLinks() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("a.c"), Path.of("a.c"));
    assertThatIOException()
        .isThrownBy(() -> Replacement.write(link, NEW))
        .withMessageContaining("symbolic links");
  }
}
