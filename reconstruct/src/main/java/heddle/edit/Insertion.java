package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.List;

/** Bytes to insert before an offset. {@code text} has one char for each byte. */
public record Insertion(int offset, String text) {
  /** Applies insertions. Those at one offset keep their order. */
  public static byte[] apply(byte[] source, List<Insertion> insertions) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    int done = 0;
    for (Insertion insertion :
        insertions.stream().sorted(Comparator.comparingInt(Insertion::offset)).toList()) {
      output.write(source, done, insertion.offset - done);
      output.writeBytes(insertion.text.getBytes(ISO_8859_1));
      done = insertion.offset;
    }
    output.write(source, done, source.length - done);
    return output.toByteArray();
  }
}
