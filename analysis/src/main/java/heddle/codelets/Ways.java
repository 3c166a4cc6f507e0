package heddle.codelets;

import heddle.directives.Hmpp;
import heddle.syntax.CodeletText;
import heddle.syntax.CodeletText.Word;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The ways through one function's text, each up to its end.
 *
 * @param ends the directives that end a way
 * @param stops the places of the words that do, where they start a statement
 * @param drops the directives that are sought
 * @param sought the places of the words that are
 */
record Ways(
    CodeletText text,
    SourceFunction function,
    List<Hmpp> ends,
    IntPredicate stops,
    List<Hmpp> drops,
    IntPredicate sought) {

  Ways {
    ends = ends.stream().filter(each -> function.range().contains(each.start())).toList();
    drops = drops.stream().filter(each -> function.range().contains(each.start())).toList();
  }

  /** Where all ways end, if they do, and the jumps before that. */
  private record Walk(boolean meets, Optional<Integer> end, List<Integer> jumps) {}

  static Stream<Range> loopsAround(SourceFunction function, int offset) {
    return function.loops().stream()
        .flatMap(SourceLoop::andDescendants)
        .map(SourceLoop::range)
        .filter(loop -> loop.contains(offset));
  }

  /** Whether one from the function's start may meet what is sought. */
  boolean meet() {
    return IntStream.range(
            text.indexAt(function.range().start()), text.indexAt(function.range().end()))
        .filter(at -> text.words().get(at).is("{"))
        .limit(1)
        .mapToObj(this::meetAfter)
        .findFirst()
        .orElse(true);
  }

  /** The same for one that has just passed a word. */
  boolean meetAfter(int word) {
    int offset = text.words().get(word).range().start();
    Walk ahead = walk(offset, word + 1, text.indexAt(function.range().end()));
    int end = ahead.end().orElse(Integer.MAX_VALUE);
    boolean skipsTheEnd =
        ahead.jumps().stream()
            .anyMatch(jump -> loopsAround(function, jump).allMatch(loop -> loop.contains(end)));
    return ahead.meets()
        || skipsTheEnd
        || loopsAround(function, offset)
            .filter(loop -> !loop.contains(end))
            .anyMatch(loop -> walk(loop.start(), text.indexAt(loop.start()), word + 1).meets());
  }

  /**
   * Over some words, and the directives among them that come after an offset. An end in an inner
   * block is one only for the rest of that block.
   */
  private Walk walk(int offset, int first, int limit) {
    Stream.Builder<Integer> jumps = Stream.builder();
    int depth = 0;
    int endedAt = Integer.MAX_VALUE;
    for (int at = first; at < limit; at++) {
      Word word = text.words().get(at);
      Word before = text.words().get(at - 1);
      int start = word.range().start();
      Range gap = new Range(Math.min(Math.max(offset, before.range().end()), start), start);
      boolean starts = ";{}".contains(before.text());
      int end = starts ? firstIn(gap, ends) : start;
      if (depth < endedAt && firstIn(gap, drops) < end) {
        return new Walk(true, Optional.empty(), List.of());
      }
      if (end < start || (starts && stops.test(at))) {
        if (depth == 0) {
          return new Walk(false, Optional.of(end), jumps.build().toList());
        }
        endedAt = Math.min(endedAt, depth);
      }
      depth = Math.max(0, depth + (word.is("{") ? 1 : word.is("}") ? -1 : 0));
      if (depth < endedAt || word.is("case") || word.is("default")) {
        endedAt = Integer.MAX_VALUE;
        if (sought.test(at) || word.is("goto")) {
          return new Walk(true, Optional.empty(), List.of());
        }
        if (word.is("break") || word.is("continue")) {
          jumps.add(start);
        }
      }
    }
    return new Walk(false, Optional.empty(), List.of());
  }

  private static int firstIn(Range gap, List<Hmpp> directives) {
    int first = gap.end();
    for (Hmpp each : directives) {
      first = gap.contains(each.start()) ? Math.min(first, each.start()) : first;
    }
    return first;
  }
}
