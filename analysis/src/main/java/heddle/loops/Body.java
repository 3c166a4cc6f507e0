package heddle.loops;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A routine, indexed. A <em>register</em> is a stack slot that holds one scalar and whose address
 * goes nowhere, so that only its own loads and stores touch it.
 */
public final class Body {
  private static final IrType POINTER = new IrType(IrType.Kind.POINTER, 64);

  private final Routine routine;
  private final ControlFlow flow;
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Integer> blockOf = new ArrayList<>();
  private final ListMultimap<Integer, Instruction> users =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final BitSet registers = new BitSet();

  public Body(Routine original) {
    this(original, Set.of());
  }

  /** A body in which some slots are no registers, since threads give them other values. */
  public Body(Routine original, Set<Integer> inMemory) {
    this.routine = Assertions.assumedToHold(original);
    this.flow = new ControlFlow(routine);
    for (int block = 0; block < routine.blocks().size(); block++) {
      for (Instruction instruction : block(block).instructions()) {
        instructions.add(instruction);
        blockOf.add(block);
        for (Operand input : instruction.inputs()) {
          if (input instanceof Operand.Result result) {
            users.put(result.id(), instruction);
          }
        }
      }
    }
    instructions.stream().filter(this::holdsOnlyAScalar).forEach(slot -> registers.set(slot.id()));
    inMemory.forEach(registers::clear);
  }

  private boolean holdsOnlyAScalar(Instruction alloca) {
    return alloca.detail() instanceof Detail.Slot slot
        && slot.element().kind() != IrType.Kind.OTHER
        && alloca.operand(0) instanceof Operand.Literal count
        && count.value().equals(BigInteger.ONE)
        && users(alloca).stream().allMatch(user -> isPlainUse(user, alloca, slot.element()));
  }

  private boolean isPlainUse(Instruction user, Instruction alloca, IrType element) {
    if (!(user.detail() instanceof Detail.Memory memory) || memory.ordered()) {
      return false;
    }
    return user.opcode() == Opcode.LOAD
        ? user.type().equals(element)
        : !user.operand(0).equals(new Operand.Result(alloca.id()))
            && typeOf(user.operand(0)).equals(element);
  }

  public Routine routine() {
    return routine;
  }

  /** The offsets of its assertions, which the rest of this class leaves out. */
  public List<Integer> assertions() {
    return routine.blocks().stream()
        .filter(Assertions::fails)
        .map(block -> block.instructions().get(0).offset())
        .toList();
  }

  public ControlFlow flow() {
    return flow;
  }

  public Block block(int number) {
    return routine.blocks().get(number);
  }

  public List<Instruction> instructions() {
    return Collections.unmodifiableList(instructions);
  }

  public Stream<Instruction> instructions(NaturalLoop loop) {
    return loop.blocks().boxed().flatMap(block -> block(block).instructions().stream());
  }

  public int blockOf(Instruction instruction) {
    return blockOf.get(instruction.id());
  }

  /** The instruction whose result an operand is, if it has this opcode. */
  public Optional<Instruction> definition(Operand operand, Opcode opcode) {
    return definition(operand).filter(instruction -> instruction.opcode() == opcode);
  }

  public Optional<Instruction> definition(Operand operand) {
    return operand instanceof Operand.Result result
        ? Optional.of(instructions.get(result.id()))
        : Optional.empty();
  }

  /** The instructions that use a result, once for each use. */
  public List<Instruction> users(Instruction instruction) {
    return users.get(instruction.id());
  }

  /**
   * Whether an instruction does more with a pointer than go through it or keep it in a register.
   */
  public boolean usesValueOfPointer(Instruction instruction) {
    return switch (instruction.opcode()) {
      case PTRTOINT -> true;
      case ICMP -> typeOf(instruction.operand(0)).isPointer();
      case STORE -> typeOf(instruction.operand(0)).isPointer() && registerOf(instruction) < 0;
      default -> false;
    };
  }

  /** Whether a slot is one that its loads and stores alone touch. */
  public boolean isRegister(int slot) {
    return registers.get(slot);
  }

  public boolean isUsedOnlyIn(int slot, NaturalLoop loop) {
    return users.get(slot).stream().allMatch(user -> loop.contains(blockOf(user)));
  }

  /** The register that a load or a store goes to, or -1. */
  public int registerOf(Instruction instruction) {
    return instruction.detail() instanceof Detail.Memory
            && Iterables.getLast(instruction.operands()) instanceof Operand.Result address
            && registers.get(address.id())
        ? address.id()
        : -1;
  }

  /** The registers that a loop assigns, in the order of their declarations. */
  public List<Integer> assignedIn(NaturalLoop loop) {
    return instructions(loop)
        .filter(instruction -> instruction.opcode() == Opcode.STORE)
        .map(this::registerOf)
        .filter(register -> register >= 0)
        .distinct()
        .sorted()
        .toList();
  }

  public Detail.Slot slot(int id) {
    return (Detail.Slot) instructions.get(id).detail();
  }

  public IrType typeOf(Operand operand) {
    if (operand instanceof Operand.Result result) {
      return instructions.get(result.id()).type();
    }
    if (operand instanceof Operand.Argument argument) {
      return routine.parameters().get(argument.index()).type();
    }
    if (operand instanceof Operand.Literal literal) {
      return new IrType(IrType.Kind.INTEGER, literal.bits());
    }
    return operand instanceof Operand.Other other ? other.type() : POINTER;
  }
}
