package heddle.scalars;

import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Recognizes the updates of a truth value: {@code all = all && x}, {@code all = x && all}, the same
 * with {@code ||}, and for a {@code bool} also {@code all &= x} and {@code any |= x}.
 *
 * @param touches says whether an instruction is a load or a store of the variable
 * @param isBool whether its type makes 0 or 1 of any value
 */
record Truths(Body body, Predicate<Instruction> touches, boolean isBool) {
  Optional<Choices.Update> updateBy(Instruction store) {
    Optional<Instruction> value =
        only(store.operand(0), Opcode.ZEXT).flatMap(widened -> only(widened.operand(0)));
    return value.flatMap(
        found -> found.opcode() == Opcode.PHI ? shortCircuit(found) : bitwise(found));
  }

  private Optional<Choices.Update> bitwise(Instruction test) {
    return nonZeroOperand(test)
        .filter(any -> isBool)
        .flatMap(this::only)
        .filter(step -> step.opcode() == Opcode.AND || step.opcode() == Opcode.OR)
        .flatMap(
            step ->
                step.operands().stream()
                    .flatMap(side -> only(side, Opcode.ZEXT).stream())
                    .flatMap(widened -> truthOfVariable(widened.operand(0)).stream())
                    .findFirst()
                    .map(old -> update(step.opcode() == Opcode.OR, old)));
  }

  /** A thread evaluates the right operand where the serial loop had stopped doing so. */
  private Optional<Choices.Update> shortCircuit(Instruction phi) {
    List<Integer> sources = ((Detail.Incoming) phi.detail()).blocks();
    if (sources.size() != 2 || !(phi.operand(0) instanceof Operand.Literal shortCut)) {
      return Optional.empty();
    }
    boolean or = shortCut.value().signum() != 0;
    int join = body.blockOf(phi);
    int rest = sources.get(1);
    Block first = body.block(sources.get(0));
    if (first.terminator().opcode() != Opcode.BRANCH
        || !first.successors().equals(or ? List.of(join, rest) : List.of(rest, join))
        || !new Choices(body, touches, false).mayAlwaysRun(rest, sources.get(0))) {
      return Optional.empty();
    }
    return truthOfVariable(first.terminator().operand(0))
        .or(() -> truthOfVariable(phi.operand(1)))
        .map(old -> update(or, old));
  }

  private static Choices.Update update(boolean or, Instruction old) {
    return new Choices.Update(
        or ? Reduction.Operator.OR : Reduction.Operator.AND, List.of(old), true);
  }

  /** The load of the variable, if a bit says just whether that isn't 0. */
  private Optional<Instruction> truthOfVariable(Operand bit) {
    return only(bit)
        .flatMap(
            test ->
                isBool && test.opcode() == Opcode.TRUNC
                    ? Optional.of(test.operand(0))
                    : nonZeroOperand(test))
        .flatMap(value -> only(value, Opcode.LOAD))
        .filter(touches);
  }

  private static Optional<Operand> nonZeroOperand(Instruction test) {
    return test.opcode() == Opcode.ICMP
            && test.detail().equals(new Detail.Comparison("ne"))
            && test.operand(1) instanceof Operand.Literal zero
            && zero.value().signum() == 0
        ? Optional.of(test.operand(0))
        : Optional.empty();
  }

  private Optional<Instruction> only(Operand value, Opcode opcode) {
    return only(value).filter(step -> step.opcode() == opcode);
  }

  /** The instruction that gives a value, if nothing else uses that. */
  private Optional<Instruction> only(Operand value) {
    return body.definition(value).filter(step -> body.users(step).size() == 1);
  }
}
