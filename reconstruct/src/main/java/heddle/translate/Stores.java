package heddle.translate;

import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/** The assignments to a scalar in a loop that never reads it. */
record Stores(Variable variable, Range loop, Uses uses) {
  /** Whether iterations that share the scalar leave the same value in it in any order. */
  boolean agreeInAnyOrder(List<Variable> counters) {
    List<Instruction> stores =
        uses.codeIn(loop).filter(step -> uses.touches(step, variable)).toList();
    List<Operand> values = stores.stream().map(store -> store.operand(0)).distinct().toList();
    return (values.size() == 1 && values.get(0) instanceof Operand.Literal)
        || (stores.size() == 1
            && counters.size() == 1
            && isInOneIteration(stores.get(0), counters.get(0)));
  }

  /** As under {@code if (i == n - 1)}. */
  private boolean isInOneIteration(Instruction store, Variable counter) {
    Body body = uses.body();
    int block = body.blockOf(store);
    List<Integer> before = body.flow().predecessors(block);
    if (before.size() != 1 || body.block(before.get(0)).successors().indexOf(block) != 0) {
      return false;
    }
    return Optional.of(body.block(before.get(0)).terminator())
        .filter(branch -> branch.opcode() == Opcode.BRANCH)
        .flatMap(branch -> body.definition(branch.operand(0), Opcode.ICMP))
        .filter(
            test -> test.detail().equals(new Detail.Comparison("eq")) && isFixed(test.operand(1)))
        .flatMap(test -> body.definition(test.operand(0), Opcode.LOAD))
        .filter(load -> uses.touches(load, counter))
        .isPresent();
  }

  private boolean isFixed(Operand value) {
    return value instanceof Operand.Literal
        || uses.body().definition(value).filter(this::isFixed).isPresent();
  }

  private boolean isFixed(Instruction step) {
    return switch (step.opcode()) {
      case ADD, SUB, MUL, SEXT, ZEXT -> step.operands().stream().allMatch(this::isFixed);
      case LOAD ->
          uses.body().registerOf(step) >= 0
              && uses.targetOf(step)
                  .filter(
                      each ->
                          !loop.contains(each.offset())
                              && !uses.outerAssignedIn(loop).contains(each))
                  .isPresent();
      default -> false;
    };
  }
}
