package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.scalars.Reduction;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.List;

/**
 * A loop that runs in parallel.
 *
 * @param collapse how many perfectly nested loops form its iteration space
 * @param linears the variables beside the counter that move by a fixed step, with that step
 * @param uneven whether some iterations have more work than others
 * @param lanes the parallel loops inside it that the threads of one team share out
 * @param data the transfers of its region that it uses
 */
public record Kernel(
    Range range,
    int collapse,
    List<Variable> privates,
    List<Variable> lastValues,
    ImmutableMap<Variable, BigInteger> linears,
    List<Reduction> reductions,
    boolean uneven,
    List<Transfer> data,
    List<Kernel> lanes) {}
