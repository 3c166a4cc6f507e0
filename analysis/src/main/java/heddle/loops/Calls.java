package heddle.loops;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import heddle.calls.Library;
import heddle.diagnostic.Cause;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.MacroSymbol;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.SourceFunction;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/** Evaluates calls: into the callee's body where the file has it, and otherwise by its name. */
final class Calls {
  private static final int MAX_DEPTH = 12;
  private static final int MAX_REHEARSED_STEPS = 400;
  private static final int MATH_COST = 20;
  private static final int ALLOCATION_COST = 50;
  private static final int RECURSION_COST = 100;

  private final Trace trace;
  private final Function<Routine, Body> bodies;
  private final Deque<String> active = new ArrayDeque<>();
  private final boolean environmentObserved;
  private final boolean floatingPointState;

  /** The outermost function that is being followed and is stated to be pure. */
  private Optional<String> insidePure = Optional.empty();

  /** The steps taken before the outermost call of a rehearsal, while that is followed. */
  private OptionalInt rehearsedSince = OptionalInt.empty();

  Calls(Trace trace, Function<Routine, Body> bodies, Body caller) {
    this.trace = trace;
    this.bodies = bodies;
    this.environmentObserved =
        caller.instructions().stream()
            .map(Instruction::callee)
            .anyMatch(Library::observesEnvironment);
    this.floatingPointState =
        caller.instructions().stream()
            .map(Instruction::callee)
            .anyMatch(Library::usesFloatingPointState);
    active.push(caller.routine().name());
  }

  /** Whether the function that holds the region reads or sets the floating-point state. */
  boolean usesFloatingPointState() {
    return floatingPointState;
  }

  Value evaluate(Instruction call, List<Value> arguments, Reach reach, int offset) {
    String name = call.callee();
    MacroSymbol macro = trace.unit.symbols().get(name);
    if (macro != null) {
      Poly value = trace.valueOf(new Atom.Macro(name, macro));
      return call.type().bits() == 1
          ? new Value.Truth(Condition.zero(value).not())
          : Value.Int.exact(value, call.type().bits(), macro.type().signed());
    }
    Routine routine = trace.unit.routines().get(name);
    Optional<Value> result;
    Optional<String> pure = insidePure.or(() -> statedPure(call));
    if (routine == null && pure.isPresent() && Library.effectOf(name) == Library.Effect.UNKNOWN) {
      takeAsPure(pure.get(), call, arguments, reach.condition(), offset);
      result = Optional.empty();
    } else if (routine == null && onlyReports(call)) {
      result = Optional.empty();
    } else if (routine == null) {
      result = library(call, arguments, reach.condition(), offset);
    } else {
      Optional<String> outer = insidePure;
      insidePure = pure;
      OptionalInt outerStart = rehearsedSince;
      if (!trace.isRecording() && rehearsedSince.isEmpty()) {
        rehearsedSince = OptionalInt.of(trace.steps());
      }
      result =
          isWorthFollowing(call, routine)
              ? follow(routine, call, arguments, reach, offset)
              : Optional.empty();
      rehearsedSince = outerStart;
      insidePure = outer;
    }
    return result.orElseGet(() -> trace.unknown(call.type()));
  }

  /** Whether a call between a device's kernels touches none of the program's memory. */
  private boolean onlyReports(Instruction call) {
    if (!trace.mode.assumptions().hostCode() || !Library.printsOrTellsTime(call.callee())) {
      return false;
    }
    Body caller = bodies.apply(requireNonNull(trace.unit.routines().get(active.element())));
    return call.operands().stream()
        .filter(operand -> caller.typeOf(operand).isPointer())
        .allMatch(
            operand ->
                (operand instanceof Operand.GlobalAddress text
                        && requireNonNull(trace.unit.globals().get(text.name())).constant())
                    || caller
                        .definition(operand, Opcode.LOAD)
                        .filter(
                            load ->
                                load.operand(0) instanceof Operand.GlobalAddress stream
                                    && List.of("stdout", "stderr").contains(stream.name()))
                        .isPresent());
  }

  /** A rehearsal looks for counters and bounds, and those come from short functions. */
  private boolean isWorthFollowing(Instruction call, Routine routine) {
    return trace.isRegion()
        && (trace.isRecording()
            || (!trace.isRehearsalInVain()
                && (call.type().isInteger() || call.type().isPointer())
                && trace.steps()
                        - rehearsedSince.orElseThrow()
                        + bodies.apply(routine).instructions().size()
                    < MAX_REHEARSED_STEPS));
  }

  /** A call without a value may write its result through a hidden pointer. */
  private Optional<String> statedPure(Instruction call) {
    return Optional.ofNullable(trace.unit.syntax().hints().pure().get(call.callee()))
        .filter(name -> call.type().kind() != IrType.Kind.VOID);
  }

  /**
   * Code that Heddle can't see, in a pure function, at most reads what its arguments point into.
   */
  private void takeAsPure(
      String function, Instruction call, List<Value> arguments, Condition domain, int offset) {
    trace.takeAsPure(function);
    trace.spend(MATH_COST);
    if (environmentObserved) {
      trace.refuse(Cause.ERRNO.at(offset, function));
    }
    Body caller = bodies.apply(requireNonNull(trace.unit.routines().get(active.element())));
    trace.reach(-1, domain);
    for (int i = 0; i < arguments.size(); i++) {
      if (caller.typeOf(call.operand(i)).isPointer()) {
        new Memory(trace).readAnywhere(arguments.get(i), domain, offset);
      }
    }
  }

  private Optional<Value> follow(
      Routine routine, Instruction call, List<Value> arguments, Reach reach, int offset) {
    String name = routine.source().map(SourceFunction::name).orElse(routine.name());
    Body body = bodies.apply(routine);
    Body caller = bodies.apply(requireNonNull(trace.unit.routines().get(active.element())));
    if (active.contains(routine.name())) {
      if (onlyComputes(routine, new HashSet<>())) {
        trace.spend(RECURSION_COST);
      } else {
        trace.refuse(Cause.RECURSION.at(offset, name));
      }
    } else if (active.size() > MAX_DEPTH) {
      trace.refuse(Cause.TOO_COMPLEX.at(offset));
    } else if (routine.replaceable()
        || !body.flow().isReducible()
        || !matches(call, caller, routine)) {
      trace.refuse(Cause.UNKNOWN_CALL.at(offset, name));
    } else if (changesItsCopy(routine, body)) {
      trace.refuse(Cause.UNSUPPORTED.at(offset, "a callee that changes a large struct argument"));
    } else {
      trace.called(routine);
      active.push(routine.name());
      Frame frame = new Frame(body, trace, Optional.of(arguments), 0);
      Value result =
          new Evaluator(frame, trace, this, Math.max(offset, 0)).call(reach, call.type());
      active.pop();
      return Optional.of(result);
    }
    return Optional.empty();
  }

  /** Whether a routine, and all that it calls, touches no memory but its own variables. */
  private boolean onlyComputes(Routine routine, Set<String> seen) {
    if (!seen.add(routine.name())) {
      return true;
    }
    trace.called(routine);
    Body body = bodies.apply(routine);
    return !routine.replaceable()
        && body.instructions().stream()
            .allMatch(
                step ->
                    switch (step.opcode()) {
                      case LOAD, STORE -> body.registerOf(step) >= 0;
                      case EFFECT, JUMP -> false;
                      case CALL -> onlyComputes(step.callee(), seen);
                      default -> true;
                    });
  }

  private boolean onlyComputes(String callee, Set<String> seen) {
    Routine routine = trace.unit.routines().get(callee);
    if (routine != null) {
      return onlyComputes(routine, seen);
    }
    return switch (Library.effectOf(callee)) {
      case CHEAP, ABSOLUTE, IDENTITY -> true;
      case MATH -> !environmentObserved;
      default -> trace.unit.symbols().containsKey(callee);
    };
  }

  /** A struct that is passed in memory is evaluated in place, which is right if it is only read. */
  private static boolean changesItsCopy(Routine routine, Body body) {
    Set<Operand> pointers = new HashSet<>();
    for (int i = 0; i < routine.parameters().size(); i++) {
      if (routine.parameters().get(i).byValue()) {
        pointers.add(new Operand.Argument(i));
      }
    }
    if (pointers.isEmpty()) {
      return false;
    }
    for (Instruction user : body.instructions()) {
      // A write through any other pointer might reach the caller's struct, and not the copy.
      if (user.opcode() == Opcode.STORE && body.registerOf(user) < 0 && !isOtherType(user, body)) {
        return true;
      }
      if (!Collections.disjoint(user.operands(), pointers) && user.opcode() != Opcode.LOAD) {
        if (user.opcode() != Opcode.ADDRESS) {
          return true;
        }
        pointers.add(new Operand.Result(user.id()));
      }
    }
    return body.instructions().stream()
        .anyMatch(call -> call.opcode() == Opcode.CALL && !isPure(call));
  }

  private static boolean isOtherType(Instruction store, Body body) {
    String type = ((Detail.Memory) store.detail()).aliasType();
    return !type.isEmpty()
        && body.instructions().stream()
            .filter(load -> load.opcode() == Opcode.LOAD && body.registerOf(load) < 0)
            .map(load -> ((Detail.Memory) load.detail()).aliasType())
            .noneMatch(read -> read.isEmpty() || read.equals(type));
  }

  private static boolean isPure(Instruction call) {
    Library.Effect effect = Library.effectOf(call.callee());
    return effect == Library.Effect.CHEAP || effect == Library.Effect.MATH;
  }

  /** A call without a prototype may pass other arguments than the definition takes. */
  private static boolean matches(Instruction call, Body caller, Routine callee) {
    return Lists.transform(call.operands(), caller::typeOf)
        .equals(Lists.transform(callee.parameters(), Routine.Parameter::type));
  }

  private Optional<Value> library(
      Instruction call, List<Value> arguments, Condition domain, int offset) {
    String name = Library.plainName(call.callee());
    Library.Effect effect = Library.effectOf(call.callee());
    switch (effect) {
      case CHEAP -> trace.spend(1);
      case MATH -> {
        trace.spend(MATH_COST);
        if (environmentObserved) {
          trace.refuse(Cause.ERRNO.at(offset, name));
        }
      }
      case IDENTITY -> {
        return Optional.of(arguments.get(0));
      }
      case ABSOLUTE -> {
        if (!arguments.isEmpty()
            && arguments.get(0) instanceof Value.Int number
            && number.bits() == call.type().bits()) {
          Poly value = number.read(true);
          return Optional.of(
              Value.Int.exact(Arithmetic.max(value, value.negate()), number.bits(), true));
        }
      }
      case COPY, FILL -> {
        if (arguments.size() < 3) {
          trace.refuse(Cause.UNKNOWN_CALL.at(offset, name));
          break;
        }
        // The intrinsics have a fourth argument, which says whether the copy is volatile.
        if (arguments.size() > 3 && !arguments.get(3).equals(new Value.Truth(Condition.never()))) {
          trace.refuse(Cause.ORDERED_ACCESS.at(offset));
        }
        Memory memory = new Memory(trace);
        if (effect == Library.Effect.COPY) {
          memory.block(arguments.get(1), arguments.get(2), false, domain, offset);
        }
        memory.block(arguments.get(0), arguments.get(2), true, domain, offset);
      }
      case ALLOCATE -> {
        trace.spend(ALLOCATION_COST);
        if (environmentObserved) {
          trace.refuse(Cause.ERRNO.at(offset, name));
        }
        return call.type().isPointer() ? Optional.of(trace.newBlock()) : Optional.empty();
      }
      case FREE -> {
        boolean own =
            arguments.size() == 1
                && arguments.get(0) instanceof Value.Pointer pointer
                && pointer.address().base().is(Base.Origin.TEMPORARY);
        if (!own) {
          trace.refuse(
              Cause.UNSUPPORTED.at(offset, "`free` of what the iteration didn't allocate"));
        }
      }
      case THREAD_LOCAL -> trace.refuse(Cause.THREAD_LOCAL.at(offset));
      case UNKNOWN ->
          trace.refuse(
              name.isEmpty()
                  ? Cause.INDIRECT_CALL.at(offset)
                  : Cause.UNKNOWN_CALL.at(offset, name));
    }
    return Optional.empty();
  }
}
