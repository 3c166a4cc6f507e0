package heddle.simulation;

import com.google.common.collect.Iterables;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.Optional;

/**
 * Some memory in the user's words.
 *
 * @param name the variable, or the pointer through which it is reached
 * @param text the element, such as {@code a[3]}
 * @param variable the variable, unless a pointer leads to it
 */
record Place(String name, String text, Optional<Variable> variable) {
  /** The place that a thread's present instruction touches. */
  static Place of(Strand strand, Heap heap, Allocation object, long address) {
    Frame frame = strand.frame;
    Body body = frame.code.body;
    Instruction access = frame.code.ops[frame.next].source;
    Variable own = object.variable;
    Optional<Instruction> pointer =
        access.opcode() == Opcode.LOAD || access.opcode() == Opcode.STORE
            ? loadBehind(body, Iterables.getLast(access.operands()))
            : Optional.empty();
    Optional<Variable> through = pointer.flatMap(load -> variableAt(frame, heap, load.operand(0)));
    boolean aggregate = own == null || own.type() instanceof CType.Array;
    if (aggregate && through.isPresent() && through.get().type() instanceof CType.Pointer type) {
      String name = through.get().name();
      long offset = address - frame.values[pointer.orElseThrow().id()];
      return new Place(name, name + subscripts(type.target(), offset), Optional.empty());
    }
    if (own != null) {
      String subscripts =
          own.type() instanceof CType.Array array
              ? subscripts(array.element(), address - object.address)
              : "";
      return new Place(own.name(), own.name() + subscripts, Optional.of(own));
    }
    return rootOf(frame, heap, pointer)
        .map(root -> new Place(root, "what `" + root + "` leads to", Optional.empty()))
        .orElse(new Place("memory", "some memory", Optional.empty()));
  }

  private static Optional<String> rootOf(Frame frame, Heap heap, Optional<Instruction> pointer) {
    return pointer.flatMap(
        load ->
            variableAt(frame, heap, load.operand(0))
                .map(Variable::name)
                .or(
                    () ->
                        variableAt(frame, heap, baseOf(frame.code.body, load.operand(0)))
                            .map(Variable::name))
                .or(() -> rootOf(frame, heap, loadBehind(frame.code.body, load.operand(0)))));
  }

  private static Optional<Instruction> loadBehind(Body body, Operand address) {
    return body.definition(baseOf(body, address), Opcode.LOAD);
  }

  private static Operand baseOf(Body body, Operand address) {
    return body.definition(address, Opcode.ADDRESS)
        .map(step -> baseOf(body, step.operand(0)))
        .orElse(address);
  }

  private static Optional<Variable> variableAt(Frame frame, Heap heap, Operand address) {
    if (address instanceof Operand.GlobalAddress global) {
      return Optional.ofNullable(heap.near(frame.addressOf(global))).map(object -> object.variable);
    }
    Body body = frame.code.body;
    return body.definition(address, Opcode.ALLOCA).flatMap(slot -> body.slot(slot.id()).variable());
  }

  /** Where a row's length is set at run time, the subscript counts elements from the first. */
  private static String subscripts(CType element, long offset) {
    if (element.bytes() <= 0) {
      return element instanceof CType.Array row ? "[0]" + subscripts(row.element(), offset) : "";
    }
    String own = "[" + Math.floorDiv(offset, element.bytes()) + "]";
    return element instanceof CType.Array row
        ? own + subscripts(row.element(), Math.floorMod(offset, element.bytes()))
        : own;
  }

  String quoted() {
    return text.contains(" ") ? text : "`" + text + "`";
  }
}
