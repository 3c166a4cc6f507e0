package heddle.clang;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Tells the C in an HMPP directive from the directive's own words. */
final class HmppTokens {
  private HmppTokens() {}

  /** The same line with the tokens in each string of a condition, in parentheses. */
  static List<Token> withOpenConditions(List<Token> line, UnaryOperator<List<Token>> expand) {
    List<Token> tokens = new ArrayList<>();
    for (int at = 0; at < line.size(); at++) {
      Token token = line.get(at);
      List<Token> value = isValueOf("cond", line, at) ? expand.apply(List.of(token)) : List.of();
      if (value.size() == 1 && value.get(0).isString()) {
        String string = value.get(0).text();
        String code = string.substring(1, string.length() - 1).replace('\t', ' ');
        for (Token own : PragmaTokens.split("(" + code + ")")) {
          tokens.add(new Token(own.text(), token.place(), token.end(), own.spaced(), List.of()));
        }
      } else {
        tokens.add(token);
      }
    }
    return tokens;
  }

  /**
   * Whether a word stays as it is, though it has an expansion. A plain compiler ignores the line,
   * so programs have macros such as {@code true}, {@code size} and {@code CUDA}.
   */
  static boolean isKeyword(List<Token> line, int at, List<Token> expansion) {
    int depth = 0;
    boolean inCondition = false;
    for (int i = 0; i <= at; i++) {
      String text = line.get(i).text();
      depth += "([{".contains(text) ? 1 : ")]}".contains(text) ? -1 : 0;
      inCondition = isValueOf("cond", line, i) || (inCondition && !",;".contains(text));
    }
    return depth == 0
        && !inCondition
        && (line.get(at - 1).is(".")
            || (at + 1 < line.size() && line.get(at + 1).is("="))
            || expansion.isEmpty()
            || !Character.isJavaIdentifierStart(expansion.get(0).text().charAt(0)));
  }

  private static boolean isValueOf(String clause, List<Token> line, int at) {
    return at > 1
        && line.get(at - 1).is("=")
        && Ascii.equalsIgnoreCase(line.get(at - 2).text(), clause);
  }
}
