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
 * @param atomics where the statements start that must be atomic
 * @param uneven whether some iterations have more work than others
 * @param data the transfers of its region that it uses
 * @param lanes the parallel loops inside it that the threads of one team share out
 */
public record Kernel(
    Range range,
    int collapse,
    List<Variable> privates,
    List<Variable> lastValues,
    ImmutableMap<Variable, BigInteger> linears,
    List<Reduction> reductions,
    List<Integer> atomics,
    boolean uneven,
    List<Transfer> data,
    List<Kernel> lanes) {}
