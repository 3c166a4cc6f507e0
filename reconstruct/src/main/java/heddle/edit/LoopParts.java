package heddle.edit;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.Optional;

/**
 * The three parts of a loop's header, as its text spells them, without comments. A {@code while} or
 * a {@code do} has only a test.
 */
public record LoopParts(String initializer, String test, String increment, boolean testsFirst) {
  /**
   * Cuts a header at its semicolons. One whose punctuation is in a macro or a literal isn't cut.
   */
  public static Optional<LoopParts> of(SourceText source, Range loop, Range body) {
    String before = withoutComments(source.text(new Range(loop.start(), body.start())));
    String after = withoutComments(source.text(new Range(body.end(), loop.end())));
    if (before.equals("do")) {
      return after.endsWith(";")
          ? inParentheses("while", after.substring(0, after.length() - 1).strip())
              .map(test -> new LoopParts("", test, "", false))
          : Optional.empty();
    }
    return inParentheses("while", before)
        .map(test -> new LoopParts("", test, "", true))
        .or(
            () ->
                inParentheses("for", before)
                    .map(Splitter.on(';').trimResults()::splitToList)
                    .filter(parts -> parts.size() == 3)
                    .map(parts -> new LoopParts(parts.get(0), parts.get(1), parts.get(2), true)))
        .filter(parts -> after.isEmpty());
  }

  private static Optional<String> inParentheses(String keyword, String text) {
    String rest = text.startsWith(keyword) ? text.substring(keyword.length()).strip() : "";
    boolean plain = text.chars().noneMatch(c -> "\"'{#\\".indexOf(c) >= 0);
    return plain && rest.startsWith("(") && rest.endsWith(")")
        ? Optional.of(rest.substring(1, rest.length() - 1).strip())
        : Optional.empty();
  }

  private static String withoutComments(String text) {
    StringBuilder code = new StringBuilder(text);
    Lists.reverse(Comments.of(text))
        .forEach(comment -> code.replace(comment.start(), comment.end(), " "));
    return CharMatcher.whitespace().trimAndCollapseFrom(code, ' ');
  }
}
