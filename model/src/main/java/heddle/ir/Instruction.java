package heddle.ir;

import java.util.List;
import java.util.stream.Stream;

/**
 * One instruction. Debug intrinsics are left out.
 *
 * @param id its index among all the instructions of its routine, in order
 * @param offset where in the file it comes from, or -1; for a macro, the start of the outermost
 *     use, and for an inlined operator of an iterator, its call
 */
public record Instruction(
    int id, Opcode opcode, IrType type, List<Operand> operands, Detail detail, int offset) {

  public Operand operand(int index) {
    return operands.get(index);
  }

  /** The operands, and the indices of an address computation. */
  public List<Operand> inputs() {
    return detail instanceof Detail.Steps steps
        ? Stream.concat(operands.stream(), steps.steps().stream().map(Step::index)).toList()
        : operands;
  }

  /** The function that this calls by name, or the empty string. */
  public String callee() {
    return detail instanceof Detail.Callee callee ? callee.name() : "";
  }
}
