package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.List;

/**
 * Takes directives and markers out of a file. A directive is first blanked out, so that every
 * offset stays valid, and the blanks go once all is inserted: also from the copies that hold them
 * by then.
 */
public final class Erasure {
  /** Starts a comment that stands for erased text. */
  private static final String BLANK = "/*\u0001";

  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t");

  private Erasure() {}

  /** The same text with blanks for some ranges. The comments in those stay. */
  public static SourceText blanked(SourceText source, List<Range> ranges) {
    StringBuilder text = new StringBuilder(new String(source.bytes(), ISO_8859_1));
    for (Range range : ranges) {
      int from = range.start();
      for (Range comment : Comments.of(text.substring(range.start(), range.end()))) {
        blank(text, from, range.start() + comment.start());
        from = range.start() + comment.end();
      }
      blank(text, from, range.end());
    }
    return new SourceText(text.toString().getBytes(ISO_8859_1));
  }

  private static void blank(StringBuilder text, int from, int to) {
    int length = SPACE.trimTrailingFrom(text.substring(from, to)).length();
    int inside = length - BLANK.length() - Markers.CLOSE.length();
    text.replace(
        from,
        from + length,
        inside < 0 ? " ".repeat(length) : BLANK + " ".repeat(inside) + Markers.CLOSE);
  }

  /**
   * A text without its blanks.
   *
   * @param adopted whether Heddle's markers go too, which makes what they marked the user's own
   */
  public static byte[] finished(byte[] bytes, boolean adopted) {
    String text = new String(bytes, ISO_8859_1);
    StringBuilder kept = new StringBuilder();
    int done = 0;
    for (Range comment : Comments.of(text)) {
      String content = text.substring(comment.start(), comment.end());
      if (content.startsWith(BLANK) || (adopted && Markers.isOne(content))) {
        kept.append(text, done, comment.start());
        done = close(kept, text, comment.end());
      }
    }
    return kept.append(text, done, text.length()).toString().getBytes(ISO_8859_1);
  }

  /** Closes the gap that a comment leaves, or drops its line. Returns where the text goes on. */
  private static int close(StringBuilder kept, String text, int end) {
    int start = kept.length();
    while (start > 0 && SPACE.matches(kept.charAt(start - 1))) {
      start--;
    }
    int next = end;
    while (next < text.length() && SPACE.matches(text.charAt(next))) {
      next++;
    }
    boolean first = start == 0 || "\r\n".indexOf(kept.charAt(start - 1)) >= 0;
    if (next < text.length() && "\r\n".indexOf(text.charAt(next)) < 0) {
      if (!first && start == kept.length()) {
        kept.append(' ');
      }
      return next;
    }
    kept.setLength(start);
    return first ? Math.min(text.length(), next + (text.startsWith("\r\n", next) ? 2 : 1)) : next;
  }

  /** How the first line of a file ends. */
  public static String lineEndOf(SourceText source) {
    return source.lineCount() < 2
        ? "\n"
        : source.text(new Range(source.lineRange(1).end(), source.lineStart(2)));
  }
}
