package heddle.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file, and its lines. A line ends in LF, CRLF or a lone CR, as it does for Clang.
 */
public final class SourceText {
  private final byte[] bytes;
  private final int[] lineStarts;

  public SourceText(byte[] bytes) {
    this.bytes = bytes.clone();
    this.lineStarts =
        IntStream.rangeClosed(0, bytes.length)
            .filter(i -> i == 0 || at(i - 1) == '\n' || (at(i - 1) == '\r' && at(i) != '\n'))
            .toArray();
  }

  public int length() {
    return bytes.length;
  }

  /** The byte at an offset, from 0 to 255, or -1 outside the file. */
  public int at(int offset) {
    return offset >= 0 && offset < bytes.length ? bytes[offset] & 0xff : -1;
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public byte[] bytes(Range range) {
    return Arrays.copyOfRange(bytes, range.start(), range.end());
  }

  /** A range as text to show to people. */
  public String text(Range range) {
    return new String(bytes(range), UTF_8);
  }

  /** Where the text starts: after the byte order mark, if there is one. */
  public int start() {
    return at(0) == 0xef && at(1) == 0xbb && at(2) == 0xbf ? 3 : 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SourceText text && Arrays.equals(bytes, text.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  public int lineCount() {
    return lineStarts.length;
  }

  /** The line of an offset, from 1. */
  public int line(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The column of an offset, in bytes from 1. */
  public int column(int offset) {
    return offset - lineRange(line(offset)).start() + 1;
  }

  /** A message about an offset, after its line and its column. */
  public String placed(int offset, String message) {
    return "line " + line(offset) + ", column " + column(offset) + ": " + message;
  }

  /** Text of Heddle's own, with the user's names in UTF-8 as Clang read them, as bytes. */
  public static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** Where a line starts, counting a byte order mark as part of the first. */
  public int lineStart(int line) {
    return line <= lineStarts.length ? lineStarts[line - 1] : bytes.length;
  }

  /** A line without its line end and without a byte order mark. */
  public Range lineRange(int line) {
    int start = Math.max(lineStart(line), start());
    int end = lineStart(line + 1);
    while (end > start && (at(end - 1) == '\n' || at(end - 1) == '\r')) {
      end--;
    }
    return new Range(start, end);
  }
}
