package heddle.report;

import heddle.api.LoopResult;
import heddle.api.LoopResult.Bounds;
import heddle.api.LoopResult.Place;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What Heddle found out about a loop, in the form of a compiler's remark. */
public final class Remark {
  private Remark() {}

  /** The line that says where the loop is and what became of it. */
  public static String headline(Path path, LoopResult loop) {
    String place = path + ":" + loop.line() + ":" + loop.column();
    String reason = loop.reason().map(why -> ": " + why.message()).orElse("");
    return place
        + (loop.internalFault() ? ": internal error: " : ": remark: ")
        + outcome(loop)
        + reason;
  }

  /** The headline, the underlined source, then notes, conditions, clauses and bounds. */
  public static List<String> lines(Path path, SourceText source, LoopResult loop) {
    List<Place> places =
        loop.places().isEmpty() ? List.of(new Place(loop.line(), loop.column(), 1)) : loop.places();
    List<String> lines = new ArrayList<>();
    lines.add(headline(path, loop));
    lines.addAll(Excerpt.of(source, places));
    loop.notes().forEach(note -> lines.add("note: " + note));
    loop.assumed().forEach(fact -> lines.add("assumed: " + fact));
    loop.conditions().forEach(condition -> lines.add("condition: " + condition));
    if (!loop.clauses().isEmpty()) {
      lines.add("clauses: " + String.join(" ", loop.clauses()));
    }
    loop.bounds().forEach(bounds -> lines.add("bounds: " + describe(bounds)));
    return lines;
  }

  private static String outcome(LoopResult loop) {
    return switch (loop.verdict()) {
      case PARALLEL -> parallelOutcome(loop, "");
      case GUARDED -> parallelOutcome(loop, " under a run-time guard");
      case SERIAL -> "loop stays serial";
      case UNKNOWN -> "loop is left alone";
    };
  }

  private static String parallelOutcome(LoopResult loop, String guard) {
    return switch (loop.action()) {
      case ANNOTATED -> "loop runs in parallel" + guard;
      case ENCLOSED -> "loop is parallel" + guard + ", and part of an annotated loop";
      case LEFT -> "loop is parallel" + guard + ", but left alone";
    };
  }

  private static String describe(Bounds bounds) {
    String use = bounds.written() ? (bounds.read() ? "reads and writes " : "writes ") : "reads ";
    return use + bounds.range().orElse(bounds.name() + ", with no known bounds");
  }
}
