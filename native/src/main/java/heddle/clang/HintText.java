package heddle.clang;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;

/**
 * The words of a comment that addresses Heddle, such as {@code // heddle: apart(a, b) -- why}.
 * Heddle's own markers have no colon, and none of these words.
 *
 * @param names what follows the word in parentheses, without white space
 * @param problem why it can't be understood; empty if it can
 */
record HintText(String word, List<String> names, String problem) {
  static final String OFF = "off";
  static final String APART = "apart";
  static final String PURE = "pure";

  private static final String ADDRESS = "heddle";
  private static final CharMatcher WORD = CharMatcher.forPredicate(Character::isJavaIdentifierPart);
  private static final CharMatcher DECORATION =
      CharMatcher.anyOf("/*!").or(CharMatcher.whitespace());

  /**
   * None for a comment that doesn't address Heddle, which includes prose about it. In a longer
   * comment, such as a function's documentation, each line counts that is a whole, correct hint.
   */
  static List<HintText> in(String comment) {
    List<HintText> lines =
        comment
            .lines()
            .flatMap(line -> of(line).stream())
            .filter(hint -> hint.problem().isEmpty())
            .toList();
    return lines.isEmpty() ? of(comment).stream().toList() : lines;
  }

  private static Optional<HintText> of(String comment) {
    String text = DECORATION.trimFrom(comment);
    if (!text.regionMatches(true, 0, ADDRESS, 0, ADDRESS.length())) {
      return Optional.empty();
    }
    String rest = text.substring(ADDRESS.length()).strip();
    boolean colon = rest.startsWith(":") && !rest.startsWith("::");
    String statement =
        Splitter.on("--").trimResults().splitToList(rest.substring(colon ? 1 : 0)).get(0);
    String word = leadingWord(statement);
    HintText hint = parse(word, statement.substring(word.length()).strip());
    if (colon && text.startsWith(ADDRESS)) {
      return Optional.of(hint);
    }
    return hint.problem().isEmpty()
        ? Optional.of(bad("write `heddle: " + statement + "`, in lower case and with the colon"))
        : Optional.empty();
  }

  static String leadingWord(String text) {
    int end = WORD.negate().indexIn(text);
    return end < 0 ? text : text.substring(0, end);
  }

  private static HintText parse(String word, String rest) {
    return switch (Ascii.toLowerCase(word)) {
      case OFF, PURE ->
          rest.isEmpty()
              ? new HintText(Ascii.toLowerCase(word), List.of(), "")
              : bad("only `--` and a remark may follow `heddle: " + word + "`");
      case APART -> apart(CharMatcher.whitespace().removeFrom(rest));
      case "on" -> bad("there is no `heddle: on`, as `off` covers just one loop or function");
      default -> bad("`heddle: " + word + "` is unknown; write `off`, `apart(a, b)` or `pure`");
    };
  }

  private static HintText apart(String list) {
    List<String> names =
        list.startsWith("(") && list.endsWith(")")
            ? Splitter.on(',').splitToList(list.substring(1, list.length() - 1))
            : List.of();
    return names.size() > 1
            && names.stream().distinct().count() == names.size()
            && names.stream().allMatch(HintText::isName)
        ? new HintText(APART, names, "")
        : bad("`heddle: apart` takes two or more different names, as in `apart(out, grid->cells)`");
  }

  private static boolean isName(String name) {
    return Splitter.on('.')
        .splitToStream(name.replace("->", "."))
        .allMatch(part -> !part.isEmpty() && WORD.matchesAllOf(part));
  }

  private static HintText bad(String problem) {
    return new HintText("", List.of(), problem);
  }
}
