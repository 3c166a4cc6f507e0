package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.util.List;

/**
 * The comments that delimit what Heddle inserts. Files in the field carry them, so they can only be
 * added to.
 */
final class Markers {
  /** Ends a line that is wholly inserted: a preprocessor line or a lone brace. */
  static final String LINE = "/* heddle */";

  /** With a hash, opens a run of whole lines that holds a copy of the user's code. */
  static final String COPY = "/* heddle copy ";

  /** Closes the last line of that run. */
  static final String END = "/* heddle end */";

  /** With a hash, opens a span that starts in the middle of one of the user's lines. */
  static final String INLINE = "/* heddle inline ";

  /** Closes that span. */
  static final String RESUME = "/* heddle resume */";

  static final String CLOSE = " */";

  private static final int HASH_DIGITS = 6;

  private Markers() {}

  /** The hash of a span. It ignores spacing, so that the span survives a formatter. */
  static String hash(String span) {
    String tokens = CharMatcher.anyOf(" \t\r\n\f\\").removeFrom(span);
    return Hashing.sha256().hashString(tokens, ISO_8859_1).toString().substring(0, HASH_DIGITS);
  }

  /** Whether a comment is one of these. */
  static boolean isOne(String comment) {
    return List.of(LINE, END, RESUME).contains(comment)
        || opens(comment, COPY)
        || opens(comment, INLINE);
  }

  /** Whether a comment is an opening marker of one kind, with a hash. */
  static boolean opens(String comment, String prefix) {
    return comment.startsWith(prefix)
        && comment.length() > prefix.length() + CLOSE.length()
        && isHash(comment.substring(prefix.length(), comment.length() - CLOSE.length()));
  }

  private static boolean isHash(String text) {
    return text.length() == HASH_DIGITS && CharMatcher.anyOf("0123456789abcdef").matchesAllOf(text);
  }
}
