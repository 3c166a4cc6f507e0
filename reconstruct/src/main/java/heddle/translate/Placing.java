package heddle.translate;

import com.google.common.collect.Lists;
import heddle.edit.Erasure;
import heddle.edit.Insertion;
import heddle.edit.Layout;
import heddle.emit.Pragma;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;

/** Lays new directives out: in the place of old ones, or on lines of their own. */
final class Placing {
  private static final int LINE_WIDTH = 98;
  private static final int MIN_WIDTH = 60;

  private final SourceText source;
  private final Layout layout;
  private final List<Range> erased;

  Placing(SourceText source, List<Range> erased) {
    this.source = source;
    this.layout = Layout.of(source);
    this.erased = erased;
  }

  List<Insertion> of(Draft draft) {
    List<Insertion> insertions = new ArrayList<>();
    draft
        .after()
        .entries()
        .forEach(
            each ->
                insertions.add(
                    after(each.getKey(), print(each.getValue(), each.getKey().start()))));
    draft.braced().stream()
        .filter(text -> text.start() < text.end())
        .forEach(text -> insertions.add(after(text, "}")));
    for (int offset : draft.before().keySet()) {
      List<String> lines =
          new ArrayList<>(
              Lists.transform(draft.before().get(offset), pragma -> print(pragma, offset)));
      draft.braced().stream()
          .filter(text -> text.start() == offset)
          .forEach(text -> lines.add(1, text.end() == offset ? "{}" : "{"));
      insertions.add(lines(offset, lines));
    }
    return insertions;
  }

  Insertion before(int offset, List<Pragma> pragmas) {
    return lines(offset, Lists.transform(pragmas, pragma -> print(pragma, offset)));
  }

  /** A directive before the line that starts at an offset. */
  Insertion line(int lineStart, Pragma pragma) {
    return insertion(lineStart, pragma.print(LINE_WIDTH) + "\n", "");
  }

  private Insertion lines(int offset, List<String> lines) {
    boolean replaces =
        erased.stream()
            .anyMatch(
                old ->
                    old.start() == offset
                        && (source.at(offset) == '#' || layout.endsLine(old.end())));
    return insertion(
        offset,
        (layout.startsLine(offset) ? "" : "\n") + String.join("\n", lines) + (replaces ? "" : "\n"),
        layout.indentAt(offset));
  }

  private Insertion after(Range text, String line) {
    String indent = layout.indentAt(text.start());
    return layout.endsLine(text.end())
        ? insertion(source.lineRange(source.line(text.end() - 1)).end(), "\n" + line, indent)
        : insertion(text.end(), "\n" + line + "\n", indent);
  }

  private Insertion insertion(int offset, String text, String indent) {
    return new Insertion(
        offset, SourceText.encode(text).replace("\n", Erasure.lineEndOf(source) + indent));
  }

  private String print(Pragma pragma, int offset) {
    return pragma.print(Math.max(MIN_WIDTH, LINE_WIDTH - Layout.widthOf(layout.indentAt(offset))));
  }
}
