package heddle.emit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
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
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The macros and functions that inserted code uses, defined once near the top of the file. A source
 * file and its headers may all define them: a macro may be repeated, and the rest has guards.
 *
 * <p>None includes a header, which might come before a macro such as {@code _GNU_SOURCE}.
 */
final class Prologue {
  /** The one that is a variable. */
  private static final String RESIDENT = "heddle_resident";

  /** The one that declares all the calls of a CUDA region, each of which has one that begins it. */
  private static final String MAP = "heddle_map";

  /** The one that has no resource: it is its neighbour with another type. */
  private static final String SINGLE_PRECISION = "heddle_multiply_float";

  /** Each is a resource of that name, and comes before those that use it. */
  private static final ImmutableList<String> NAMES =
      ImmutableList.of(
          "HEDDLE_ADDRESS",
          "HEDDLE_AT",
          "HEDDLE_APART",
          "HEDDLE_SAME",
          "HEDDLE_TEXT",
          "HEDDLE_ALIKE",
          "HEDDLE_FITS",
          "heddle_min",
          "heddle_max",
          "heddle_floor",
          "heddle_pick",
          "heddle_widen",
          "heddle_span",
          "heddle_multiply_double",
          SINGLE_PRECISION,
          "heddle_threads",
          "heddle_thread",
          RESIDENT,
          MAP,
          "heddle_touch",
          "heddle_sort",
          "heddle_disjoint",
          "heddle_need",
          "heddle_omp_send",
          "heddle_acc_send",
          "heddle_cuda_send");

  private Prologue() {}

  /** The definitions that some insertions need, if they need any. */
  static Optional<Insertion> of(List<Insertion> insertions, Unit unit, Layout layout) {
    StringBuilder users = new StringBuilder();
    insertions.forEach(insertion -> users.append(insertion.text()));
    Deque<String> definitions = new ArrayDeque<>();
    boolean missing = false;
    for (String name : NAMES.reverse()) {
      if (isUsedIn(users.toString(), name)) {
        definitions.push(guarded(name, definitionOf(name).strip()));
        users.append(definitions.element());
        missing |= !isDefined(name, unit, insertions);
      }
    }
    if (!missing) {
      return Optional.empty();
    }
    int top = top(unit, layout, insertions);
    return Optional.of(
        definitions.stream().allMatch(text -> text.startsWith("#define"))
            ? layout.linesAt(top, "", List.copyOf(definitions))
            : layout.blockAt(top, String.join("\n", definitions)));
  }

  /** Whether some insertions call any of the functions, as against the macros. */
  static boolean isCalledBy(List<Insertion> insertions) {
    return NAMES.stream()
        .filter(name -> insertions.stream().anyMatch(each -> isUsedIn(each.text(), name)))
        .anyMatch(name -> definitionOf(name).contains("static "));
  }

  private static boolean isUsedIn(String text, String name) {
    return name.equals(RESIDENT)
        ? text.contains(name) && Conditionals.wordsOf(text).contains(name)
        : text.contains((name.equals(MAP) ? "heddle_begin" : name) + "(");
  }

  /** A translation leaves its definitions to the user, where the next one finds them. */
  private static boolean isDefined(String name, Unit unit, List<Insertion> insertions) {
    return unit.syntax().directives().stream()
        .filter(line -> line.name().equals(name.startsWith("HEDDLE_") ? "define" : "ifndef"))
        .filter(line -> Conditionals.wordsOf(line.argument()).indexOf(macroOf(name)) == 0)
        .map(line -> line.range().start())
        .anyMatch(
            at ->
                new Conditionals(unit).isUnconditional(at - 1)
                    && insertions.stream().allMatch(each -> each.offset() > at));
  }

  private static String macroOf(String name) {
    return name.startsWith("HEDDLE_") ? name : Ascii.toUpperCase(name) + "_H";
  }

  private static String guarded(String name, String definition) {
    String macro = macroOf(name);
    if (macro.equals(name)) {
      return definition;
    }
    return String.join("\n", "#ifndef " + macro, "#define " + macro, definition, "#endif");
  }

  private static String definitionOf(String name) {
    if (name.equals(SINGLE_PRECISION)) {
      return definitionOf("heddle_multiply_double").replace("double", "float");
    }
    try {
      return Resources.toString(Resources.getResource(Prologue.class, name + ".h"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * After the include guard and the unconditional {@code #include} lines that come before any code,
   * or else the start.
   */
  private static int top(Unit unit, Layout layout, List<Insertion> insertions) {
    SourceText source = unit.source();
    Conditionals conditionals = new Conditionals(unit);
    int top = source.start();
    for (Directive line : leadingLines(unit, layout)) {
      int done = line.range().end();
      boolean opens =
          line.name().equals("include")
              || (line.name().equals("pragma") && line.argument().equals("once"))
              || conditionals.completesIncludeGuard(line);
      if (opens
          && line.active()
          && layout.endsLine(done)
          && insertions.stream()
              .allMatch(each -> conditionals.isCompiledWith(line.range().start(), each.offset()))) {
        top = source.lineStart(source.line(done - 1) + 1);
      }
    }
    return top;
  }

  /** The preprocessor's lines that come before any code. */
  static List<Directive> leadingLines(Unit unit, Layout layout) {
    List<Directive> lines = new ArrayList<>();
    int done = unit.source().start();
    for (Directive line : unit.syntax().directives()) {
      if (line.range().start() < done
          || !layout.holdsNoCode(new Range(done, line.range().start()))) {
        break;
      }
      lines.add(line);
      done = line.range().end();
    }
    return lines;
  }
}
