package heddle.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.List;

/**
 * A patch that {@code patch -p1} and {@code git apply} accept.
 *
 * <p>Bytes pass through as Latin-1, and each line keeps its line end, so that any encoding, CRLF
 * and a missing last newline all survive.
 */
public final class UnifiedDiff {
  private static final int CONTEXT_LINES = 3;
  private static final int HEADER_LINES = 2;

  private UnifiedDiff() {}

  /** The patch for one file, given by its relative path; no bytes if nothing changed. */
  public static byte[] of(String path, byte[] before, byte[] after) {
    List<String> old = lines(before);
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            label("a/" + path),
            label("b/" + path),
            old,
            DiffUtils.diff(old, lines(after)),
            CONTEXT_LINES);
    StringBuilder patch = new StringBuilder();
    for (int i = 0; i < diff.size(); i++) {
      String line = diff.get(i);
      patch.append(line);
      if (i < HEADER_LINES || line.startsWith("@@")) {
        patch.append('\n');
      } else if (!line.endsWith("\n")) {
        patch.append("\n\\ No newline at end of file\n");
      }
    }
    return patch.toString().getBytes(ISO_8859_1);
  }

  static List<String> lines(byte[] text) {
    return List.of(new String(text, ISO_8859_1).split("(?<=\n)", 0));
  }

  /** A name as it is if it is one word of ASCII, and otherwise as a C string. */
  private static String label(String name) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : name.getBytes(UTF_8)) {
      boolean plain = b >= ' ' && b <= '~' && b != '"' && b != '\\';
      escaped.append(plain ? Character.toString(b) : String.format("\\%03o", b & 0xff));
    }
    return name.contentEquals(escaped) && !name.contains(" ") ? name : "\"" + escaped + "\"";
  }
}
