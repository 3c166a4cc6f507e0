package heddle.llvm;

import static java.util.Objects.requireNonNull;

import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.ir.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A routine whose instructions are being rewritten. Its blocks stay as they are, and ids are unique
 * but in no order until it is finished.
 */
final class Draft {
  private final Routine routine;
  private final List<List<Instruction>> blocks = new ArrayList<>();
  private final Map<Integer, Operand> replaced = new HashMap<>();
  private int nextId;

  Draft(Routine routine) {
    this.routine = routine;
    for (Block block : routine.blocks()) {
      blocks.add(block.instructions());
      nextId += block.instructions().size();
    }
  }

  int newId() {
    return nextId++;
  }

  /** Gives each instruction in turn, with a list for whatever takes its place. */
  void rewrite(BiConsumer<Instruction, List<Instruction>> step) {
    blocks.replaceAll(
        block -> {
          List<Instruction> rewritten = new ArrayList<>();
          block.forEach(each -> step.accept(current(each), rewritten));
          return rewritten;
        });
  }

  void addSlots(List<Instruction> slots) {
    List<Instruction> entry = new ArrayList<>(slots);
    entry.addAll(blocks.get(0));
    blocks.set(0, entry);
  }

  /** Makes all the users of a dropped instruction use a value instead. */
  void replace(Instruction dropped, Operand value) {
    replaced.put(dropped.id(), value);
  }

  Operand current(Operand operand) {
    Operand value = operand instanceof Operand.Result result ? replaced.get(result.id()) : null;
    return value == null ? operand : current(value);
  }

  private Instruction current(Instruction instruction) {
    return copy(instruction, instruction.id(), instruction.offset(), this::current);
  }

  static Instruction copy(Instruction original, int id, int offset, UnaryOperator<Operand> input) {
    Detail detail =
        original.detail() instanceof Detail.Steps steps
            ? new Detail.Steps(
                steps.steps().stream()
                    .map(step -> new Step(step.kind(), input.apply(step.index()), step.stride()))
                    .toList())
            : original.detail();
    List<Operand> operands = original.operands().stream().map(input).toList();
    return new Instruction(id, original.opcode(), original.type(), operands, detail, offset);
  }

  /** Removes each wanted slot that just carries a value from a store to loads in the same block. */
  void forward(Predicate<Instruction> wanted) {
    Set<Operand> slots = carriers(wanted);
    Map<Operand, Operand> contents = new HashMap<>();
    rewrite(
        (instruction, out) -> {
          if (instruction.opcode() == Opcode.STORE && slots.contains(instruction.operand(1))) {
            contents.put(instruction.operand(1), instruction.operand(0));
          } else if (instruction.opcode() == Opcode.LOAD
              && slots.contains(instruction.operand(0))) {
            replace(instruction, requireNonNull(contents.get(instruction.operand(0))));
          } else if (!slots.contains(new Operand.Result(instruction.id()))) {
            out.add(instruction);
          }
        });
  }

  private Set<Operand> carriers(Predicate<Instruction> wanted) {
    rewrite((instruction, out) -> out.add(instruction));
    Map<Operand, Instruction> definitions = new HashMap<>();
    blocks.forEach(
        all -> all.forEach(each -> definitions.put(new Operand.Result(each.id()), each)));
    Set<Operand> slots = new HashSet<>(definitions.keySet());
    slots.removeIf(
        slot -> {
          Instruction definition = requireNonNull(definitions.get(slot));
          return definition.opcode() != Opcode.ALLOCA || !wanted.test(definition);
        });
    for (List<Instruction> block : blocks) {
      Set<Operand> stored = new HashSet<>();
      for (Instruction user : block) {
        List<Operand> inputs = user.inputs();
        for (int i = 0; i < inputs.size(); i++) {
          Operand slot = inputs.get(i);
          if (slots.contains(slot)) {
            boolean plain = i == inputs.size() - 1 && movesWhole(user, slot, definitions);
            if (plain && user.opcode() == Opcode.STORE) {
              stored.add(slot);
            } else if (!plain || !stored.contains(slot)) {
              slots.remove(slot);
            }
          }
        }
      }
    }
    return slots;
  }

  private boolean movesWhole(
      Instruction user, Operand slot, Map<Operand, Instruction> definitions) {
    if (!(user.detail() instanceof Detail.Memory memory) || memory.ordered()) {
      return false;
    }
    var element = ((Detail.Slot) requireNonNull(definitions.get(slot)).detail()).element();
    if (element.bits() == 0) {
      return false;
    }
    Instruction value = user.opcode() == Opcode.LOAD ? user : definitions.get(user.operand(0));
    return value != null
        ? value.type().equals(element)
        : user.operand(0) instanceof Operand.Argument argument
            && routine.parameters().get(argument.index()).type().equals(element);
  }

  Routine finish() {
    Map<Operand, Operand> renumbered = new HashMap<>();
    for (List<Instruction> block : blocks) {
      for (Instruction each : block) {
        renumbered.put(new Operand.Result(each.id()), new Operand.Result(renumbered.size()));
      }
    }
    UnaryOperator<Operand> input =
        operand ->
            current(operand) instanceof Operand.Result result
                ? requireNonNull(renumbered.get(result))
                : current(operand);
    List<Block> finished = new ArrayList<>();
    int id = 0;
    for (List<Instruction> block : blocks) {
      List<Instruction> instructions = new ArrayList<>();
      for (Instruction each : block) {
        instructions.add(copy(each, id++, each.offset(), input));
      }
      finished.add(new Block(List.copyOf(instructions)));
    }
    return new Routine(
        routine.name(),
        routine.parameters(),
        List.copyOf(finished),
        routine.replaceable(),
        routine.source(),
        routine.exported());
  }
}
