package heddle.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a file's lines with one char for each byte. Only a line feed ends one. */
final class Lines implements Closeable {
  private final Reader reader;
  private final List<Pattern> ignored;
  private final char[] buffer = new char[1 << 16];
  private int position;
  private int filled;
  private long number;

  Lines(Path file, List<Pattern> ignored) throws IOException {
    this.reader = Files.newBufferedReader(file, ISO_8859_1);
    this.ignored = ignored;
  }

  /** A line as people and patterns see it. */
  static String decode(String line) {
    return new String(line.getBytes(ISO_8859_1), UTF_8);
  }

  /** The number of the last line read, from 1. Ignored lines count. */
  long number() {
    return number;
  }

  /** The next line that isn't ignored; null at the end. */
  @Nullable String next() throws IOException {
    String line = read();
    while (line != null && isIgnored(line)) {
      line = read();
    }
    return line;
  }

  private boolean isIgnored(String line) {
    return ignored.stream().anyMatch(pattern -> pattern.matcher(decode(line)).find());
  }

  private @Nullable String read() throws IOException {
    number++;
    StringBuilder line = new StringBuilder();
    while (position < filled || fill()) {
      char next = buffer[position++];
      if (next == '\n') {
        return line.toString();
      }
      line.append(next);
    }
    return line.isEmpty() ? null : line.toString();
  }

  private boolean fill() throws IOException {
    Scratch.checkInterrupt();
    position = 0;
    filled = reader.read(buffer);
    return filled > 0;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
