package heddle.plan;

import heddle.syntax.Expression;
import java.util.List;

/**
 * A copy between kernels, of what a statement on the host touches.
 *
 * @param offset the token that it goes before
 * @param data {@code OUT} before the statement, and {@code IN} after one that writes
 * @param condition the tests without which the statement touches nothing
 */
public record Update(int offset, Transfer data, List<Expression> condition) {}
