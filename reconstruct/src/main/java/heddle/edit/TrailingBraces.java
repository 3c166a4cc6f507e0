package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code #pragma api} lets a block's brace end the directive's line, where no compiler sees it.
 * This gives each such brace a line of its own.
 *
 * @param spaced the input, with a space before each such brace that had none
 * @param source the same with a line end for that space, so that the two have the same offsets
 */
public record TrailingBraces(SourceText spaced, SourceText source) {
  public static TrailingBraces of(SourceText input) {
    StringBuilder spaced = new StringBuilder(new String(input.bytes(), ISO_8859_1));
    StringBuilder broken = new StringBuilder(spaced);
    for (int brace : Lists.reverse(spaced.indexOf("pragma") < 0 ? List.of() : bracesIn(input))) {
      int width = input.at(brace - 1) == ' ' || input.at(brace - 1) == '\t' ? 1 : 0;
      spaced.replace(brace - width, brace, " ");
      broken.replace(brace - width, brace, "\n");
    }
    return spaced.compareTo(broken) == 0
        ? new TrailingBraces(input, input)
        : new TrailingBraces(
            new SourceText(spaced.toString().getBytes(ISO_8859_1)),
            new SourceText(broken.toString().getBytes(ISO_8859_1)));
  }

  private static List<Integer> bracesIn(SourceText input) {
    Code code = new Code(input, new Range(0, input.length()));
    List<Integer> braces = new ArrayList<>();
    for (int line = 1; line <= input.lineCount(); line++) {
      int start = code.next(input.lineRange(line).start());
      boolean pragma = start < input.lineRange(line).end() && code.at(start) == '#';
      while (line < input.lineCount() && code.at(input.lineRange(line).end() - 1) == '\\') {
        line++;
      }
      int last = code.previous(input.lineRange(line).end());
      if (pragma
          && code.at(last) == '{'
          && code.at(code.previous(last)) != '\\'
          && new Code(input, new Range(start, last))
              .words().stream().limit(2).toList().equals(List.of("pragma", "api"))) {
        braces.add(last);
      }
    }
    return braces;
  }

  /** What indents each brace like its directive, and completes a line end of two bytes. */
  public List<Insertion> indents(Stripped stripped) {
    Layout layout = Layout.of(spaced);
    List<Insertion> indents = new ArrayList<>();
    for (int at = 0; at < stripped.source().length(); at++) {
      int given = stripped.source().at(at) == '\n' ? stripped.inputOffset(at) : -1;
      if (spaced.at(given) == ' ') {
        indents.add(new Insertion(at, Erasure.lineEndOf(spaced).equals("\r\n") ? "\r" : ""));
        indents.add(new Insertion(at + 1, layout.indentAt(directiveStart(given))));
      }
    }
    return indents;
  }

  private int directiveStart(int offset) {
    int line = spaced.line(offset);
    while (line > 1 && spaced.at(spaced.lineRange(line - 1).end() - 1) == '\\') {
      line--;
    }
    return spaced.lineStart(line);
  }
}
