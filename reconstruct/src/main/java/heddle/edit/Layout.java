package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** Places marked text in a file, indented like its neighbours and with their line ends. */
public final class Layout {
  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t");
  private static final int TAB_WIDTH = 8;

  /** Each holds a copy of its text, as its weak key would otherwise stay alive. */
  private static final LoadingCache<SourceText, Layout> KNOWN =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(CacheLoader.from(file -> new Layout(new SourceText(file.bytes()))));

  private final SourceText source;
  private final String text;
  private final List<Range> comments;

  /** The layout of a whole file, which is lexed only once. */
  public static Layout of(SourceText file) {
    return KNOWN.getUnchecked(file);
  }

  public Layout(SourceText source) {
    this.source = source;
    this.text = new String(source.bytes(), ISO_8859_1);
    this.comments = Comments.of(text);
  }

  /** The white space that starts the line of an offset. */
  public String indentAt(int offset) {
    Range line = source.lineRange(source.line(offset));
    String content = text.substring(line.start(), line.end());
    return content.substring(0, content.length() - SPACE.trimLeadingFrom(content).length());
  }

  /** How many columns an indent takes. */
  public static int widthOf(String indent) {
    return indent.replace("\t", " ".repeat(TAB_WIDTH)).length();
  }

  /** One level of indentation, as the lines of a range show it. */
  public String stepIn(Range range) {
    String outer = indentAt(range.start());
    for (int line = source.line(range.start()) + 1; line <= source.line(range.end() - 1); line++) {
      String inner = indentAt(source.lineStart(line));
      if (inner.length() > outer.length() && inner.startsWith(outer)) {
        return inner.substring(outer.length());
      }
    }
    return outer.isEmpty() || outer.length() > 4 ? "    " : outer;
  }

  /** Whether only white space comes before an offset in its logical line. */
  public boolean startsLine(int offset) {
    int line = source.line(offset);
    return source.lineRange(line).start() + indentAt(offset).length() == offset
        && (line == 1 || !isContinued(line - 1));
  }

  /** Whether only white space and whole comments follow an offset in its line, and a line end. */
  public boolean endsLine(int offset) {
    int line = source.line(offset - 1);
    int end = source.lineRange(line).end();
    for (int at = offset; at < end; at++) {
      int here = at;
      if (!SPACE.matches(text.charAt(at))
          && comments.stream().noneMatch(each -> each.contains(here) && each.end() <= end)) {
        return false;
      }
    }
    return line < source.lineCount() && !isContinued(line);
  }

  private boolean isContinued(int line) {
    Range range = source.lineRange(line);
    return SPACE.trimTrailingFrom(text.substring(range.start(), range.end())).endsWith("\\");
  }

  private String lineEndAt(int offset) {
    int line = Math.min(source.line(offset), source.lineCount() - 1);
    return line < 1
        ? "\n"
        : text.substring(source.lineRange(line).end(), source.lineStart(line + 1));
  }

  /** Preprocessor lines or braces before the token at an offset. They may hold continuations. */
  public Insertion linesBefore(int offset, List<String> lines) {
    String indent = indentAt(offset);
    if (!startsLine(offset)) {
      return inline(offset, lines.stream().map(line -> indent + line).toList());
    }
    return linesAt(offset - indent.length(), indent, lines);
  }

  /** Preprocessor lines or braces after the token that ends at an offset. */
  public Insertion linesAfter(int offset, String indent, List<String> lines) {
    return endsLine(offset)
        ? linesAt(source.lineStart(source.line(offset - 1) + 1), indent, lines)
        : inline(offset, lines.stream().map(line -> indent + line).toList());
  }

  /** Marked lines at the start of a line. */
  public Insertion linesAt(int lineStart, String indent, List<String> lines) {
    String marked =
        lines.stream()
            .map(line -> indent + line.replace("\n", "\n" + indent) + " " + Markers.LINE + "\n")
            .collect(joining());
    return new Insertion(lineStart, marked.replace("\n", lineEndAt(lineStart)));
  }

  /** Any lines before the token at an offset, under a hash. They bring their own indents. */
  public Insertion copyBefore(int offset, List<String> lines) {
    if (!startsLine(offset)) {
      return inline(offset, lines);
    }
    String indent = indentAt(offset);
    String span = "\n" + String.join("\n", lines) + " ";
    String marked =
        indent + Markers.COPY + Markers.hash(span) + Markers.CLOSE + span + Markers.END + "\n";
    return new Insertion(offset - indent.length(), marked.replace("\n", lineEndAt(offset)));
  }

  /** Definitions at the start of a line, under a hash. */
  public Insertion blockAt(int lineStart, String definitions) {
    String span = "\n" + definitions + "\n";
    String marked = Markers.COPY + Markers.hash(span) + Markers.CLOSE + span + Markers.END + "\n";
    return new Insertion(lineStart, marked.replace("\n", lineEndAt(lineStart)));
  }

  /** Where the comments start that have the lines right above a token to themselves. */
  public int aboveComments(int offset) {
    int top = offset;
    for (Range comment : Lists.reverse(comments)) {
      if (comment.end() <= top
          && startsLine(top)
          && startsLine(comment.start())
          && source.line(comment.start()) > 1
          && source.line(comment.end() - 1) + 1 == source.line(top)
          && text.substring(comment.end(), top).isBlank()) {
        top = comment.start();
      }
    }
    return top;
  }

  /** Whether a range is nothing but white space and comments. */
  public boolean holdsNoCode(Range range) {
    StringBuilder rest = new StringBuilder(text.substring(range.start(), range.end()));
    for (Range comment : Lists.reverse(comments)) {
      if (range.contains(comment)) {
        rest.delete(comment.start() - range.start(), comment.end() - range.start());
      }
    }
    return rest.toString().isBlank();
  }

  private Insertion inline(int offset, List<String> lines) {
    String span = "\n" + String.join("\n", lines) + "\n" + indentAt(offset);
    String marked = Markers.INLINE + Markers.hash(span) + Markers.CLOSE + span + Markers.RESUME;
    return new Insertion(offset, marked.replace("\n", lineEndAt(offset)));
  }

  /**
   * The lines of a range, some levels deeper, with more lines before some of its tokens.
   *
   * @param before the lines to put before each offset, in order of offset
   * @param replacements new text for some ranges in it
   */
  public List<String> copyOf(
      Range range,
      int levels,
      SortedMap<Integer, List<String>> before,
      Map<Range, String> replacements) {
    if (replacements.isEmpty()) {
      return copyOf(range, levels, before);
    }
    int start = source.lineStart(source.line(range.start()));
    StringBuilder changed =
        new StringBuilder(text.substring(start, source.lineStart(source.line(range.end()) + 1)));
    replacements.entrySet().stream()
        .sorted(
            Map.Entry.comparingByKey(
                Comparator.comparingInt(Range::start).thenComparingInt(Range::end).reversed()))
        .forEach(
            each ->
                changed.replace(
                    each.getKey().start() - start, each.getKey().end() - start, each.getValue()));
    IntUnaryOperator place = offset -> offset - start + growthUpTo(offset, replacements);
    SortedMap<Integer, List<String>> moved = new TreeMap<>();
    before.forEach((offset, lines) -> moved.put(place.applyAsInt(offset), lines));
    return new Layout(new SourceText(changed.toString().getBytes(ISO_8859_1)))
        .copyOf(new Range(range.start() - start, place.applyAsInt(range.end())), levels, moved);
  }

  private static int growthUpTo(int offset, Map<Range, String> replacements) {
    return replacements.entrySet().stream()
        .filter(each -> each.getKey().end() <= offset)
        .mapToInt(each -> each.getValue().length() - (each.getKey().end() - each.getKey().start()))
        .sum();
  }

  public List<String> copyOf(Range range, int levels, SortedMap<Integer, List<String>> before) {
    String step =
        text.substring(range.start(), range.end()).contains("R\"")
            ? ""
            : stepIn(range).repeat(levels);
    List<String> lines = new ArrayList<>();
    for (int line = source.line(range.start()); line <= source.line(range.end() - 1); line++) {
      Range whole = source.lineRange(line);
      int at = Math.max(whole.start(), range.start());
      int end = Math.min(whole.end(), range.end());
      String indent = step + indentAt(whole.start());
      // Spaces after a continuation, or before a directive of the user's, would be out of place.
      boolean shifted = at == range.start() || !(isContinued(line - 1) || source.at(at) == '#');
      String prefix = at == range.start() ? indent : shifted && at < end ? step : "";
      for (Map.Entry<Integer, List<String>> token : before.subMap(at, end).entrySet()) {
        if (!text.substring(at, token.getKey()).isBlank()) {
          lines.add(prefix + text.substring(at, token.getKey()));
        } else if (at > range.start() && isContinued(line - 1)) {
          lines.add("");
        }
        token.getValue().forEach(added -> lines.add(indent + added.replace("\n", "\n" + indent)));
        at = token.getKey();
        prefix = indent;
      }
      lines.add(prefix + text.substring(at, end));
    }
    return lines;
  }
}
