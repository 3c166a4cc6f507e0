package heddle.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A file without what Heddle inserted.
 *
 * @param removed the spans of the input that were taken out, in order
 */
public record Stripped(SourceText source, List<Range> removed) {
  /** Marked text that the user has changed, and that stripping would therefore lose. */
  public static final class EditedException extends Exception {
    private static final long serialVersionUID = 1;

    EditedException(int line, String problem) {
      super(
          "line "
              + line
              + ": "
              + problem
              + "; move your changes to the original loop below it and delete the marked text,"
              + " or delete its markers to keep it as your own");
    }
  }

  public static Stripped of(SourceText input) throws EditedException {
    List<Range> removed = spansOf(input, false);
    StringBuilder kept = new StringBuilder(new String(input.bytes(), ISO_8859_1));
    Lists.reverse(removed).forEach(span -> kept.delete(span.start(), span.end()));
    return new Stripped(new SourceText(kept.toString().getBytes(ISO_8859_1)), removed);
  }

  /** The spans that Heddle inserted, edited since or not. None if one has lost its end. */
  public static List<Range> markedIn(SourceText input) {
    try {
      return spansOf(input, true);
    } catch (EditedException e) {
      return List.of();
    }
  }

  private static List<Range> spansOf(SourceText input, boolean editedToo) throws EditedException {
    String text = new String(input.bytes(), ISO_8859_1);
    List<Range> comments = text.contains("/* heddle ") ? Comments.of(text) : List.of();
    List<Range> removed = new ArrayList<>();
    int done = 0;
    for (Range comment : comments) {
      if (comment.start() >= done) {
        Optional<Range> span = new Spans(input, text, comments, editedToo).openedBy(comment, done);
        if (span.isPresent()) {
          removed.add(span.get());
          done = span.get().end();
        }
      }
    }
    return List.copyOf(removed);
  }

  /**
   * The stretches of the stripped file in which loops start that had Heddle's directives.
   *
   * @param input what this was stripped from
   */
  public List<Range> annotatedIn(SourceText input) {
    List<Range> annotated = new ArrayList<>();
    Code rest = new Code(source, new Range(0, source.length()));
    int gone = 0;
    int depth = 0;
    int opened = 0;
    for (Range span : removed) {
      int at = span.start() - gone;
      String text = new Code(input, span).text();
      gone += span.end() - span.start();
      opened = depth == 0 ? at : opened;
      depth += CharMatcher.is('{').countIn(text) - CharMatcher.is('}').countIn(text);
      annotated.add(new Range(opened, text.contains("#pragma") ? rest.next(at) + 1 : at));
    }
    return annotated;
  }

  /** Where a byte of the stripped file is in the input. */
  public int inputOffset(int offset) {
    int moved = offset;
    for (Range span : removed) {
      if (span.start() <= moved) {
        moved += span.end() - span.start();
      }
    }
    return moved;
  }

  /** Where a byte of the input is in the stripped file. */
  public int strippedOffset(int offset) {
    return offset
        - removed.stream()
            .filter(span -> span.start() < offset)
            .mapToInt(span -> Math.min(span.end(), offset) - span.start())
            .sum();
  }

  private record Spans(SourceText input, String text, List<Range> comments, boolean editedToo) {
    Optional<Range> openedBy(Range comment, int earliest) throws EditedException {
      String marker = text.substring(comment.start(), comment.end());
      if (marker.equals(Markers.LINE)) {
        return line(comment).filter(span -> span.start() >= earliest);
      }
      if (Markers.opens(marker, Markers.COPY)) {
        Range end = closer(comment, Markers.END);
        Range lines = wholeLines(comment, end);
        boolean alone = isBlank(lines.start(), comment.start()) && isBlank(end.end(), lines.end());
        return Optional.of(alone ? lines : new Range(comment.start(), end.end()));
      }
      if (Markers.opens(marker, Markers.INLINE)) {
        return Optional.of(new Range(comment.start(), closer(comment, Markers.RESUME).end()));
      }
      return Optional.empty();
    }

    private Range closer(Range opener, String marker) throws EditedException {
      int line = input.line(opener.start());
      Range closer =
          comments.stream()
              .filter(each -> each.start() >= opener.end() && text.startsWith(marker, each.start()))
              .findFirst()
              .orElseThrow(
                  () -> new EditedException(line, "Heddle's text has lost its end marker"));
      String hash = Markers.hash(text.substring(opener.end(), closer.start()));
      if (!editedToo
          && !text.substring(opener.start(), opener.end()).endsWith(hash + Markers.CLOSE)) {
        throw new EditedException(line, "Heddle's copy of a loop was edited");
      }
      return closer;
    }

    /** The logical line that a marker ends, if it is a preprocessor line or a brace. */
    private Optional<Range> line(Range marker) {
      Range lines = wholeLines(marker, marker);
      int first = input.line(lines.start());
      while (first > 1 && input.at(input.lineRange(first - 1).end() - 1) == '\\') {
        first--;
      }
      int start = input.lineRange(first).start();
      String content = text.substring(start, marker.start()).strip();
      boolean ours = content.startsWith("#") || content.equals("{") || content.equals("}");
      return ours && isBlank(marker.end(), lines.end())
          ? Optional.of(new Range(start, lines.end()))
          : Optional.empty();
    }

    private Range wholeLines(Range first, Range last) {
      return new Range(
          input.lineRange(input.line(first.start())).start(),
          input.lineStart(input.line(last.start()) + 1));
    }

    private boolean isBlank(int start, int end) {
      return text.substring(start, end).isBlank();
    }
  }
}
