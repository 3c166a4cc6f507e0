package heddle.emit;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import heddle.edit.Layout;
import heddle.plan.Rewrite;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A copy of some of the user's text, with a {@link Rewrite}'s changes and more. */
public final class Rewriter {
  private final Layout layout;
  private final Range range;
  private final Map<Range, String> replacements = new LinkedHashMap<>();
  private final Map<Range, List<Statement>> preludes = new LinkedHashMap<>();
  private final Map<Range, List<Statement>> postludes = new LinkedHashMap<>();
  private final SortedMap<Integer, List<String>> before = new TreeMap<>();

  /** It takes those changes that lie in the range. */
  public Rewriter(Layout layout, Range range, Rewrite rewrite) {
    this.layout = layout;
    this.range = range;
    rewrite.replacements().entrySet().stream()
        .filter(each -> range.contains(each.getKey()))
        .forEach(each -> replacements.put(each.getKey(), each.getValue()));
    rewrite.preludes().entrySet().stream()
        .filter(each -> range.contains(each.getKey()))
        .forEach(
            each ->
                wrapInside(
                    each.getKey(),
                    each.getValue(),
                    rewrite.postludes().getOrDefault(each.getKey(), List.of())));
  }

  /** Adds lines before a token, and after any braces that open there. */
  public void putBefore(int offset, List<String> lines) {
    before.computeIfAbsent(offset, unused -> new ArrayList<>()).addAll(lines);
  }

  /** Puts some statements in braces, after the lines that are before them. */
  void enclose(Range text) {
    putBefore(text.start(), List.of("{"));
    insert(text.end(), ownLine(text, "}"));
  }

  /** Text with one char for each byte, after any that was inserted there earlier. */
  public void insert(int offset, String text) {
    replacements.merge(new Range(offset, offset), text, String::concat);
  }

  /** What was left out of the old text goes with it. */
  public void replace(Range old, String text) {
    replacements
        .entrySet()
        .removeIf(each -> old.contains(each.getKey()) && each.getValue().isEmpty());
    replacements.put(old, text);
  }

  /** Leaves some text out, unless other text has taken the place of all that is around it. */
  public void remove(Range text) {
    if (replacements.keySet().stream().noneMatch(other -> other.contains(text))) {
      replacements.put(text, "");
    }
  }

  public void changeReplacements(UnaryOperator<String> change) {
    replacements.replaceAll((any, text) -> change.apply(text));
  }

  /** Puts statements right before and after some others, in braces and inside any earlier ones. */
  public void wrapInside(Range text, List<Statement> first, List<Statement> last) {
    preludes.computeIfAbsent(text, unused -> new ArrayList<>()).addAll(first);
    postludes.computeIfAbsent(text, unused -> new ArrayList<>()).addAll(0, last);
  }

  /** The same outside any earlier ones. */
  public void wrapOutside(Range text, List<Statement> first, List<Statement> last) {
    preludes.computeIfAbsent(text, unused -> new ArrayList<>()).addAll(0, first);
    postludes.computeIfAbsent(text, unused -> new ArrayList<>()).addAll(last);
  }

  /** The lines, some levels deeper than the original's. */
  public List<String> lines(int level) {
    SortedMap<Integer, List<String>> lines = new TreeMap<>();
    before.forEach((offset, own) -> lines.put(offset, new ArrayList<>(own)));
    Map<Range, String> all = new LinkedHashMap<>(replacements);
    Map<Range, String> closers = new LinkedHashMap<>();
    // From the inside out, as each opens before the last and closes after it.
    for (Range body :
        preludes.keySet().stream().sorted(comparingInt(own -> own.end() - own.start())).toList()) {
      List<String> opening = new ArrayList<>(List.of("{"));
      linesOf(preludes.getOrDefault(body, List.of()), range)
          .forEach(line -> opening.add(SourceText.encode(line)));
      lines.computeIfAbsent(body.start(), unused -> new ArrayList<>()).addAll(0, opening);
      closers.merge(new Range(body.end(), body.end()), closer(body), String::concat);
    }
    closers.forEach((end, text) -> all.merge(end, text, (later, first) -> first + later));
    return layout.copyOf(range, level, lines, all);
  }

  /** The end of the braces that a prelude opened. */
  private String closer(Range body) {
    List<Statement> last = postludes.getOrDefault(body, List.of());
    return last.isEmpty()
        ? " }"
        : Stream.concat(linesOf(last, body), Stream.of("}"))
            .map(text -> ownLine(body, text))
            .collect(joining());
  }

  /** Heddle's own text, on a new line with the indent of some statement. */
  private String ownLine(Range after, String text) {
    return "\n" + layout.indentAt(after.start()) + SourceText.encode(text);
  }

  private Stream<String> linesOf(List<Statement> statements, Range like) {
    return statements.stream().flatMap(each -> each.lines(layout.stepIn(like)).stream());
  }
}
