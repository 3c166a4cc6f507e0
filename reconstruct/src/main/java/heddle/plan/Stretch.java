package heddle.plan;

import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;

/**
 * Neighbouring statements that one thread of a device runs, so that their data can stay there.
 *
 * @param data the transfers of its region that it uses
 * @param results the variables that it assigns, which the host needs back
 */
public record Stretch(Range range, List<Transfer> data, List<Variable> results) {}
