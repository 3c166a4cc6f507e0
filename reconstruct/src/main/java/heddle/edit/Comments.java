package heddle.edit;

import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.List;

/** Finds the comments of C or C++ text, and so tells them from look-alikes in literals. */
public final class Comments {
  private static final int MAX_RAW_DELIMITER = 16;

  private Comments() {}

  public static List<Range> of(String text) {
    List<Range> comments = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      int end = at + 1;
      if (text.startsWith("/*", at)) {
        end = after(text, "*/", at + 2);
        comments.add(new Range(at, end));
      } else if (text.startsWith("//", at)) {
        end = endOfLine(text, at, '\n');
        comments.add(new Range(at, end));
      } else if (text.startsWith("R\"", at) && isRawString(text, at)) {
        int open = text.indexOf('(', at);
        end = after(text, ")" + text.substring(at + 2, open) + "\"", open);
      } else if (c == '"' || (c == '\'' && !isDigitSeparator(text, at))) {
        end = Math.min(text.length(), endOfLine(text, at + 1, c) + 1);
      }
      at = end;
    }
    return comments;
  }

  private static int after(String text, String closer, int from) {
    int found = text.indexOf(closer, from);
    return found < 0 ? text.length() : found + closer.length();
  }

  /** The first stop or line end that no backslash escapes. */
  private static int endOfLine(String text, int from, char stop) {
    int at = from;
    while (at < text.length() && ("\r\n" + stop).indexOf(text.charAt(at)) < 0) {
      at += text.startsWith("\\\r\n", at) ? 3 : text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at, text.length());
  }

  private static boolean isRawString(String text, int at) {
    int open = text.indexOf('(', at);
    return List.of("", "L", "u", "U", "u8").contains(wordBefore(text, at))
        && open > 0
        && open - at - 2 <= MAX_RAW_DELIMITER;
  }

  private static boolean isDigitSeparator(String text, int at) {
    String word = wordBefore(text, at);
    return !word.isEmpty() && !List.of("L", "u", "U", "u8").contains(word);
  }

  private static String wordBefore(String text, int end) {
    int start = end;
    while (start > 0 && Character.isJavaIdentifierPart(text.charAt(start - 1))) {
      start--;
    }
    return text.substring(start, end);
  }
}
