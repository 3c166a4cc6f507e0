package heddle.loops;

import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Routine;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes out the branches to failed assertions. A program that takes one dies with no output either
 * way. Nothing is concluded from an assertion, since another build may not have it.
 */
final class Assertions {
  private Assertions() {}

  static Routine assumedToHold(Routine routine) {
    List<Block> blocks = routine.blocks();
    return blocks.stream().noneMatch(Assertions::fails)
        ? routine
        : new Routine(
            routine.name(),
            routine.parameters(),
            blocks.stream().map(block -> withoutFailure(block, blocks)).toList(),
            routine.replaceable(),
            routine.source(),
            routine.exported());
  }

  static boolean fails(Block block) {
    return block.instructions().size() == 2
        && block.instructions().get(0).callee().equals("__assert_fail");
  }

  private static Block withoutFailure(Block block, List<Block> blocks) {
    Instruction branch = block.terminator();
    List<Integer> kept =
        block.successors().stream().filter(next -> !fails(blocks.get(next))).toList();
    if (branch.opcode() != Opcode.BRANCH || block.successors().size() != 2 || kept.size() != 1) {
      return block;
    }
    List<Instruction> instructions = new ArrayList<>(block.instructions());
    Detail targets = new Detail.Targets(kept, ((Detail.Targets) branch.detail()).loopStart());
    // The condition stays an operand, so that a variable which it reads still counts as read.
    instructions.set(
        instructions.size() - 1,
        new Instruction(
            branch.id(),
            Opcode.BRANCH,
            branch.type(),
            branch.operands(),
            targets,
            branch.offset()));
    return new Block(List.copyOf(instructions));
  }
}
