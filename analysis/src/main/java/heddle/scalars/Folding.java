package heddle.scalars;

import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.scalars.Reduction.Operator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Follows a value back, through one operator, to the load of the running result that it continues.
 * Nothing else may use any step on the way, so no partial result is seen.
 *
 * @param type the type of the running result
 * @param isRunning says whether a load reads the running result
 */
record Folding(Body body, IrType type, Predicate<Instruction> isRunning) {
  Optional<Instruction> start(Operand value, Operator operator) {
    return body.definition(value)
        .filter(step -> body.users(step).size() == 1)
        .flatMap(
            step ->
                step.opcode() == Opcode.LOAD
                    ? Optional.of(step).filter(isRunning)
                    : foldedInputs(step, operator).stream()
                        .flatMap(input -> start(input, operator).stream())
                        .findFirst());
  }

  /** The operands through which the running value may enter an instruction. */
  private List<Operand> foldedInputs(Instruction step, Operator operator) {
    List<Operand> all = step.operands();
    boolean extreme = operator == Operator.MIN || operator == Operator.MAX;
    boolean wide = step.type().kind() == type.kind() && step.type().bits() >= type.bits();
    boolean folds =
        switch (step.opcode()) {
          case ADD, FADD, SUB, FSUB -> operator == Operator.SUM;
          case MUL, FMUL, FDIV -> operator == Operator.PRODUCT;
          case AND -> operator == Operator.BIT_AND;
          case OR -> operator == Operator.BIT_OR;
          case XOR -> operator == Operator.BIT_XOR;
          case TRUNC, ZEXT, SEXT -> !extreme;
          case FCAST -> true;
          case CALL -> extreme && isExtremeCall(step, operator);
          default -> false;
        };
    if (!wide || !folds) {
      return List.of();
    }
    boolean oneSided = List.of(Opcode.SUB, Opcode.FSUB, Opcode.FDIV).contains(step.opcode());
    return oneSided ? all.subList(0, 1) : all;
  }

  private static boolean isExtremeCall(Instruction call, Operator operator) {
    return call.callee().startsWith(operator == Operator.MIN ? "llvm.minnum." : "llvm.maxnum.");
  }
}
