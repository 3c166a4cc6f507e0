package heddle.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import heddle.edit.Comments;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names and numbers that a compiler gives to a source's lines. One char is one byte. */
final class Numbering {
  private static final Pattern DIRECTIVE =
      Pattern.compile("[ \\t]*#[ \\t]*(?:line\\b|(?=\\d))[ \\t]*(\\d{1,9})?[ \\t]*(\".*\")?.*");

  private static final Pattern RAW_STRING =
      Pattern.compile("(?s)\\b(?:u8|[uUL])?R\"([^\\s()\\\\\"]{0,16})\\(.*?\\)\\1\"");

  private record Restart(int number, String quotedName) {}

  private final List<String> lines;

  /** The source's own {@code #line} directives, by the line that follows each. */
  private final NavigableMap<Integer, Restart> restarts = new TreeMap<>();

  Numbering(SourceText source, Probe probe) throws Refusal {
    String text = new String(source.bytes(), ISO_8859_1);
    lines = text.lines().toList();
    restarts.put(1, new Restart(1, quoted(probe.source().first())));
    Set<Restart> obeyed = new HashSet<>();
    for (Preprocessed.Stretch stretch : probe.expanded().stretches()) {
      if (stretch.inclusion().includer() == null) {
        obeyed.add(new Restart(stretch.line(), quoted(stretch.name())));
      }
    }
    List<Range> comments = Comments.of(text);
    for (int line = 1; line <= lines.size(); line++) {
      int start = source.lineStart(line);
      Matcher directive = DIRECTIVE.matcher(lines.get(line - 1));
      if (!directive.matches() || comments.stream().anyMatch(each -> each.contains(start))) {
        continue;
      }
      if (directive.group(1) == null) {
        throw new Refusal("the #line on line " + line + " takes its number from a macro");
      }
      String name = directive.group(2);
      Restart restart =
          new Restart(
              Integer.parseInt(directive.group(1)),
              name == null
                  ? restarts.lastEntry().getValue().quotedName()
                  : quoted(Preprocessed.unquote(name.substring(1, name.length() - 1))));
      if (obeyed.contains(restart)) {
        restarts.put(line + 1, restart);
      }
    }
  }

  private static String quoted(String name) {
    String bytes = SourceText.encode(name);
    return '"' + bytes.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }

  /** The directive, with its line end, after which text counts as a line of the source. */
  String directiveFor(int line) {
    Map.Entry<Integer, Restart> last = requireNonNull(restarts.floorEntry(line));
    Restart restart = last.getValue();
    return "#line " + (restart.number() + line - last.getKey()) + " " + restart.quotedName() + "\n";
  }

  /** Text that is inserted at a line, numbered like the lines from there on that it repeats. */
  String numbered(String insertion, int first) {
    List<String> inserted = insertion.lines().toList();
    int[] origins = originsOf(inserted, first);
    StringBuilder text = new StringBuilder();
    int counted = -1;
    String joined = String.join("\n", inserted);
    List<MatchResult> rawStrings = RAW_STRING.matcher(joined).results().toList();
    int offset = 0;
    for (int i = 0; i < inserted.size(); i++) {
      int start = offset;
      // A directive would become part of a raw string, or of a line that is continued.
      if (i == 0
          || (origins[i] != counted
              && !isContinued(inserted.get(i - 1))
              && rawStrings.stream().noneMatch(raw -> raw.start() < start && start < raw.end()))) {
        text.append(directiveFor(origins[i]));
        counted = origins[i];
      }
      text.append(inserted.get(i)).append('\n');
      offset += inserted.get(i).length() + 1;
      counted++;
    }
    return text.toString();
  }

  private static boolean isContinued(String line) {
    return line.stripTrailing().endsWith("\\");
  }

  /** A loop's copy follows the first directive. The guard before that counts as its first line. */
  private int[] originsOf(List<String> inserted, int first) {
    int[] origins = new int[inserted.size()];
    Arrays.fill(origins, first);
    List<Integer> code = new ArrayList<>();
    boolean started = false;
    boolean inDirective = false;
    for (int i = 0; i < inserted.size(); i++) {
      String line = inserted.get(i).strip();
      inDirective |= Call.startsWithAny(line, "#pragma omp", "#pragma acc");
      started |= inDirective;
      if (started && !inDirective) {
        code.add(i);
      }
      inDirective &= isContinued(line);
    }
    List<String> copy = code.stream().map(i -> inserted.get(i).strip()).toList();
    List<String> source =
        lines.stream().skip(first - 1L).limit(copy.size()).map(String::strip).toList();
    int[] partners = Alignment.of(copy, source);
    for (int i = 0; i < partners.length; i++) {
      origins[code.get(i)] = first + partners[i];
    }
    return origins;
  }
}
