package heddle.plan;

import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;

/**
 * Threads that start once for all the kernels of a region.
 *
 * @param privates the counter of the loop that every thread runs, if it is declared outside
 * @param unawaited the kernels after which no thread need wait for the others
 */
public record Team(List<Variable> privates, List<Range> unawaited) {}
