package heddle.driver;

import heddle.diagnostic.Reason;
import heddle.ir.Unit;
import heddle.plan.Region;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import java.util.List;
import java.util.function.Predicate;

/**
 * What became of a function's text in one of its meanings: one instance of a template, as one file
 * that includes it compiles it. A template that is taken by itself has no regions.
 */
record Meaning(Unit unit, SourceFunction function, List<Outcome> outcomes, List<Region> regions) {

  /** Tells a function's text from any other, as one macro may define several functions. */
  record Text(Range range, String name) {}

  Text text() {
    return new Text(function.range(), function.name());
  }

  // Equal units are costly to compare, and a run keeps just one of them.
  @SuppressWarnings("ReferenceEquality")
  boolean isIn(Unit reading) {
    return unit == reading;
  }

  /** Whether it stands for the template's text, with no arguments. */
  boolean isTemplate() {
    return function.generic() && !function.instance() && function.identity().obstacle().isEmpty();
  }

  /** The same without some regions. The loops in those are left for a reason. */
  Meaning without(Predicate<Region> dropped, Reason reason) {
    List<Range> ranges = regions.stream().filter(dropped).map(Region::range).toList();
    return new Meaning(
        unit,
        function,
        outcomes.stream()
            .map(
                each ->
                    ranges.stream().anyMatch(range -> range.contains(each.loop().range()))
                        ? each.leftFor(reason)
                        : each)
            .toList(),
        regions.stream().filter(dropped.negate()).toList());
  }
}
