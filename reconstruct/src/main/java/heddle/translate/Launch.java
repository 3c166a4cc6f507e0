package heddle.translate;

import heddle.directives.Term;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A statement that a device or a team of threads runs.
 *
 * @param loop the statement, if it is a loop that is shared out; else one unit runs it
 * @param inner the loops inside it that have directives of their own
 * @param values the scalars that it takes from the host, though the device holds a copy
 * @param queue present if the host goes on without waiting for it
 */
record Launch(
    Range range,
    Optional<Spread> loop,
    List<Spread> inner,
    List<Move> moves,
    List<Variable> values,
    Setting setting,
    Optional<Integer> queue) {
  Launch queued(int number) {
    return new Launch(range, loop, inner, moves, values, setting, Optional.of(number));
  }

  /** The greatest width that any of its loops asks for. */
  Optional<Term> width() {
    return Stream.concat(loop.stream(), inner.stream())
        .flatMap(spread -> spread.width().stream())
        .max(Comparator.comparing(width -> width.constant().orElse(BigInteger.ZERO)));
  }

  /** The size of the arrays that the lanes of one unit share. */
  long sharedBytes(List<Variable> locals) {
    return loop.filter(any -> !inner.isEmpty()).stream()
        .flatMap(
            spread ->
                Stream.concat(
                    spread.ownership().privates().stream(),
                    locals.stream()
                        .filter(
                            local ->
                                range.contains(local.offset())
                                    && inner.stream()
                                        .noneMatch(lane -> lane.range().contains(local.offset())))))
        .filter(variable -> variable.type() instanceof CType.Array)
        .mapToLong(variable -> Math.max(0, variable.type().bytes()))
        .sum();
  }
}
