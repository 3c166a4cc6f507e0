package heddle.emit.codelet;

import com.google.common.collect.ImmutableSet;
import heddle.syntax.CodeletText.Parameter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Makes the host's code in a CUDA plug-in fetch each array that it names. Only the macros that take
 * an array for its address alone are exempt, so a pointer that is derived from one is covered too.
 */
final class HostUses {
  private static final ImmutableSet<String> BY_ADDRESS =
      ImmutableSet.of("HEDDLE_MAP", "HEDDLE_DEVICE", "HEDDLE_APART", "HEDDLE_SAME");

  /** The text is Heddle's own: its macros are expanded, but for those that an emitter wrote. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)/\\*.*?\\*/|\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'|[\\w$\\x80-\\xff]+|--|->|\\S");

  private HostUses() {}

  static String marked(String annotated, List<Parameter> parameters) {
    int body = annotated.lastIndexOf(Plugin.BODY) + Plugin.BODY.length();
    List<String> arrays =
        parameters.stream().map(each -> each.isArray() ? each.name() : "").toList();
    List<MatchResult> tokens =
        TOKEN
            .matcher(annotated)
            .region(body, annotated.length())
            .results()
            .filter(token -> !token.group().startsWith("/*"))
            .toList();
    StringBuilder out = new StringBuilder(annotated.substring(0, body));
    out.append("\n  __attribute__((unused)) unsigned long long heddle_fetched = 0;");
    Deque<String> calls = new ArrayDeque<>(List.of(""));
    int done = body;
    for (int at = 0; at + 1 < tokens.size(); at++) {
      String word = tokens.get(at).group();
      String before = at == 0 ? "{" : tokens.get(at - 1).group();
      if (word.equals("(")) {
        calls.push(before);
      } else if (word.equals(")")) {
        calls.pop();
      }
      boolean exempt =
          before.equals(".")
              || before.equals("->")
              || (BY_ADDRESS.contains(calls.element())
                  && "(,".contains(before)
                  && ",)".contains(tokens.get(at + 1).group()));
      if (arrays.contains(word) && !exempt) {
        out.append(annotated, done, tokens.get(at).start());
        out.append("HEDDLE_ON_HOST(")
            .append(arrays.indexOf(word))
            .append(", ")
            .append(word)
            .append(')');
        done = tokens.get(at).end();
      }
    }
    return out.append(annotated, done, annotated.length()).toString();
  }
}
