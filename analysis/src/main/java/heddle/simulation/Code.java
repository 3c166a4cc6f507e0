package heddle.simulation;

import heddle.calls.Library;
import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.MacroSymbol;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Step;
import heddle.loops.Body;
import heddle.probes.Probe;
import heddle.probes.ProbedUnit;
import heddle.simulation.Op.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A routine, ready to run. Its values are the results of its instructions, then its arguments, then
 * its constants. In a routine without probes, a register is kept in its slot's place among them.
 */
final class Code {
  final Routine routine;
  final Body body;
  final Op[] ops;

  /** The places of the constants that are addresses of globals. */
  final Map<Operand.GlobalAddress, Integer> globals = new LinkedHashMap<>();

  private final ProbedUnit unit;
  private final boolean probed;
  private final List<Long> constants = new ArrayList<>();
  private final Map<Long, Integer> numbers = new HashMap<>();

  Code(ProbedUnit unit, Routine routine) {
    this.unit = unit;
    this.routine = routine;
    this.body = unit.bodyOf(routine);
    this.probed = !unit.in(routine.name()).isEmpty();
    // The routine's own blocks still have their assertions, at which a run must end.
    this.ops =
        routine.blocks().stream()
            .flatMap(block -> block.instructions().stream())
            .map(Op::new)
            .toArray(Op[]::new);
    for (Op op : ops) {
      try {
        prepare(op);
      } catch (Halt unknownConstant) {
        op.kind = Kind.HALT;
      }
    }
  }

  /** The values that a call starts with, but for the addresses of globals. */
  long[] firstValues() {
    int first = argument(routine.parameters().size());
    long[] values = new long[first + constants.size()];
    for (int i = 0; i < constants.size(); i++) {
      values[first + i] = constants.get(i);
    }
    return values;
  }

  int argument(int index) {
    return ops.length + index;
  }

  int startOf(int block) {
    return routine.blocks().get(block).instructions().get(0).id();
  }

  private int placeOf(Operand operand) {
    if (operand instanceof Operand.Result result) {
      return result.id();
    }
    if (operand instanceof Operand.Argument argument) {
      return argument(argument.index());
    }
    if (operand instanceof Operand.GlobalAddress global) {
      return globals.computeIfAbsent(global, unused -> add(0));
    }
    if (operand instanceof Operand.Other other && other.location().isPresent()) {
      Operand.Location at = other.location().get();
      Step above =
          new Step(
              Step.Kind.FIELD, new Operand.Literal(BigInteger.valueOf(at.bytes()), Long.SIZE), 1);
      return placeOf(
          new Operand.GlobalAddress(
              at.address().name(),
              Stream.concat(at.address().steps().stream(), Stream.of(above)).toList()));
    }
    OptionalLong value = Numbers.valueOf(operand);
    return numbers.computeIfAbsent(value.orElseThrow(() -> new Halt("a constant")), this::add);
  }

  private int add(long constant) {
    constants.add(constant);
    return argument(routine.parameters().size()) + constants.size() - 1;
  }

  private void prepare(Op op) {
    Instruction source = op.source;
    op.inputs = source.inputs().stream().mapToInt(this::placeOf).toArray();
    op.a = op.inputs.length > 0 ? op.inputs[0] : 0;
    op.b = op.inputs.length > 1 ? op.inputs[1] : 0;
    IrType input = source.operands().isEmpty() ? source.type() : body.typeOf(source.operand(0));
    IrType type = source.opcode() == Opcode.STORE ? input : source.type();
    op.bits = type.bits();
    op.inputBits = input.bits();
    op.floating = type.isFloat();
    op.exact = source.detail() instanceof Detail.Arithmetic flags && flags.noSignedWrap();
    if (source.detail() instanceof Detail.Targets targets) {
      op.targets = targets.blocks().stream().mapToInt(this::startOf).toArray();
    }
    if (type.kind() != IrType.Kind.OTHER && (type.isFloat() || type.bits() <= Long.SIZE)) {
      op.kind = kindOf(op);
    }
  }

  private Kind kindOf(Op op) {
    Instruction source = op.source;
    return switch (source.opcode()) {
      case ALLOCA -> isKept(op.id) ? Kind.NOTHING : Kind.ALLOCATE;
      case LOAD, STORE -> access(op);
      case ADDRESS -> {
        List<Step> steps = ((Detail.Steps) source.detail()).steps();
        op.strides = steps.stream().mapToLong(Step::stride).toArray();
        yield Kind.ADDRESS;
      }
      case ADD -> Kind.ADD;
      case SUB -> Kind.SUBTRACT;
      case MUL -> Kind.MULTIPLY;
      case FADD -> Kind.FLOAT_ADD;
      case FMUL -> Kind.FLOAT_MULTIPLY;
      case SEXT -> op.inputBits == 1 ? Kind.COMPUTE : Kind.MOVE;
      case ZEXT -> Kind.WIDEN;
      case TRUNC, PTRTOINT -> Kind.NARROW;
      case SDIV, UDIV, SREM, UREM, SHL, LSHR, ASHR, AND, OR, XOR, FSUB, FDIV, FCAST, SELECT ->
          Kind.COMPUTE;
      case ICMP, FCMP -> {
        op.name = ((Detail.Comparison) source.detail()).predicate();
        yield op.name.equals("slt") ? Kind.LESS : Kind.COMPUTE;
      }
      case PURE -> {
        op.name = ((Detail.Named) source.detail()).name();
        yield Kind.COMPUTE;
      }
      case PHI -> {
        op.targets =
            ((Detail.Incoming) source.detail())
                .blocks().stream()
                    .map(routine.blocks()::get)
                    .map(Block::terminator)
                    .mapToInt(Instruction::id)
                    .toArray();
        yield Kind.PHI;
      }
      case CALL, JUMP -> call(op);
      case BRANCH -> op.targets.length == 1 ? Kind.JUMP : Kind.BRANCH;
      case SWITCH -> Kind.SWITCH;
      case RETURN -> Kind.RETURN;
      case EFFECT, UNREACHABLE -> Kind.HALT;
    };
  }

  private boolean isKept(int slot) {
    return !probed && body.isRegister(slot);
  }

  private Kind access(Op op) {
    boolean load = op.source.opcode() == Opcode.LOAD;
    int register = body.registerOf(op.source);
    if (register >= 0 && isKept(register)) {
      return load ? Kind.MOVE : Kind.SET;
    }
    Detail.Memory memory = (Detail.Memory) op.source.detail();
    // A `long double` is kept as a `double`.
    op.bytes = (int) Math.min(memory.bytes(), Long.BYTES);
    op.ordered = memory.ordered();
    op.matters = load && body.users(op.source).stream().anyMatch(user -> !setsBits(user));
    return load ? Kind.LOAD : Kind.STORE;
  }

  private boolean setsBits(Instruction user) {
    return user.opcode() == Opcode.AND
        && user.operand(1) instanceof Operand.Literal
        && body.users(user).stream().allMatch(next -> next.opcode() == Opcode.OR);
  }

  private Kind call(Op op) {
    op.name = Program.calleeOf(op.source);
    op.probe = Probe.of(op.source).orElse(null);
    MacroSymbol macro = unit.unit().symbols().get(op.name);
    if (macro != null) {
      op.a = add(Numbers.narrow(macro.value().longValue(), op.bits));
      return Kind.MOVE;
    }
    if (!unit.unit().routines().containsKey(op.name)) {
      op.name = Library.plainName(op.name);
    }
    return op.probe != null ? Kind.PROBE : Kind.CALL;
  }
}
