package heddle.emit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import heddle.directives.Conditionals;
import heddle.edit.Insertion;
import heddle.edit.Layout;
import heddle.ir.Unit;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** The macros and functions that inserted code uses, defined once near the top of the file. */
final class Prologue {
  /** Each is a resource of that name, and comes before those that use it. */
  private static final ImmutableList<String> NAMES =
      ImmutableList.of(
          "HEDDLE_ADDRESS",
          "HEDDLE_AT",
          "HEDDLE_APART",
          "HEDDLE_SAME",
          "heddle_min",
          "heddle_max",
          "heddle_floor",
          "heddle_pick",
          "heddle_widen",
          "heddle_thread",
          "heddle_touch",
          "heddle_sort",
          "heddle_disjoint",
          "heddle_need",
          "heddle_omp_send",
          "heddle_acc_send");

  private Prologue() {}

  /** The definitions that some insertions need, if they need any. */
  static Optional<Insertion> of(List<Insertion> insertions, Unit unit, Layout layout) {
    StringBuilder users = new StringBuilder();
    insertions.forEach(insertion -> users.append(insertion.text()));
    Deque<String> definitions = new ArrayDeque<>();
    for (String name : NAMES.reverse()) {
      if (users.indexOf(name + "(") >= 0) {
        definitions.push(resource(name + ".h").strip());
        users.append(definitions.element());
      }
    }
    if (definitions.isEmpty()) {
      return Optional.empty();
    }
    int top = top(unit, layout);
    return Optional.of(
        definitions.stream().allMatch(text -> text.startsWith("#define"))
            ? layout.linesAt(top, "", List.copyOf(definitions))
            : layout.blockAt(top, String.join("\n", definitions)));
  }

  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Prologue.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * After the unconditional {@code #include} lines that come before any code, or else the start.
   */
  private static int top(Unit unit, Layout layout) {
    SourceText source = unit.source();
    Conditionals conditionals = new Conditionals(unit);
    int top = source.start();
    int done = top;
    for (Directive line : unit.syntax().directives()) {
      if (line.range().start() < done
          || !layout.holdsNoCode(new Range(done, line.range().start()))) {
        break;
      }
      done = line.range().end();
      if (line.name().equals("include")
          && conditionals.isUnconditional(line.range().start())
          && layout.endsLine(done)) {
        top = source.lineStart(source.line(done - 1) + 1);
      }
    }
    return top;
  }
}
