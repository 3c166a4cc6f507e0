package heddle.report.html;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import heddle.api.LoopResult.Place;
import heddle.report.Checked;
import heddle.report.Edit;
import heddle.report.Entry;
import heddle.report.Excerpt;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A source beside its output, with each loop's verdict above it. Long stretches far from any loop,
 * witness or edit are folded into one element, so a page grows with its loops more than its lines.
 */
public final class Listing {
  private static final int CONTEXT = 4;
  private static final int LOOP_BODY = 20;
  private static final int SHORTEST_FOLD = 8;

  /** A line of each side, after the verdicts that go above it. */
  public record Row(
      List<Entry> verdicts, List<Checked> constructs, Side.Line input, Side.Line output) {}

  /** Unchanged lines, with their numbers in the input as a column of text. */
  public record Fold(int lines, String numbers, String text) {}

  /** Rows, and the lines that are folded after them; maybe none of either. */
  public record Block(List<Row> rows, Fold fold) {}

  private final SourceText source;
  private final Side input;
  private final Side output;
  private final List<Alignment.Pair> pairs;
  private final ImmutableListMultimap<Integer, Entry> loops;
  private final ImmutableListMultimap<Integer, Checked> constructs;

  /** The lines of the input that no fold may hide. */
  private final BitSet visible = new BitSet();

  private final BitSet witnessed = new BitSet();

  public Listing(Page.File file) {
    List<Edit> edits = file.report().edits();
    SourceText result = file.report().output();
    source = file.report().input();
    input = new Side(source);
    output = new Side(result);
    pairs = Alignment.of(source, result, edits);
    loops = Multimaps.index(file.loops(), entry -> entry.loop().line());
    constructs = Multimaps.index(file.constructs(), checked -> checked.construct().line());
    Alignment.inserted(edits).forEach(range -> output.mark(range, Side.Kind.EDITED, ""));
    for (Edit edit : edits) {
      input.mark(new Range(edit.offset(), edit.end()), Side.Kind.EDITED, "");
      show(source.line(edit.offset()), source.line(edit.end()));
    }
    for (Entry entry : file.loops()) {
      show(entry.loop().line(), entry.loop().line() + LOOP_BODY);
      entry.loop().places().forEach(place -> witness(place, Markup.loopId(entry)));
    }
    for (Checked checked : file.constructs()) {
      show(checked.construct().line(), checked.construct().line() + LOOP_BODY);
      checked.construct().findings().stream()
          .flatMap(finding -> finding.places().stream())
          .forEach(place -> witness(place, Markup.constructId(checked)));
    }
  }

  private void witness(Place place, String link) {
    input.mark(Excerpt.rangeOf(source, place), Side.Kind.WITNESS, link);
    show(place.line(), place.line());
    witnessed.set(place.line());
  }

  private void show(int first, int last) {
    visible.set(Math.max(1, first - CONTEXT), last + CONTEXT + 1);
  }

  /** Whether a verdict links to a line of the input. */
  public boolean isWitnessed(int line) {
    return witnessed.get(line);
  }

  /** The source text of a place, or nothing if the report has no source. */
  public String textOf(Place place) {
    return input.shown(Excerpt.rangeOf(source, place));
  }

  public List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    int at = 0;
    while (at < pairs.size()) {
      int end = at;
      while (end < pairs.size()
          && pairs.get(end).input() != 0
          && !visible.get(pairs.get(end).input())) {
        end++;
      }
      if (end - at >= SHORTEST_FOLD) {
        blocks.add(new Block(rows, fold(pairs.subList(at, end))));
        rows = new ArrayList<>();
        at = end;
      } else {
        at = addRows(at, rows);
      }
    }
    blocks.add(new Block(rows, fold(List.of())));
    return blocks;
  }

  /** Adds a line of the input with the lines inserted above it, and gives the next index. */
  private int addRows(int first, List<Row> rows) {
    int last = first;
    while (last + 1 < pairs.size() && pairs.get(last).input() == 0) {
      last++;
    }
    for (int i = first; i <= last; i++) {
      int line = i == first ? pairs.get(last).input() : 0;
      rows.add(
          new Row(
              loops.get(line),
              constructs.get(line),
              input.line(pairs.get(i).input()),
              output.line(pairs.get(i).output())));
    }
    return last + 1;
  }

  private Fold fold(List<Alignment.Pair> hidden) {
    return new Fold(
        hidden.size(),
        hidden.stream().map(pair -> Integer.toString(pair.input())).collect(joining("\n")),
        hidden.stream().map(pair -> input.plainLine(pair.input())).collect(joining("\n")));
  }
}
