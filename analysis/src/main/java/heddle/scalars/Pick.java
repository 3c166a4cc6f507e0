package heddle.scalars;

import com.google.common.collect.Lists;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Variables that end up with what one iteration gave them: the last to set them, or the one with
 * the greatest or least key. If each thread takes one run of iterations and notes what it sets,
 * going through those notes in the threads' order gives the serial result, ties included.
 *
 * @param variables those that are set together; if there is a rule, the first is the key
 * @param rule the comparison by which a new key replaces the old one
 * @param stores the offsets of the assignments to each
 */
public record Pick(List<Variable> variables, Optional<String> rule, List<List<Integer>> stores) {

  /** A variable that no iteration reads before setting it, and that only some set. */
  static Optional<Pick> last(Body body, NaturalLoop loop, int register) {
    return of(body, loop, List.of(register), Optional.empty());
  }

  /** A minimum or a maximum by itself. */
  static Optional<Pick> extreme(
      Body body, NaturalLoop loop, int register, Reduction.Operator operator) {
    return of(
        body, loop, List.of(register), Optional.of(operator == Reduction.Operator.MAX ? ">" : "<"));
  }

  /** {@code if (x > best) { best = x; at = i; }}, where the loop uses neither anywhere else. */
  static Optional<Pick> best(Body body, NaturalLoop loop, int key, Variable variable) {
    List<Instruction> stores = usesOf(body, loop, key, Opcode.STORE);
    boolean signed = variable.type() instanceof CType.Integral type && type.signed();
    Choices.Update update =
        stores.size() == 1
            ? new Choices(body, use -> body.registerOf(use) == key, signed)
                .guardedGroup(stores.get(0))
                .orElse(null)
            : null;
    if (update == null || !update.loads().equals(usesOf(body, loop, key, Opcode.LOAD))) {
      return Optional.empty();
    }
    List<Integer> registers = new ArrayList<>(List.of(key));
    for (Instruction store : body.block(body.blockOf(stores.get(0))).instructions()) {
      int other = body.registerOf(store);
      if (store.opcode() == Opcode.STORE && other != key) {
        if (usesOf(body, loop, other, Opcode.STORE).size() > 1
            || !usesOf(body, loop, other, Opcode.LOAD).isEmpty()) {
          return Optional.empty();
        }
        registers.add(other);
      }
    }
    String rule =
        (update.operator() == Reduction.Operator.MAX ? ">" : "<") + (update.strict() ? "" : "=");
    return of(body, loop, registers, Optional.of(rule));
  }

  private static Optional<Pick> of(
      Body body, NaturalLoop loop, List<Integer> registers, Optional<String> rule) {
    List<Variable> variables =
        registers.stream()
            .flatMap(register -> body.slot(register).variable().stream())
            .filter(variable -> !variable.opaque() && fitsAStruct(variable.type()))
            .toList();
    List<List<Integer>> stores =
        registers.stream()
            .map(
                register ->
                    Lists.transform(
                        usesOf(body, loop, register, Opcode.STORE), Instruction::offset))
            .toList();
    return Optional.of(new Pick(variables, rule, stores))
        .filter(any -> variables.size() == registers.size());
  }

  private static boolean fitsAStruct(CType type) {
    if (type instanceof CType.Pointer pointer) {
      return fitsAStruct(pointer.target());
    }
    return type instanceof CType.Array array
        ? !array.variable() && fitsAStruct(array.element())
        : !(type instanceof CType.Reference);
  }

  private static List<Instruction> usesOf(Body body, NaturalLoop loop, int register, Opcode how) {
    return body.instructions(loop)
        .filter(use -> use.opcode() == how && body.registerOf(use) == register)
        .toList();
  }
}
