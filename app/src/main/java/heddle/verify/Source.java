package heddle.verify;

import static java.util.Objects.requireNonNull;

import heddle.api.FileResult;
import heddle.api.LoopResult;
import heddle.edit.Stripped;
import heddle.files.Inputs;
import heddle.syntax.Range;
import heddle.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A file that Heddle read.
 *
 * @param place its path below the root
 * @param original its text without what Heddle had inserted before
 * @param loops in source order
 */
record Source(FileResult result, Path place, SourceText original, List<Loop> loops) {
  /** A loop, and its text in the original. */
  record Loop(Path path, LoopResult result, Range range) {}

  static Source of(FileResult file, Path place) throws Halt {
    SourceText input = new SourceText(file.input());
    Stripped stripped;
    try {
      stripped = Stripped.of(input);
    } catch (Stripped.EditedException e) {
      throw Halt.unverifiable(file.path() + ": " + e.getMessage());
    }
    Map<Integer, Range> ranges = new HashMap<>();
    for (Range range : file.instrumentation().loops()) {
      ranges.putIfAbsent(stripped.inputOffset(range.start()), range);
    }
    List<Loop> loops = new ArrayList<>();
    for (LoopResult loop : file.loops()) {
      int offset = input.lineRange(loop.line()).start() + loop.column() - 1;
      loops.add(new Loop(file.path(), loop, requireNonNull(ranges.get(offset))));
    }
    return new Source(file, place, stripped.source(), List.copyOf(loops));
  }

  boolean isHeader() {
    return Inputs.isHeader(place);
  }

  boolean isC() {
    return place.toString().endsWith(".c");
  }
}
