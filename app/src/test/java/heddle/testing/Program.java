package heddle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import heddle.api.FileResult;
import heddle.api.Heddle;
import heddle.api.Options;
import heddle.api.Target;
import heddle.edit.Erasure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The source of one C or C++ program, held in memory. */
public final class Program {
  private final Path path;
  private final byte[] bytes;

  Program(Path path, byte[] bytes) {
    this.path = path.toAbsolutePath();
    this.bytes = bytes.clone();
  }

  public static Program c(String text) {
    return new Program(Path.of("program.c"), text.getBytes(UTF_8));
  }

  public static Program cpp(String text) {
    return new Program(Path.of("program.cpp"), text.getBytes(UTF_8));
  }

  public static Program read(Path path) {
    try {
      return new Program(path, Files.readAllBytes(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Annotates whatever is safe. A failure or a fault in Heddle fails the test. */
  public Annotated annotate(Mode mode) {
    return annotate(mode.options().build());
  }

  /** A failure or a fault in Heddle fails the test. */
  public Annotated annotate(Options options) {
    return succeeded(Heddle.annotate(path, bytes, options));
  }

  /** A failure or a fault in Heddle fails the test. */
  public Annotated translate(Target target) {
    return succeeded(Heddle.translate(path, bytes, Options.builder().target(target).build()));
  }

  /** A failure fails the test. */
  public FileResult check() {
    return succeeded(Heddle.check(path, bytes, Options.builder().build())).result();
  }

  /** Another text for the same file. */
  public Program with(byte[] text) {
    return new Program(path, text);
  }

  private Annotated succeeded(FileResult result) {
    assertThat(result.failure()).as("failure of %s", path).isEmpty();
    assertThat(result.loops()).as("loops of %s", path).noneMatch(loop -> loop.internalFault());
    return new Annotated(result);
  }

  /** A failure fails the test. */
  public Program strip() {
    FileResult result = Heddle.strip(path, bytes);
    assertThat(result.failure()).as("failure of stripping %s", path).isEmpty();
    return new Program(path, result.output());
  }

  /** The same, with what Heddle inserted as the user's own. */
  public Program withoutMarkers() {
    return new Program(path, Erasure.finished(bytes, true));
  }

  /** Another text at the same path. */
  public Program withText(String text) {
    return new Program(path, text.getBytes(UTF_8));
  }

  public Path path() {
    return path;
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public String text() {
    return new String(bytes, UTF_8);
  }

  boolean isC() {
    return path.toString().endsWith(".c");
  }
}
