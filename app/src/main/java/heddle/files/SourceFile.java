package heddle.files;

import com.google.common.primitives.Bytes;
import heddle.api.Failure;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/** Reads an input, and tells source text from what can't be. */
public final class SourceFile {
  private static final int MAX_MEBIBYTES = 16;
  private static final int MAX_BYTES = MAX_MEBIBYTES << 20;
  private static final char UNDECODED = (char) 0xfffd;

  private SourceFile() {}

  /** A file's bytes, but of one that is too large only enough for {@link #objection} to see it. */
  public static byte[] read(Path path) throws IOException {
    // Java decodes what it can of a name, and the result names another file or none.
    String name = path.toAbsolutePath().toString();
    if (name.indexOf(UNDECODED) >= 0 && !new File(name).exists()) {
      throw new IOException(
          "its path isn't valid "
              + System.getProperty("native.encoding")
              + "; rename it, or set LC_ALL to a locale with its encoding");
    }
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    // Opening a pipe could wait for ever.
    if (!attributes.isRegularFile()) {
      throw new IOException(attributes.isDirectory() ? "is a directory" : "not a regular file");
    }
    try (InputStream in = Files.newInputStream(path)) {
      return in.readNBytes(MAX_BYTES + 1);
    }
  }

  /** Why these bytes aren't worth handing to a compiler, if they aren't. */
  public static Optional<Failure> objection(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      return Optional.of(Failure.limit("larger than the limit of " + MAX_MEBIBYTES + " MiB"));
    }
    if (!Bytes.contains(bytes, (byte) 0)) {
      return Optional.empty();
    }
    return Optional.of(
        Failure.badInput(
            hasUtf16Mark(bytes)
                ? "UTF-16 text, which Clang can't read; convert it to UTF-8"
                : "binary file, or UTF-16 text: it has NUL bytes"));
  }

  private static boolean hasUtf16Mark(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    return mark == 0xfffe || mark == 0xfeff;
  }
}
