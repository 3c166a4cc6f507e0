package heddle.ir;

import java.util.List;

/** A basic block. Its last instruction is a terminator. */
public record Block(List<Instruction> instructions) {
  public Instruction terminator() {
    return instructions.get(instructions.size() - 1);
  }

  /** The numbers of the blocks that may run next. */
  public List<Integer> successors() {
    return terminator().detail() instanceof Detail.Targets targets ? targets.blocks() : List.of();
  }
}
