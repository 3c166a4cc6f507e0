package heddle.provenance;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the identifiers of a file's code and directives, without those of comments and literals.
 */
final class Mentions {
  private static final LoadingCache<SourceText, Mentions> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Mentions::new));

  private final SourceText source;
  private final ListMultimap<String, Integer> places =
      MultimapBuilder.hashKeys().arrayListValues().build();

  static Mentions in(SourceText source) {
    return KNOWN.getUnchecked(source);
  }

  private Mentions(SourceText source) {
    // A copy, as the cache's weak key would otherwise stay alive.
    this.source = new SourceText(source.bytes());
    int at = 0;
    while (at < source.length()) {
      int end = endOfWord(at);
      if (end > at) {
        places.put(source.text(new Range(at, end)), at);
        at = afterWord(at, end);
      } else {
        at = afterOther(at);
      }
    }
  }

  /** The offsets at which a name is written, also in text that this build skips. */
  List<Integer> of(String name) {
    return places.get(name);
  }

  /** The first byte after the word at an offset that isn't white space. */
  int following(int word) {
    int at = endOfWord(word);
    while (Character.isWhitespace(source.at(at))) {
      at++;
    }
    return source.at(at);
  }

  private int endOfWord(int start) {
    int at = start;
    while (Character.isLetterOrDigit(source.at(at))
        || source.at(at) == '_'
        || source.at(at) == '$'
        || source.at(at) > Byte.MAX_VALUE) {
      at++;
    }
    return at;
  }

  /** Passes what a word begins: a raw string, or the rest of a number such as {@code 1'000}. */
  private int afterWord(int start, int end) {
    if (source.at(end) == '\'' && Character.isDigit(source.at(start))) {
      return afterWord(start, endOfWord(end + 1));
    }
    if (source.at(end) == '"'
        && List.of("R", "LR", "uR", "UR", "u8R").contains(source.text(new Range(start, end)))) {
      int open = after(end, "(");
      return after(open, ")" + source.text(new Range(end + 1, Math.max(end + 1, open - 1))) + "\"");
    }
    return end;
  }

  private int afterOther(int start) {
    int first = source.at(start);
    if (first == '/' && source.at(start + 1) == '*') {
      return after(start + 2, "*/");
    }
    boolean comment = first == '/' && source.at(start + 1) == '/';
    if (!comment && first != '"' && first != '\'') {
      return start + 1;
    }
    int at = start + 1;
    while (at < source.length()
        && source.at(at) != '\n'
        && source.at(at) != '\r'
        && (comment || source.at(at) != first)) {
      boolean escape = source.at(at) == '\\';
      at += !escape ? 1 : source.at(at + 1) == '\r' && source.at(at + 2) == '\n' ? 3 : 2;
    }
    return at + 1;
  }

  private int after(int start, String text) {
    for (int at = start; at < source.length(); at++) {
      int from = at;
      if (source.at(at) == text.charAt(0)
          && IntStream.range(0, text.length())
              .allMatch(i -> source.at(from + i) == text.charAt(i))) {
        return at + text.length();
      }
    }
    return source.length();
  }
}
