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
import java.util.function.Predicate;

/**
 * Recognizes reductions. Every store to the variable must be an update with the same operator, and
 * every load of it must belong to one of those updates, so that no partial result is seen.
 */
public final class Reductions {
  private final Body body;
  private final NaturalLoop loop;
  private final Predicate<Instruction> touches;
  private final boolean signed;
  private final Set<Integer> explained = new HashSet<>();

  private Reductions(Body body, NaturalLoop loop, Predicate<Instruction> touches, CType type) {
    this.body = body;
    this.loop = loop;
    this.touches = touches;
    this.signed = type instanceof CType.Integral integral && integral.signed();
  }

  static Optional<Reduction> of(Body body, NaturalLoop loop, int register, Variable variable) {
    return operatorOf(body, loop, use -> body.registerOf(use) == register, variable.type())
        .filter(operator -> !variable.opaque())
        .map(operator -> new Reduction(variable, operator));
  }

  /**
   * The operator with which a loop folds values into a variable or a place in memory.
   *
   * @param touches says whether an instruction is a load or a store of it
   */
  public static Optional<Operator> operatorOf(
      Body body, NaturalLoop loop, Predicate<Instruction> touches, CType type) {
    boolean number = type instanceof CType.Floating || type instanceof CType.Integral;
    return number ? new Reductions(body, loop, touches, type).find(type) : Optional.empty();
  }

  private Optional<Operator> find(CType type) {
    List<Instruction> uses = body.instructions(loop).filter(touches).toList();
    List<Optional<Operator>> operators =
        uses.stream()
            .filter(use -> use.opcode() == Opcode.STORE)
            // A cast or a union can make the declared type another than the one that is added.
            .map(store -> update(store, type).filter(any -> isStoredAs(store, type)))
            .distinct()
            .toList();
    boolean hidden =
        uses.stream().allMatch(use -> use.opcode() == Opcode.STORE || explained.contains(use.id()));
    return hidden && operators.size() == 1
        ? operators.get(0).filter(operator -> !mayOverflow(operator, type))
        : Optional.empty();
  }

  /**
   * A thread's part of a product may overflow though a zero elsewhere keeps the whole small. A
   * narrow sum is computed in {@code int} and wraps, but GCC combines the threads' in the narrow
   * type.
   */
  private static boolean mayOverflow(Operator operator, CType type) {
    return type instanceof CType.Integral integral
        && integral.signed()
        && (operator == Operator.PRODUCT
            || (operator == Operator.SUM && integral.bits() < Integer.SIZE));
  }

  private boolean isStoredAs(Instruction store, CType type) {
    IrType stored = body.typeOf(store.operand(0));
    return type instanceof CType.Floating ? stored.isFloat() : stored.isInteger();
  }

  private Optional<Operator> update(Instruction store, CType type) {
    boolean truth = type instanceof CType.Integral integral && integral.bits() == 1;
    Optional<Choices.Update> logical = new Truths(body, touches, truth).updateBy(store);
    if (logical.isPresent() || truth) {
      return explain(logical, store);
    }
    Folding folding = new Folding(body, body.typeOf(store.operand(0)), touches);
    for (Operator operator : Operator.values()) {
      Optional<Instruction> load = folding.start(store.operand(0), operator);
      if (load.isPresent() && isFresh(load.get(), store)) {
        explained.add(load.get().id());
        return Optional.of(operator);
      }
    }
    return explain(new Choices(body, touches, signed).updateBy(store), store);
  }

  private Optional<Operator> explain(Optional<Choices.Update> found, Instruction store) {
    Optional<Choices.Update> choice =
        found.filter(update -> update.loads().stream().allMatch(load -> isFresh(load, store)));
    choice.ifPresent(update -> update.loads().forEach(load -> explained.add(load.id())));
    return choice.map(Choices.Update::operator);
  }

  /** Whether the variable isn't stored to between a load and a store of one expression. */
  private boolean isFresh(Instruction load, Instruction store) {
    return loop.contains(body.blockOf(load))
        && load.id() < store.id()
        && body.instructions().subList(load.id(), store.id()).stream()
            .noneMatch(each -> each.opcode() == Opcode.STORE && touches.test(each));
  }
}
