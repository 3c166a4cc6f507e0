package heddle.plan;

import heddle.syntax.Expression;
import java.util.List;

/**
 * A copy between kernels, of what a statement on the host touches. Or one where a region starts, of
 * an array that the region might have overwritten but doesn't.
 *
 * @param offset the token that it goes before
 * @param data {@code OUT} before the statement, and {@code IN} after one that writes
 * @param condition the tests without which it isn't needed
 */
public record Update(int offset, Transfer data, List<Expression> condition) {}
