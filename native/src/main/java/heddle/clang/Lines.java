package heddle.clang;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** Sorts the main file's tokens into preprocessor lines, compiled code and skipped code. */
final class Lines {
  private static final ImmutableSet<String> OPENERS = ImmutableSet.of("if", "ifdef", "ifndef");
  private static final ImmutableSet<String> ALTERNATIVES =
      ImmutableSet.of("elif", "elifdef", "elifndef", "else");

  private final SourceText source;
  private final List<Line> directives = new ArrayList<>();
  private final List<Range> skipped = new ArrayList<>();
  private final List<Token> code = new ArrayList<>();
  private final List<Token> skippedCode = new ArrayList<>();

  /** A preprocessor line, as {@link heddle.syntax.Directive} describes it. */
  record Line(String name, List<Token> rest, Range range, int nameEnd, boolean active) {
    Line inactive() {
      return new Line(name, rest, range, nameEnd, false);
    }

    /** Whether it is {@code #line}, or the short form that a preprocessor writes. */
    boolean renumbers() {
      return name.equals("line") || (!name.isEmpty() && Character.isDigit(name.charAt(0)));
    }
  }

  Lines(TranslationUnit unit) {
    this.source = unit.source();
    List<Token> others = new ArrayList<>();
    List<Token> tokens = unit.lexer().tokens();
    for (int first = 0, next = 1; first < tokens.size(); first = next++) {
      while (next < tokens.size()
          && lineEnd(tokens.get(next - 1).end()) >= tokens.get(next).start()) {
        next++;
      }
      List<Token> line = tokens.subList(first, next).stream().filter(t -> !t.isComment()).toList();
      if (line.isEmpty()
          || !(line.get(0).is("#") || line.get(0).is("%:") || line.get(0).is("??="))) {
        others.addAll(line);
        continue;
      }
      Token name = line.get(Math.min(1, line.size() - 1));
      directives.add(
          new Line(
              line.size() > 1 ? name.text() : "",
              line.stream().skip(2).toList(),
              new Range(line.get(0).start(), lineEnd(tokens.get(next - 1).end())),
              name.end(),
              true));
    }
    findSkipped(unit.skippedRanges());
    directives.replaceAll(line -> isSkipped(line.range().start()) ? line.inactive() : line);
    others.forEach(token -> (isSkipped(token.start()) ? skippedCode : code).add(token));
  }

  /** From the end of a token, the offset of the line end or the next token, whichever is first. */
  private int lineEnd(int from) {
    boolean continued = false;
    for (int at = from; ; at++) {
      int c = source.at(at);
      if (c == '\\') {
        continued = true;
      } else if (continued && (c == '\n' || c == '\r')) {
        continued = c == '\r' && source.at(at + 1) == '\n';
      } else if (c != ' ' && c != '\t' && c != '\f' && c != 0x0b && c != 0) {
        return at;
      }
    }
  }

  /** A branch is skipped if one of Clang's ranges runs from its directive through the next one. */
  private void findSkipped(List<Range> ranges) {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < directives.size(); i++) {
      Line line = directives.get(i);
      if (closesBranch(line) && !open.isEmpty()) {
        int index = open.pop();
        Line opener = directives.get(index);
        Range branch = new Range(opener.range().start(), line.nameEnd());
        if (ranges.stream().anyMatch(range -> range.contains(branch))) {
          directives.set(index, opener.inactive());
          int start = source.lineStart(source.line(opener.range().end()) + 1);
          while (!skipped.isEmpty() && skipped.get(skipped.size() - 1).start() >= start) {
            skipped.remove(skipped.size() - 1);
          }
          skipped.add(new Range(start, Math.max(start, lineStart(line))));
        }
      }
      if (opensBranch(line)) {
        open.push(i);
      }
    }
  }

  private int lineStart(Line line) {
    return source.lineStart(source.line(line.range().start()));
  }

  private static boolean opensBranch(Line line) {
    return OPENERS.contains(line.name()) || ALTERNATIVES.contains(line.name());
  }

  private static boolean closesBranch(Line line) {
    return line.name().equals("endif") || ALTERNATIVES.contains(line.name());
  }

  private boolean isSkipped(int offset) {
    int index = firstFrom(Lists.transform(skipped, Range::end), offset + 1);
    return index < skipped.size() && skipped.get(index).contains(offset);
  }

  List<Line> directives() {
    return directives;
  }

  List<Range> skipped() {
    return List.copyOf(skipped);
  }

  /** Whether each conditional that has a line in the range has all its lines there. */
  boolean isBalanced(Range range) {
    List<Integer> starts = Lists.transform(directives, line -> line.range().start());
    int depth = 0;
    for (Line line :
        directives.subList(firstFrom(starts, range.start()), firstFrom(starts, range.end()))) {
      if (closesBranch(line) && depth-- == 0) {
        return false;
      }
      depth += opensBranch(line) ? 1 : 0;
    }
    return depth == 0;
  }

  /** Whether every build that compiles a range's end also compiles its start. */
  boolean staysInBranch(Range range) {
    int depth = 0;
    for (Line line : directives) {
      if (range.contains(line.range().start())) {
        if (closesBranch(line) && depth-- == 0) {
          return false;
        }
        depth += opensBranch(line) ? 1 : 0;
      }
    }
    return true;
  }

  /** Whether a pragma stands between an offset and the compiled token before it. */
  boolean followsPragma(int offset) {
    List<Token> before = code(new Range(0, offset));
    int from = before.isEmpty() ? 0 : before.get(before.size() - 1).start();
    List<Integer> starts = Lists.transform(directives, line -> line.range().start());
    return directives.subList(firstFrom(starts, from), firstFrom(starts, offset)).stream()
        .anyMatch(line -> line.name().equals("pragma"));
  }

  /** Whether a compiled token starts at the offset. */
  boolean isCode(int offset) {
    return !code(new Range(offset, offset + 1)).isEmpty();
  }

  /** The compiled tokens that start in a range. */
  List<Token> code(Range range) {
    return within(code, range);
  }

  List<Token> codeFrom(int offset) {
    return code(new Range(offset, Integer.MAX_VALUE));
  }

  /** Whether the first compiled token from an offset on has this text. */
  boolean nextIs(int offset, String text) {
    List<Token> rest = codeFrom(offset);
    return !rest.isEmpty() && rest.get(0).is(text);
  }

  List<Token> skippedCode(Range range) {
    return within(skippedCode, range);
  }

  private static List<Token> within(List<Token> tokens, Range range) {
    List<Integer> starts = Lists.transform(tokens, Token::start);
    return tokens.subList(firstFrom(starts, range.start()), firstFrom(starts, range.end()));
  }

  private static int firstFrom(List<Integer> rising, int least) {
    int found = Collections.binarySearch(rising, least);
    return found >= 0 ? found : -found - 1;
  }
}
