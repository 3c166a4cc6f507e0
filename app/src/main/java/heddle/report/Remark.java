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
    return place + (loop.internalFault() ? ": internal error: " : ": remark: ") + summary(loop);
  }

  /** What became of a loop, and why. */
  public static String summary(LoopResult loop) {
    if (!loop.restructured().isEmpty()) {
      return outcome(loop) + ": " + String.join(", ", loop.restructured());
    }
    return outcome(loop) + loop.reason().map(why -> ": " + why.message()).orElse("");
  }

  /** The headline, the underlined source, then the details. */
  public static List<String> lines(Path path, SourceText source, LoopResult loop) {
    List<Place> places =
        loop.places().isEmpty() ? List.of(new Place(loop.line(), loop.column(), 1)) : loop.places();
    List<String> lines = new ArrayList<>();
    lines.add(headline(path, loop));
    lines.addAll(Excerpt.of(source, places));
    lines.addAll(details(loop));
    return lines;
  }

  static List<String> details(LoopResult loop) {
    List<String> lines = new ArrayList<>();
    loop.reason()
        .filter(any -> !loop.restructured().isEmpty())
        .ifPresent(why -> lines.add("note: as it is written, " + why.message()));
    loop.notes().forEach(note -> lines.add("note: " + note));
    loop.assumed().forEach(fact -> lines.add("assumed: " + fact));
    loop.conditions().forEach(condition -> lines.add("condition: " + condition));
    if (!loop.clauses().isEmpty()) {
      lines.add("clauses: " + String.join(" ", loop.clauses()));
    }
    loop.bounds().forEach(bounds -> lines.add("bounds: " + describe(bounds)));
    loop.transfers().forEach(transfer -> lines.add("moves: " + describe(transfer)));
    return lines;
  }

  public static String outcome(LoopResult loop) {
    if (!loop.restructured().isEmpty()) {
      return "loop is part of a restructured nest";
    }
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

  /** Where a transfer goes, in words. */
  public static String describe(LoopResult.Direction direction) {
    return switch (direction) {
      case IN -> "to the device";
      case OUT -> "from the device";
      case BOTH -> "to the device and back";
      case NEITHER -> "allocated on the device";
    };
  }

  static String describe(LoopResult.Transfer transfer) {
    return transfer.data()
        + " "
        + describe(transfer.direction())
        + ", "
        + transfer.bytes()
        + " bytes";
  }

  public static String use(Bounds bounds) {
    return bounds.written() ? (bounds.read() ? "reads and writes" : "writes") : "reads";
  }

  static String describe(Bounds bounds) {
    return use(bounds) + " " + bounds.range().orElse(bounds.name() + ", with no known bounds");
  }
}
