package heddle.provenance;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import heddle.directives.Pragmas;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.loops.Body;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The routines of a program, which of them a call may be followed into, and the steps left. */
final class Callees {
  /** The most instructions of a followed routine, with those of all that it follows. */
  private static final int MAX_SIZE = 3000;

  private static final int MAX_STEPS = 2_000_000;
  private static final int MAX_NESTING = 24;
  private static final String POINTER_TYPE = "pointer";

  private final Program program;
  private final Builds builds;
  private final Map<Program.Definition, Body> bodies = new HashMap<>();
  private final Map<Program.Definition, Summary> summaries = new HashMap<>();
  private final Set<Program.Definition> open = new HashSet<>();
  private long steps;

  /** Ends an analysis that has used its steps. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private record Summary(boolean small, int size, boolean numbers) {
    static final Summary OPAQUE = new Summary(false, 0, false);
  }

  Callees(Program program, Builds builds) {
    this.program = program;
    this.builds = builds;
  }

  void spend(long count) {
    steps += count;
    if (steps > MAX_STEPS) {
      throw new Exhausted();
    }
  }

  Heap join(Heap left, Heap right) {
    Heap both = Join.of(left, right);
    long nodes = both.nodes.size();
    spend(1 + nodes + nodes * nodes / 16);
    return both;
  }

  Body bodyOf(Program.Definition function) {
    return bodies.computeIfAbsent(function, unused -> new Body(program.routine(function)));
  }

  /** A global's name throughout the program. */
  String keyOf(int file, String global) {
    return requireNonNull(program.units().get(file).globals().get(global)).internal()
        ? global + "@" + file
        : global;
  }

  Optional<Program.Definition> resolve(int file, Instruction call) {
    return program.resolve(file, Program.calleeOf(call));
  }

  boolean isMacro(int file, Instruction call) {
    return program.units().get(file).symbols().containsKey(Program.calleeOf(call));
  }

  static List<Operand> argumentsOf(Instruction call) {
    int count = call.operands().size();
    return call.operands().subList(0, call.opcode() == Opcode.JUMP ? count - 1 : count);
  }

  /** Whether a call passes just the arguments that a definition takes, and expects its result. */
  boolean fits(Instruction call, Body caller, Program.Definition callee) {
    Body body = bodyOf(callee);
    return Lists.transform(argumentsOf(call), caller::typeOf)
            .equals(Lists.transform(body.routine().parameters(), Routine.Parameter::type))
        && body.instructions().stream()
            .filter(step -> step.opcode() == Opcode.RETURN)
            .flatMap(step -> step.operands().stream())
            .allMatch(value -> body.typeOf(value).equals(call.type()));
  }

  /** Whether a routine runs as its blocks say: on one thread, and with no second return. */
  boolean isOrderly(Program.Definition function) {
    Routine routine = program.routine(function);
    Pragmas pragmas = new Pragmas(program.units().get(function.file()).syntax());
    return !routine.replaceable()
        && routine.source().stream().noneMatch(source -> pragmas.hasDirectiveIn(source.range()))
        && bodyOf(function).instructions().stream()
            .map(Program::calleeOf)
            .noneMatch(
                name ->
                    name.contains("setjmp")
                        || List.of("getcontext", "swapcontext", "vfork").contains(name)
                        || name.startsWith("llvm.coro."));
  }

  boolean isSmall(Program.Definition function) {
    return summaryOf(function).small();
  }

  /** Whether a routine and its callees move no pointer, except between their own registers. */
  boolean onlyWritesNumbers(Program.Definition function) {
    return summaryOf(function).numbers()
        && bodyOf(function).instructions().stream()
            .filter(step -> step.opcode() == Opcode.RETURN)
            .flatMap(step -> step.operands().stream())
            .noneMatch(value -> bodyOf(function).typeOf(value).isPointer());
  }

  private Summary summaryOf(Program.Definition function) {
    // A call that closes a cycle finds its callee opaque, and makes its own routine too large.
    Summary known = summaries.putIfAbsent(function, Summary.OPAQUE);
    if (known != null) {
      return known;
    }
    open.add(function);
    Summary summary =
        open.size() <= MAX_NESTING
                && !LibraryCalls.isOperatorNew(function.name())
                && isOrderly(function)
                && builds.isSameInEveryBuild(function)
            ? summarize(function)
            : Summary.OPAQUE;
    open.remove(function);
    summaries.put(function, summary);
    return summary;
  }

  private Summary summarize(Program.Definition function) {
    Body body = bodyOf(function);
    long size = body.instructions().size();
    boolean numbers = true;
    for (Instruction step : body.instructions()) {
      boolean calls = step.opcode() == Opcode.CALL || step.opcode() == Opcode.JUMP;
      Optional<Program.Definition> callee =
          calls ? resolve(function.file(), step) : Optional.empty();
      if (callee.isPresent()) {
        Summary inner = summaryOf(callee.get());
        size += inner.small() && !onlyWritesNumbers(callee.get()) ? inner.size() : 0;
        size += open.contains(callee.get()) ? MAX_SIZE : 0;
        numbers &= inner.numbers();
      } else if (calls) {
        numbers &=
            isMacro(function.file(), step) || LibraryCalls.isHarmless(Program.calleeOf(step));
      } else {
        numbers &= movesNoPointer(step, body);
      }
    }
    return new Summary(size <= MAX_SIZE, (int) Math.min(size, MAX_SIZE), numbers);
  }

  private static boolean movesNoPointer(Instruction step, Body body) {
    if (step.detail() instanceof Detail.Memory memory) {
      boolean number = !memory.aliasType().isEmpty() && !memory.aliasType().contains(POINTER_TYPE);
      boolean keepsPointer = step.opcode() == Opcode.LOAD && step.type().isPointer();
      boolean storesPointer =
          step.opcode() == Opcode.STORE && body.typeOf(step.operand(0)).isPointer();
      return body.registerOf(step) >= 0
          || (!memory.ordered() && !storesPointer && (number || keepsPointer));
    }
    return switch (step.opcode()) {
      case EFFECT, PTRTOINT -> false;
      case PURE -> step.operands().stream().noneMatch(input -> body.typeOf(input).isPointer());
      default -> true;
    };
  }
}
