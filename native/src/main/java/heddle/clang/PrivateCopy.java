package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The text that Clang compiles in place of the user's, and the way back to the user's offsets. */
final class PrivateCopy {
  private final SourceText text;

  /** By where they start in the copy, the runs of the original that it is made of. */
  private final NavigableMap<Integer, Range> runs = new TreeMap<>();

  /** Replaces a range. Edits don't overlap, and those at one offset keep their order. */
  record Edit(Range range, String text) {
    static Edit insert(int offset, String text) {
      return new Edit(new Range(offset, offset), text);
    }
  }

  PrivateCopy(SourceText original, List<Edit> edits) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int done = 0;
    for (Edit edit :
        edits.stream()
            .sorted(
                Comparator.comparingInt((Edit each) -> each.range().start())
                    .thenComparingInt(each -> each.range().end()))
            .toList()) {
      copy(original, new Range(done, edit.range().start()), bytes);
      bytes.writeBytes(edit.text().getBytes(UTF_8));
      done = edit.range().end();
    }
    copy(original, new Range(done, original.length()), bytes);
    this.text = new SourceText(bytes.toByteArray());
  }

  private void copy(SourceText original, Range run, ByteArrayOutputStream bytes) {
    runs.put(bytes.size(), run);
    bytes.writeBytes(original.bytes(run));
  }

  byte[] bytes() {
    return text.bytes();
  }

  /** The original offset of a line and a column of the copy, or -1 if either is unknown. */
  int offset(int line, int column) {
    return line < 1 || column < 1 || line > text.lineCount()
        ? -1
        : original(text.lineStart(line) + column - 1);
  }

  /** What a line of the copy holds of the original. */
  Range line(int line) {
    int first = Math.max(line, 1);
    return new Range(original(text.lineStart(first)), original(text.lineStart(first + 1)));
  }

  private int original(int offset) {
    Map.Entry<Integer, Range> run = runs.floorEntry(offset);
    return run == null
        ? 0
        : Math.min(run.getValue().start() + offset - run.getKey(), run.getValue().end());
  }
}
