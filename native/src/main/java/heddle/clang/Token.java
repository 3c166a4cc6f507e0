package heddle.clang;

import java.util.List;

/**
 * A preprocessing token.
 *
 * @param text without line continuations
 * @param place where it is spelled
 * @param end the offset after its last byte
 * @param spaced whether white space or a comment comes before it
 * @param via the macros whose expansion it came out of, the innermost first
 */
record Token(String text, Place place, int end, boolean spaced, List<Macro> via) {
  int start() {
    return place.offset();
  }

  boolean is(String other) {
    return text.equals(other);
  }

  boolean isComment() {
    return text.startsWith("/*") || text.startsWith("//");
  }

  boolean isString() {
    return text.length() > 1 && text.endsWith("\"");
  }

  /** Whether it is a number or a character constant. */
  boolean isNumber() {
    return Character.isDigit(text.charAt(0)) || text.endsWith("'");
  }

  Token withSpace(boolean space) {
    return new Token(text, place, end, space, via);
  }

  /** The tokens' text, with one space wherever the source separates two. */
  static String join(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    for (Token token : tokens) {
      text.append(token.spaced && !text.isEmpty() ? " " : "").append(token.text);
    }
    return text.toString();
  }

  /** The index of the parenthesis that closes the one at {@code open}, or -1 if there is none. */
  static int closing(List<Token> tokens, int open) {
    int depth = 0;
    for (int i = open; i < tokens.size(); i++) {
      depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
      if (depth <= 0) {
        return i > open ? i : -1;
      }
    }
    return -1;
  }
}
