package heddle.emit.codelet;

import heddle.syntax.Directive;
import heddle.syntax.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Tests that a build takes the same {@code #if} branches as the translation did, around some text.
 * Each such branch defines a macro, and a function at the end of the file looks at them.
 */
final class Branches {
  static final String TEST = "heddle_same_branches()";

  private Branches() {}

  /** Passes on the lines to insert and their offsets, and returns the function. */
  static String mark(
      List<Directive> lines, List<Range> watched, BiConsumer<Integer, String> insert) {
    Deque<Directive> open = new ArrayDeque<>();
    List<Directive> marked = new ArrayList<>();
    for (Directive line : lines) {
      boolean sibling = line.name().startsWith("el");
      if ((sibling || line.name().equals("endif")) && !open.isEmpty()) {
        Directive head = open.pop();
        if (watched.stream()
            .anyMatch(new Range(head.range().start(), line.range().end())::overlaps)) {
          marked.add(head);
        }
      }
      if (sibling || line.name().startsWith("if")) {
        open.push(line);
      }
    }
    marked.sort(Comparator.comparingInt(line -> line.range().start()));
    List<String> tests = new ArrayList<>();
    for (Directive head : marked) {
      String macro = "HEDDLE_BRANCH_" + (tests.size() + 1);
      insert.accept(head.range().end(), "#define " + macro);
      tests.add((head.active() ? "" : "!") + "defined(" + macro + ")");
    }
    String body =
        tests.isEmpty()
            ? "  return 1;"
            : "#if " + String.join(" && ", tests) + "\n  return 1;\n#else\n  return 0;\n#endif";
    return "static int heddle_same_branches(void) {\n" + body + "\n}\n";
  }
}
