package heddle.scalars;

import com.google.common.collect.ImmutableMap;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Variable;
import java.util.List;

/**
 * What each thread needs its own copy of. Variables declared inside the loop aren't listed.
 *
 * @param counters the variables that move by a fixed step, with that step; for a pointer, in bytes
 * @param privates those that each iteration sets before it reads them, and nothing reads afterwards
 * @param lastValues those whose final value is read afterwards, counters included
 * @param mustBeFinite the extremes that are right only from a finite start, and may have another
 * @param start what must hold of the variables before the loop for its reductions to be right
 */
public record Sharing(
    ImmutableMap<Variable, Poly> counters,
    List<Variable> privates,
    List<Variable> lastValues,
    List<Reduction> reductions,
    List<Pick> picks,
    List<Variable> mustBeFinite,
    Condition start) {

  /** Whether a guard tests what some reduction starts from, which must then not change after it. */
  public boolean testsAStart() {
    return !start.isTrue() || !mustBeFinite.isEmpty();
  }
}
