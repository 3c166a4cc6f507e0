package heddle.report.html;

import heddle.report.Edit;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;

/**
 * Sets the lines of an input beside those of its output. A line goes where its last byte went, so
 * inserted lines stand above the loop that they belong to. Each line of either side appears once.
 */
final class Alignment {
  /** Line numbers, or 0 for a side that has none. */
  record Pair(int input, int output) {}

  private Alignment() {}

  static List<Pair> of(SourceText input, SourceText output, List<Edit> edits) {
    List<Pair> pairs = new ArrayList<>();
    int next = 0;
    int shift = 0;
    int shown = 0;
    for (int line = 1; line <= linesOf(input); line++) {
      int last = input.lineStart(line + 1) - 1;
      for (; next < edits.size() && edits.get(next).end() <= last; next++) {
        shift += edits.get(next).text().length() - edits.get(next).length();
      }
      boolean removed = next < edits.size() && edits.get(next).offset() <= last;
      int partner = removed ? 0 : output.line(last + shift);
      while (shown + 1 < partner) {
        pairs.add(new Pair(0, ++shown));
      }
      pairs.add(new Pair(line, partner > shown ? partner : 0));
      shown = Math.max(shown, partner);
    }
    while (shown < linesOf(output)) {
      pairs.add(new Pair(0, ++shown));
    }
    return pairs;
  }

  /** Where each edit's text is in the output. */
  static List<Range> inserted(List<Edit> edits) {
    List<Range> ranges = new ArrayList<>();
    int shift = 0;
    for (Edit edit : edits) {
      int start = edit.offset() + shift;
      ranges.add(new Range(start, start + edit.text().length()));
      shift += edit.text().length() - edit.length();
    }
    return ranges;
  }

  /** Nothing after the last line end is no line. */
  private static int linesOf(SourceText text) {
    return text.length() == 0 ? 0 : text.line(text.length() - 1);
  }
}
