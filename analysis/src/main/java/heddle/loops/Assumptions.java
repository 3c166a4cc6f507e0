package heddle.loops;

import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.symbolic.Condition;
import heddle.syntax.SourceLoop;
import java.util.List;
import java.util.OptionalInt;

/**
 * What an evaluation takes for granted, for a guard to test.
 *
 * @param pinsMacros that macros have their present values
 * @param coldPathsUntaken conditions from before the region that switch off what can't be modelled
 * @param untakenExits tests that leave the loop, and that no iteration passes
 * @param generations how many generations of callers tell its objects apart, if they are traced
 * @param listsRise that the index lists which it writes through are sorted, with no duplicates
 * @param hostCode that the region is a device's, whose code outside kernels keeps its order. That
 *     may print, and the nest lists its {@link CalleeLoops}
 */
public record Assumptions(
    boolean pinsMacros,
    Condition coldPathsUntaken,
    List<SourceLoop.ExitTest> untakenExits,
    OptionalInt generations,
    boolean listsRise,
    boolean hostCode) {

  public static final Assumptions NONE =
      new Assumptions(false, Condition.always(), List.of(), OptionalInt.empty(), false, false);

  public Assumptions withPinnedMacros() {
    return new Assumptions(true, coldPathsUntaken, untakenExits, generations, listsRise, hostCode);
  }

  public Assumptions with(Condition more) {
    return new Assumptions(
        pinsMacros, coldPathsUntaken.and(more), untakenExits, generations, listsRise, hostCode);
  }

  public Assumptions withoutExits(List<SourceLoop.ExitTest> exits) {
    return new Assumptions(pinsMacros, coldPathsUntaken, exits, generations, listsRise, hostCode);
  }

  public Assumptions withCallers(int count) {
    return new Assumptions(
        pinsMacros, coldPathsUntaken, untakenExits, OptionalInt.of(count), listsRise, hostCode);
  }

  public Assumptions withRisingLists() {
    return new Assumptions(pinsMacros, coldPathsUntaken, untakenExits, generations, true, hostCode);
  }

  public Assumptions withHostCode() {
    return new Assumptions(
        pinsMacros, coldPathsUntaken, untakenExits, generations, listsRise, true);
  }

  /** A branch's test, without the parts that the assumptions settle. */
  Condition decide(Condition test) {
    if (coldPathsUntaken.isTrue()) {
      return test;
    }
    if (coldPathsUntaken.conjuncts().containsAll(test.conjuncts())) {
      return Condition.always();
    }
    if (coldPathsUntaken.conjuncts().containsAll(test.not().conjuncts())) {
      return Condition.never();
    }
    if (test instanceof Condition.Any any) {
      return Condition.any(any.parts().stream().map(this::decide).toList());
    }
    return test instanceof Condition.All all
        ? Condition.all(all.parts().stream().map(this::decide).toList())
        : test;
  }

  /** Whether a block may leave a loop only through a test that is taken never to pass. */
  public boolean rulesOutExit(Body body, NaturalLoop loop, int block) {
    Instruction branch = body.block(block).terminator();
    return branch.opcode() == Opcode.BRANCH
        && untakenExits.stream().anyMatch(exit -> exit.statement().contains(branch.offset()))
        && !body.block(block).successors().stream().allMatch(loop::contains);
  }
}
