package heddle.plan;

import heddle.syntax.Statement;
import java.util.List;
import java.util.stream.Stream;

/**
 * The statements of some loops in another order.
 *
 * @param changes what was done, in a few words each
 * @param kernels those that its code launches, if it runs on a device
 * @param reordersSums whether the terms of a floating-point total arrive in another order
 */
public record NewNest(
    List<String> changes, boolean reordersSums, List<Statement> code, List<NewKernel> kernels) {
  /** The text of each of its directives. */
  public Stream<String> directives() {
    return code.stream()
        .flatMap(statement -> statement.lines("").stream())
        .filter(line -> line.startsWith(Statement.Pragma.START))
        .map(line -> line.substring(Statement.Pragma.START.length()));
  }
}
