package heddle.report.html;

import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import heddle.report.Spelling;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;

/** The input or the output, with marks on some of its bytes. A later mark covers an earlier one. */
public final class Side {
  /** How some text is shown. */
  public enum Kind {
    PLAIN,
    /** Inserted in the output, or removed from the input. */
    EDITED,
    /** What a loop's reason is about. */
    WITNESS
  }

  /**
   * A part of a line.
   *
   * @param link for a witness, the anchor of its loop
   */
  public record Piece(String text, Kind kind, String link) {}

  /** A line, whose number is 0 where a side has none. */
  public record Line(int number, List<Piece> pieces) {
    static final Line NONE = new Line(0, List.of());

    public boolean edited() {
      return pieces.stream().anyMatch(piece -> piece.kind() == Kind.EDITED);
    }

    /** Whether none of it is the user's. */
    public boolean whollyEdited() {
      return edited() && pieces.size() == 1;
    }
  }

  private record Mark(Kind kind, String link) {}

  private final SourceText text;
  private final RangeMap<Integer, Mark> marks = TreeRangeMap.create();

  Side(SourceText text) {
    this.text = text;
    mark(new Range(0, text.length()), Kind.PLAIN, "");
  }

  void mark(Range range, Kind kind, String link) {
    marks.put(span(range), new Mark(kind, link));
  }

  Line line(int number) {
    if (number == 0) {
      return Line.NONE;
    }
    Range line = text.lineRange(number);
    List<Piece> pieces = new ArrayList<>();
    marks
        .subRangeMap(span(line))
        .asMapOfRanges()
        .forEach(
            (part, mark) -> {
              String shown = shown(new Range(part.lowerEndpoint(), part.upperEndpoint()));
              pieces.add(new Piece(shown, mark.kind(), mark.link()));
            });
    return new Line(number, pieces);
  }

  String plainLine(int number) {
    return shown(text.lineRange(number));
  }

  String shown(Range range) {
    return Spelling.printable(text.text(range));
  }

  private static com.google.common.collect.Range<Integer> span(Range range) {
    return com.google.common.collect.Range.closedOpen(range.start(), range.end());
  }
}
