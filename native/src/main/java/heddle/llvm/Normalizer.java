package heddle.llvm;

import static java.util.Objects.requireNonNull;

import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Makes C++ routines look like C's: {@code this} is loaded where it is used, and an iterator is a
 * slot with plain loads and stores of a pointer.
 *
 * <p>Only calls that take an iterator's address are inlined, and only if the callee is one block of
 * a header. So the blocks, and with them the loops, stay those of the source.
 */
final class Normalizer {
  private static final int MAX_INLINED_INSTRUCTIONS = 64;
  private static final int MAX_INLINING_DEPTH = 8;

  private final Map<String, Raw> raws;
  private final Map<String, Routine> done = new HashMap<>();
  private final Map<String, Optional<Routine>> inlinable = new HashMap<>();

  /**
   * A routine as Clang wrote it.
   *
   * @param iterators the slots of the classes that stand for a pointer, by their ids
   * @param self the instructions that compute {@code this} once on entry, by their ids
   */
  record Raw(Routine routine, Set<Integer> iterators, Set<Integer> self) {}

  Normalizer(Map<String, Raw> raws) {
    this.raws = raws;
  }

  Routine normal(String name) {
    Raw raw = requireNonNull(raws.get(name));
    // A recursive call meets the routine as it was.
    Routine known = done.putIfAbsent(name, raw.routine());
    if (known != null) {
      return known;
    }
    Routine plain = raw.iterators().isEmpty() && raw.self().isEmpty() ? raw.routine() : unwrap(raw);
    Routine routine = Extremes.expand(plain, this::numberLoadedBy);
    done.put(name, routine);
    return routine;
  }

  private Optional<IrType> numberLoadedBy(String callee) {
    return Stream.ofNullable(raws.get(callee))
        .map(Raw::routine)
        .filter(routine -> routine.source().isEmpty() && !routine.replaceable())
        .flatMap(routine -> routine.blocks().get(0).instructions().stream())
        .filter(each -> each.opcode() == Opcode.LOAD && !each.type().isPointer())
        .map(Instruction::type)
        .findFirst();
  }

  private Routine unwrap(Raw raw) {
    Draft draft = new Draft(raw.routine());
    if (!raw.iterators().isEmpty()) {
      Unwrapping unwrapping = new Unwrapping(draft, raw);
      draft.rewrite((instruction, out) -> unwrapping.add(instruction, out, 0));
      draft.addSlots(unwrapping.slots);
      draft.forward(
          slot ->
              raw.iterators().contains(slot.id())
                  && ((Detail.Slot) slot.detail()).variable().isEmpty());
    }
    if (!raw.self().isEmpty()) {
      reloadSelf(draft, raw.self());
    }
    return draft.finish();
  }

  /** The originals stay, as a phi can have nothing before it. */
  private static void reloadSelf(Draft draft, Set<Integer> self) {
    Map<Operand, Instruction> originals = new HashMap<>();
    draft.rewrite(
        (instruction, out) -> {
          if (self.contains(instruction.id())) {
            originals.put(new Operand.Result(instruction.id()), instruction);
            out.add(instruction);
          } else if (instruction.opcode() == Opcode.PHI) {
            out.add(instruction);
          } else {
            addWithCopies(
                instruction, instruction.id(), instruction.offset(), originals, draft, out);
          }
        });
  }

  private static Operand addWithCopies(
      Instruction user,
      int id,
      int offset,
      Map<Operand, Instruction> originals,
      Draft draft,
      List<Instruction> out) {
    UnaryOperator<Operand> input =
        operand -> {
          Instruction original = originals.get(operand);
          return original == null
              ? operand
              : addWithCopies(original, draft.newId(), offset, originals, draft, out);
        };
    out.add(Draft.copy(user, id, offset, input));
    return new Operand.Result(id);
  }

  /** The callee without the slots of its parameters, if it may be inlined. */
  private Optional<Routine> inlinable(String name) {
    Optional<Routine> known = inlinable.get(name);
    if (known == null) {
      Raw raw = raws.get(name);
      known = Optional.empty();
      if (raw != null && isStraight(raw.routine())) {
        Draft draft = new Draft(normal(name));
        draft.forward(slot -> true);
        known =
            Optional.of(draft.finish())
                .filter(
                    each -> each.blocks().get(0).instructions().size() <= MAX_INLINED_INSTRUCTIONS);
      }
      inlinable.put(name, known);
    }
    return known;
  }

  private static boolean isStraight(Routine callee) {
    return callee.source().isEmpty()
        && !callee.replaceable()
        && callee.blocks().size() == 1
        && callee.blocks().get(0).terminator().opcode() == Opcode.RETURN
        && callee.parameters().stream().noneMatch(Routine.Parameter::byValue)
        && callee.blocks().get(0).instructions().stream()
            .allMatch(
                each ->
                    each.opcode() != Opcode.EFFECT
                        && !each.callee().startsWith("llvm.va_")
                        && (each.opcode() != Opcode.ALLOCA || isLiteral(each.operand(0), 1)));
  }

  private static boolean isLiteral(Operand operand, long value) {
    return operand instanceof Operand.Literal literal
        && literal.value().equals(BigInteger.valueOf(value));
  }

  /** Turns each use of one routine's iterators into loads and stores. */
  private final class Unwrapping {
    private final Draft draft;
    private final Set<Operand> iterators = new HashSet<>();
    private final List<Instruction> slots = new ArrayList<>();
    private final IrType pointer;

    Unwrapping(Draft draft, Raw raw) {
      this.draft = draft;
      raw.iterators().forEach(id -> iterators.add(new Operand.Result(id)));
      this.pointer = raw.routine().blocks().get(0).instructions().get(0).type();
    }

    void add(Instruction instruction, List<Instruction> out, int depth) {
      if (instruction.operands().stream().noneMatch(iterators::contains)) {
        out.add(instruction);
      } else if (instruction.detail() instanceof Detail.Steps steps
          && steps.steps().stream().allMatch(step -> isLiteral(step.index(), 0))) {
        draft.replace(instruction, instruction.operand(0));
      } else if (instruction.callee().startsWith("llvm.memcpy.")
          && isLiteral(instruction.operand(2), pointer.bits() / Byte.SIZE)
          && isLiteral(instruction.operand(3), 0)) {
        addAssignment(instruction, out);
      } else {
        inlinable(instruction.callee())
            .filter(callee -> depth < MAX_INLINING_DEPTH)
            .ifPresentOrElse(
                callee -> inline(instruction, callee, out, depth + 1), () -> out.add(instruction));
      }
    }

    private void addAssignment(Instruction copy, List<Instruction> out) {
      Detail memory = new Detail.Memory(pointer.bits() / Byte.SIZE, "any pointer", false);
      int value = draft.newId();
      List<Operand> operands = List.of(new Operand.Result(value), copy.operand(0));
      out.add(
          new Instruction(
              value, Opcode.LOAD, pointer, List.of(copy.operand(1)), memory, copy.offset()));
      out.add(
          new Instruction(copy.id(), Opcode.STORE, copy.type(), operands, memory, copy.offset()));
    }

    private void inline(Instruction call, Routine callee, List<Instruction> out, int depth) {
      Map<Operand, Operand> values = new HashMap<>();
      for (int i = 0; i < call.operands().size(); i++) {
        values.put(new Operand.Argument(i), call.operand(i));
      }
      UnaryOperator<Operand> input = each -> draft.current(values.getOrDefault(each, each));
      for (Instruction original : callee.blocks().get(0).instructions()) {
        Instruction copy = Draft.copy(original, draft.newId(), call.offset(), input);
        values.put(new Operand.Result(original.id()), new Operand.Result(copy.id()));
        switch (copy.opcode()) {
          case ALLOCA -> slots.add(copy);
          case RETURN -> copy.operands().forEach(result -> draft.replace(call, result));
          default -> add(copy, out, depth);
        }
      }
    }
  }
}
