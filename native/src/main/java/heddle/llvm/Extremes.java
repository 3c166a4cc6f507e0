package heddle.llvm;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns {@code std::max(a, b)} of numbers into {@code a < b ? b : a}, and {@code std::min}
 * likewise, where the result is read at once. They take references, which would keep their
 * arguments in memory.
 *
 * <p>A call of {@code llvm.assume.std.max} or {@code .min} stays, to show that the source has a
 * call.
 */
final class Extremes {
  private static final IrType TRUTH = new IrType(IrType.Kind.INTEGER, 1);
  private static final IrType NOTHING = new IrType(IrType.Kind.VOID, 0);

  private final Routine routine;
  private final Function<String, Optional<IrType>> compared;
  private final ListMultimap<Operand, Instruction> users = ArrayListMultimap.create();
  private final Set<Operand> temporaries = new HashSet<>();

  /** The calls to rewrite, each with the load that finally reads its result. */
  private final Map<Operand, Instruction> readers = new HashMap<>();

  private record Kind(boolean max, String less) {
    static Optional<Kind> of(String callee) {
      boolean max = callee.startsWith("_ZSt3maxI");
      if (!(max || callee.startsWith("_ZSt3minI"))
          || !callee.startsWith("ERKT_S2_S2_", 10)
          || callee.length() != 21) {
        return Optional.empty();
      }
      return switch (callee.charAt(9)) {
        case 'a', 's', 'i', 'l', 'x' -> Optional.of(new Kind(max, "slt"));
        case 'h', 't', 'j', 'm', 'y' -> Optional.of(new Kind(max, "ult"));
        case 'f', 'd', 'e' -> Optional.of(new Kind(max, "olt"));
        default -> Optional.empty();
      };
    }
  }

  private Extremes(Routine routine, Function<String, Optional<IrType>> compared) {
    this.routine = routine;
    this.compared = compared;
  }

  /** {@code compared} gives the type of the numbers that a function of the library's loads. */
  static Routine expand(Routine routine, Function<String, Optional<IrType>> compared) {
    Extremes extremes = new Extremes(routine, compared);
    return routine.blocks().stream()
            .flatMap(block -> block.instructions().stream())
            .anyMatch(extremes::isExtreme)
        ? extremes.expand()
        : routine;
  }

  private boolean isExtreme(Instruction call) {
    return Kind.of(call.callee()).isPresent() && compared.apply(call.callee()).isPresent();
  }

  private Routine expand() {
    for (Block block : routine.blocks()) {
      for (Instruction each : block.instructions()) {
        each.inputs().forEach(input -> users.put(input, each));
        if (each.detail() instanceof Detail.Slot slot && slot.variable().isEmpty()) {
          temporaries.add(resultOf(each));
        }
      }
    }
    routine.blocks().forEach(block -> findReaders(block.instructions()));
    Draft draft = new Draft(routine);
    Set<Operand> arguments = new HashSet<>();
    draft.rewrite(
        (each, out) -> {
          Instruction reader = readers.get(resultOf(each));
          if (reader != null) {
            arguments.addAll(each.operands());
            addSelection(each, reader, draft, out);
          } else if (each.opcode() == Opcode.LOAD && readers.containsKey(each.operand(0))) {
            draft.replace(each, each.operand(0));
          } else {
            out.add(each);
          }
        });
    draft.forward(
        slot -> temporaries.contains(resultOf(slot)) && arguments.contains(resultOf(slot)));
    return draft.finish();
  }

  /** Goes backwards, since the result of one call may be an argument of the next. */
  private void findReaders(List<Instruction> block) {
    for (int at = block.size() - 1; at >= 0; at--) {
      Instruction call = block.get(at);
      List<Instruction> uses = users.get(resultOf(call));
      if (isExtreme(call) && uses.size() == 1) {
        Instruction user = uses.get(0);
        Instruction reader =
            user.opcode() == Opcode.LOAD && !((Detail.Memory) user.detail()).ordered()
                ? user
                : readers.get(resultOf(user));
        int end = reader == null ? -1 : block.indexOf(reader);
        if (reader != null
            && end > at
            && readsWhole(call, reader)
            && block.subList(at + 1, end).stream().allMatch(this::keepsValues)) {
          readers.put(resultOf(call), reader);
        }
      }
    }
  }

  /** A cast of the reference may read the result as another type. */
  private boolean readsWhole(Instruction call, Instruction reader) {
    return compared.apply(call.callee()).equals(Optional.of(reader.type()));
  }

  private boolean keepsValues(Instruction between) {
    return switch (between.opcode()) {
      case STORE -> temporaries.contains(between.operand(1));
      case CALL -> isExtreme(between);
      case EFFECT -> false;
      default -> true;
    };
  }

  /** The selection takes the id of the call, so the id then stands for a value and no address. */
  private void addSelection(
      Instruction call, Instruction reader, Draft draft, List<Instruction> out) {
    Kind kind = Kind.of(call.callee()).orElseThrow();
    int offset = call.offset();
    List<Operand> values = new ArrayList<>();
    for (Operand argument : call.operands()) {
      if (readers.containsKey(argument)) {
        values.add(argument);
      } else {
        out.add(
            new Instruction(
                draft.newId(),
                Opcode.LOAD,
                reader.type(),
                List.of(argument),
                reader.detail(),
                offset));
        values.add(resultOf(out.get(out.size() - 1)));
      }
    }
    Operand first = values.get(0);
    Operand second = values.get(1);
    Instruction test =
        new Instruction(
            draft.newId(),
            reader.type().isFloat() ? Opcode.FCMP : Opcode.ICMP,
            TRUTH,
            kind.max() ? List.of(first, second) : List.of(second, first),
            new Detail.Comparison(kind.less()),
            offset);
    Detail mark = new Detail.Callee(kind.max() ? "llvm.assume.std.max" : "llvm.assume.std.min");
    out.add(new Instruction(draft.newId(), Opcode.CALL, NOTHING, List.of(), mark, offset));
    out.add(test);
    out.add(
        new Instruction(
            call.id(),
            Opcode.SELECT,
            reader.type(),
            List.of(resultOf(test), second, first),
            new Detail.None(),
            offset));
  }

  private static Operand resultOf(Instruction instruction) {
    return new Operand.Result(instruction.id());
  }
}
