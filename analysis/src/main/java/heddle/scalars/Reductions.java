package heddle.scalars;

import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import heddle.scalars.Reduction.Operator;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Recognizes reductions. Every store to the variable must be an update with the same operator, and
 * every load of it must belong to one of those updates, so that no partial result is seen.
 */
final class Reductions {
  private final Body body;
  private final NaturalLoop loop;
  private final int register;
  private final IrType type;
  private final boolean signed;
  private final Set<Integer> explained = new HashSet<>();

  private Reductions(Body body, NaturalLoop loop, int register, Variable variable) {
    this.body = body;
    this.loop = loop;
    this.register = register;
    this.type = body.slot(register).element();
    this.signed = variable.type() instanceof CType.Integral integral && integral.signed();
  }

  static Optional<Reduction> of(Body body, NaturalLoop loop, int register, Variable variable) {
    boolean number =
        variable.type() instanceof CType.Floating
            || (variable.type() instanceof CType.Integral integral && integral.bits() > 1);
    return number && !variable.opaque()
        ? new Reductions(body, loop, register, variable)
            .find()
            .map(op -> new Reduction(variable, op))
        : Optional.empty();
  }

  private Optional<Operator> find() {
    List<Instruction> uses =
        body.instructions(loop).filter(use -> body.registerOf(use) == register).toList();
    List<Optional<Operator>> operators =
        uses.stream()
            .filter(use -> use.opcode() == Opcode.STORE)
            .map(this::update)
            .distinct()
            .toList();
    boolean hidden =
        uses.stream().allMatch(use -> use.opcode() == Opcode.STORE || explained.contains(use.id()));
    return hidden && operators.size() == 1 ? operators.get(0) : Optional.empty();
  }

  private Optional<Operator> update(Instruction store) {
    for (Operator operator : Operator.values()) {
      Optional<Instruction> load =
          new Folding(body, type, each -> body.registerOf(each) == register)
              .start(store.operand(0), operator);
      if (load.isPresent()
          && loop.contains(body.blockOf(load.get()))
          && isFresh(load.get(), store)) {
        explained.add(load.get().id());
        return Optional.of(operator);
      }
    }
    Choices choices = new Choices(body, register, signed);
    Optional<Choices.Update> choice = choices.updateBy(store);
    choice.ifPresent(update -> update.loads().forEach(load -> explained.add(load.id())));
    return choice.map(Choices.Update::operator);
  }

  /** Whether the variable isn't stored to between a load and a store of one expression. */
  private boolean isFresh(Instruction load, Instruction store) {
    return load.id() < store.id()
        && body.instructions().subList(load.id(), store.id()).stream()
            .noneMatch(each -> each.opcode() == Opcode.STORE && body.registerOf(each) == register);
  }
}
