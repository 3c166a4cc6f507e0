package heddle.driver;

import heddle.diagnostic.Reason;
import heddle.memory.Footprint;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.verdict.Finding;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What became of one loop of the source.
 *
 * @param finding absent if the loop couldn't be analysed
 * @param left why it couldn't be, or why it got no directive though it is parallel
 * @param unmoved why the nest that it starts keeps its order
 */
record Outcome(
    SourceFunction function,
    SourceLoop loop,
    boolean outermost,
    Optional<Finding> finding,
    List<Footprint> footprints,
    Optional<Reason> left,
    Optional<Reason> unmoved) {

  Outcome leftFor(@Nullable Reason reason) {
    return new Outcome(
        function,
        loop,
        outermost,
        finding,
        footprints,
        left.or(() -> Optional.ofNullable(reason)),
        unmoved);
  }

  Outcome unmovedFor(@Nullable Reason reason) {
    return new Outcome(
        function, loop, outermost, finding, footprints, left, Optional.ofNullable(reason));
  }
}
