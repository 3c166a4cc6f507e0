package heddle.verdict;

import heddle.memory.RowTable;
import heddle.symbolic.Base;
import java.util.List;

/**
 * What a guard must tell apart.
 *
 * @param tables no written row of these may share a byte with another row, or with the {@code
 *     others}; nor may any row with one of those that is written
 */
public record Separations(List<Proof.Overlap> pairs, List<RowTable> tables, List<Base> others) {}
