package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives parts of some code as text that means the same at any indent. Comments are left out. */
public final class Excerpts {
  private final SourceText source;
  private final int start;

  /** One char for each byte, with NULs for those of comments. */
  private final String code;

  private Excerpts(SourceText source, int start, String code) {
    this.source = source;
    this.start = start;
    this.code = code;
  }

  /** Absent if the code has a continued line or a raw string, or a literal that isn't UTF-8. */
  public static Optional<Excerpts> of(SourceText source, Range range) {
    String text = new String(source.bytes(range), ISO_8859_1);
    StringBuilder blanked = new StringBuilder(text);
    for (Range comment : Comments.of(text)) {
      blanked.replace(comment.start(), comment.end(), "\0".repeat(comment.end() - comment.start()));
    }
    String code = blanked.toString();
    boolean movable =
        code.lines().noneMatch(line -> line.stripTrailing().endsWith("\\"))
            && !code.contains("R\"")
            && Utf8.isWellFormed(code.getBytes(ISO_8859_1));
    return movable ? Optional.of(new Excerpts(source, range.start(), code)) : Optional.empty();
  }

  /** The lines of a range, indented from its first, with new text for some ranges in it. */
  public List<String> linesOf(Range range, Map<Range, String> replacements) {
    StringBuilder text =
        new StringBuilder(code.substring(range.start() - start, range.end() - start));
    replacements.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(Range::start).reversed()))
        .forEach(
            each ->
                text.replace(
                    each.getKey().start() - range.start(),
                    each.getKey().end() - range.start(),
                    SourceText.encode(each.getValue())));
    String indent = Layout.of(source).indentAt(range.start());
    return new String(text.toString().getBytes(ISO_8859_1), UTF_8)
        .replaceAll("[ \t]*\0[\0 \t]*", " ")
        .lines()
        .filter(line -> !line.isBlank())
        .map(line -> line.substring(line.startsWith(indent) ? indent.length() : 0).stripTrailing())
        .toList();
  }

  /** The comments above a statement or its loops' headers, in it, and after it on its last line. */
  public List<String> commentsOn(Range statement) {
    int from = statement.start() - start;
    while (from > 0 && code.charAt(from - 1) != '}' && !endsStatement(from - 1)) {
      from--;
    }
    int line = from == 0 ? 0 : source.line(start + from - 1);
    int last = source.line(statement.end() - 1);
    String text = new String(source.bytes(new Range(start, start + code.length())), ISO_8859_1);
    int first = from;
    return Comments.of(text).stream()
        .filter(each -> each.start() >= first && source.line(start + each.start()) > line)
        .filter(each -> source.line(start + each.start()) <= last)
        .flatMap(each -> source.text(new Range(start + each.start(), start + each.end())).lines())
        .map(String::strip)
        .toList();
  }

  private boolean endsStatement(int at) {
    String before = code.substring(0, at);
    return code.charAt(at) == ';'
        && CharMatcher.is('(').countIn(before) == CharMatcher.is(')').countIn(before);
  }

  public String inOneLine(Range range) {
    return String.join(" ", linesOf(range, Map.of()).stream().map(String::strip).toList());
  }
}
