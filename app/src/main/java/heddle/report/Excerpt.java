package heddle.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Strings;
import heddle.api.LoopResult.Place;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Source lines with places underlined, as a compiler shows them. The first place gets a caret. */
public final class Excerpt {
  private static final int TAB_WIDTH = 8;

  /** A generated line can be megabytes long, so only this many bytes around the places show. */
  private static final int MARGIN = 120;

  private Excerpt() {}

  static List<String> of(SourceText source, List<Place> places) {
    List<String> lines = new ArrayList<>();
    places.stream()
        .filter(place -> place.line() >= 1 && place.line() <= source.lineCount())
        .collect(groupingBy(Place::line, TreeMap::new, toList()))
        .forEach((line, here) -> lines.addAll(underlined(source, line, here, places.get(0))));
    return lines;
  }

  private static List<String> underlined(
      SourceText source, int number, List<Place> places, Place first) {
    Range line = source.lineRange(number);
    int start = line.end();
    int end = line.start();
    for (Place place : places) {
      start = Math.min(start, within(line, place).start());
      end = Math.max(end, within(line, place).end());
    }
    start = Math.max(line.start(), start - MARGIN);
    end = Math.min(line.end(), end + MARGIN);

    StringBuilder marks = new StringBuilder();
    for (Place place : places) {
      Range range = within(line, place);
      int from = width(shown(source, start, range.start()));
      int to = Math.max(from + 1, width(shown(source, start, range.end())));
      marks.append(" ".repeat(Math.max(0, to - marks.length())));
      marks.replace(from, to, "~".repeat(to - from));
    }
    if (first.line() == number) {
      marks.setCharAt(width(shown(source, start, within(line, first).start())), '^');
    }
    String gutter = Strings.padStart(Integer.toString(number), 5, ' ');
    return List.of(
        gutter + " | " + shown(source, start, end), " ".repeat(gutter.length()) + " | " + marks);
  }

  /** The bytes of a place, as far as its first line holds them. */
  public static Range rangeOf(SourceText source, Place place) {
    return within(source.lineRange(place.line()), place);
  }

  /** The part of a place that lies on its first line. */
  private static Range within(Range line, Place place) {
    int start = line.start() + Math.min(Math.max(0, place.column() - 1), line.end() - line.start());
    return new Range(start, start + Math.min(place.length(), line.end() - start));
  }

  private static String shown(SourceText source, int start, int end) {
    StringBuilder shown = new StringBuilder();
    for (char c : Spelling.printable(source.text(new Range(start, end))).toCharArray()) {
      if (c == '\t') {
        shown.append(" ".repeat(TAB_WIDTH - shown.length() % TAB_WIDTH));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
