package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
                    Insertion.encode(each.getValue())));
    String indent = Layout.of(source).indentAt(range.start());
    return new String(text.toString().getBytes(ISO_8859_1), UTF_8)
        .replaceAll("[ \t]*\0[\0 \t]*", " ")
        .lines()
        .filter(line -> !line.isBlank())
        .map(line -> line.substring(line.startsWith(indent) ? indent.length() : 0).stripTrailing())
        .toList();
  }

  public String inOneLine(Range range) {
    return String.join(" ", linesOf(range, Map.of()).stream().map(String::strip).toList());
  }
}
