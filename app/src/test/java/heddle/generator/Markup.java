package heddle.generator;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * C with marks, from which both the plain and the traced text come. A mark is {@code @}, a letter
 * and text in braces.
 *
 * <ul>
 *   <li>{@code r}, {@code w}, {@code u}: an lvalue that is read, written or updated
 *   <li>{@code p}: a pointer that must lie in its allocation
 *   <li>{@code x}: {@code length|subscript}, a subscript that must be below the length
 *   <li>{@code e}: {@code pointer|subscript}, a subscript of a row or struct that must exist whole
 *   <li>{@code s}: a pointer to a span of bytes, which the tracer gets with its name
 *   <li>{@code t}: {@code plain|traced}, text that differs between the two
 *   <li>{@code o}: text that the shrinker may drop
 * </ul>
 */
final class Markup {
  private static final Pattern NAME = Pattern.compile("(?<![\\w.$]|->)[A-Za-z_][\\w$]*");
  private static final Pattern BASE = Pattern.compile("^\\*?([\\w$>-]+).*");

  private Markup() {}

  static String read(String lvalue) {
    return "@r{" + lvalue + "}";
  }

  static String written(String lvalue) {
    return "@w{" + lvalue + "}";
  }

  static String updated(String lvalue) {
    return "@u{" + lvalue + "}";
  }

  static String optional(String text) {
    return text.isEmpty() ? "" : "@o{" + text + "}";
  }

  static String span(String pointer) {
    return "@s{" + pointer + "}";
  }

  static String either(String plain, String traced) {
    return "@t{" + plain + "|" + traced + "}";
  }

  static String within(String length, String subscript) {
    return "[@x{" + length + "|" + subscript + "}]";
  }

  static String whole(String pointer, String subscript) {
    return pointer + "[@e{" + pointer + "|" + subscript + "}]";
  }

  static String plain(String text) {
    return expand(
        text,
        (mark, inner) ->
            switch (mark) {
              case 'x', 'e' -> inner.substring(inner.indexOf('|') + 1);
              case 't' -> inner.substring(0, inner.indexOf('|'));
              default -> inner;
            });
  }

  static String traced(String text) {
    return expand(
        text,
        (mark, inner) ->
            switch (mark) {
              case 'r' -> access("READS", inner);
              case 'w' -> access("WRITES", inner);
              case 'u' -> access("READS | WRITES", inner);
              case 's' -> "\"%s\", %s".formatted(BASE.matcher(inner).replaceFirst("$1"), inner);
              case 't' -> inner.substring(inner.indexOf('|') + 1);
              case 'p' -> "POINTER(" + inner + ")";
              case 'x' -> "trace_subscript(" + inner.replaceFirst("\\|", ", ") + ")";
              case 'e' -> "WHOLE(" + inner.replaceFirst("\\|", ", ") + ")";
              default -> inner;
            });
  }

  /** The text without each of its optional parts in turn. */
  static List<String> shortenings(String text) {
    List<String> shorter = new ArrayList<>();
    for (int at = text.indexOf("@o{"); at >= 0; at = text.indexOf("@o{", at + 1)) {
      shorter.add(text.substring(0, at) + text.substring(closing(text, at) + 1));
    }
    return shorter;
  }

  /** The identifiers in plain C, without the names of members. */
  static ImmutableSet<String> names(String code) {
    return NAME.matcher(code)
        .results()
        .map(MatchResult::group)
        .collect(ImmutableSet.toImmutableSet());
  }

  private static String access(String how, String lvalue) {
    String base = BASE.matcher(lvalue).replaceFirst("$1").replace("rows", "rows[]");
    boolean element = !base.equals(lvalue) && !Vocabulary.isScratch(base);
    return "ACCESS(%s%s, \"%s\", %s)".formatted(how, element ? " | ELEMENT" : "", base, lvalue);
  }

  private static String expand(String text, BiFunction<Character, String, String> meaning) {
    int at = text.indexOf('@');
    if (at < 0) {
      return text;
    }
    int end = closing(text, at);
    return text.substring(0, at)
        + meaning.apply(text.charAt(at + 1), expand(text.substring(at + 3, end), meaning))
        + expand(text.substring(end + 1), meaning);
  }

  private static int closing(String text, int mark) {
    int at = mark + 2;
    for (int depth = 1; depth > 0; ) {
      char next = text.charAt(++at);
      depth += next == '{' ? 1 : next == '}' ? -1 : 0;
    }
    return at;
  }
}
