package heddle.probes;

import com.google.common.collect.Iterables;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.List;

/**
 * A variable, and the operand that is its address in one routine.
 *
 * @param address the result of its slot, or a global's address without steps
 */
public record Home(Variable variable, Operand address) {
  static Operand withoutSteps(Operand operand) {
    return operand instanceof Operand.GlobalAddress global
        ? new Operand.GlobalAddress(global.name(), List.of())
        : operand;
  }

  /** Its slot, or -1 if it is a global. */
  public int slot() {
    return address instanceof Operand.Result result ? result.id() : -1;
  }

  public boolean isScalar() {
    CType type = variable.type();
    return type instanceof CType.Integral
        || type instanceof CType.Floating
        || type instanceof CType.Pointer;
  }

  public boolean isUsedBy(Instruction instruction) {
    return instruction.operands().stream().anyMatch(each -> withoutSteps(each).equals(address));
  }

  /** Whether an instruction is a load or a store of the scalar. */
  public boolean isTouchedBy(Instruction instruction) {
    return isScalar()
        && instruction.detail() instanceof Detail.Memory
        && Iterables.getLast(instruction.operands()).equals(address);
  }

  public boolean isSetBy(Instruction instruction) {
    return instruction.opcode() == Opcode.STORE && isTouchedBy(instruction);
  }
}
