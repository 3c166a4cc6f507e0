package heddle.verdict;

import heddle.loops.Loop;
import heddle.scalars.Sharing;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import java.util.List;

/**
 * Why a loop's iterations are independent, as what must hold before its region.
 *
 * @param overlaps the pairs of bases that nothing but a test can tell apart
 * @param rising elements of index lists, which must be greater in each iteration than in the last
 */
public record Proof(
    Loop loop,
    Condition condition,
    List<Overlap> overlaps,
    Sharing sharing,
    Remedies remedies,
    List<Atom.Load> rising) {
  /**
   * Two bases whose footprints must not meet.
   *
   * @param orSame whether it is also safe for them to be the very same pointer
   */
  public record Overlap(Base first, Base second, boolean orSame) {}
}
