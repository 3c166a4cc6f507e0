package heddle.driver;

import static heddle.ir.Program.calleeOf;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Unit;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts a reason that is about a call of C++ in the user's terms. The analysis knows linker names
 * only, and meets an exception as the run-time function that raises it, deep inside the call.
 */
final class CallNames {
  /** Prefixes of the functions of the C++ run time and library that raise exceptions. */
  private static final ImmutableList<String> RAISING =
      ImmutableList.of(
          "__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow", "__cxa_bad_", "_Znw", "_Zna");

  private final Unit unit;
  private final Routine routine;

  CallNames(Unit unit, Routine routine) {
    this.unit = unit;
    this.routine = routine;
  }

  Reason reword(Reason reason) {
    if (unit.syntax().cpp()
        && (reason.cause() == Cause.UNKNOWN_CALL || reason.cause() == Cause.UNSUPPORTED)) {
      Set<String> seen = new HashSet<>();
      Optional<String> thrower =
          instructionsOf(routine)
              .filter(call -> reason.places().contains(call.offset()))
              .filter(call -> raises(calleeOf(call), seen) || isInvoke(call))
              .map(Program::calleeOf)
              .filter(callee -> !callee.isEmpty())
              .findFirst();
      if (thrower.isPresent()) {
        String message =
            "an exception may be thrown in `"
                + nameOf(thrower.get())
                + "`, and none may leave a parallel loop";
        return new Reason(Cause.UNSUPPORTED, message, reason.places());
      }
    }
    String message =
        Splitter.on('`').splitToStream(reason.message()).map(this::nameOf).collect(joining("`"));
    return new Reason(reason.cause(), message, reason.places());
  }

  private boolean raises(String callee, Set<String> seen) {
    Routine body = unit.routines().get(callee);
    if (body == null) {
      return RAISING.stream().anyMatch(callee::startsWith)
          || nameOf(callee).startsWith("std::__throw_");
    }
    return seen.add(callee)
        && instructionsOf(body).anyMatch(call -> isInvoke(call) || raises(calleeOf(call), seen));
  }

  /** Only a call that may throw into a handler or a destructor ends its block. */
  private static boolean isInvoke(Instruction instruction) {
    return instruction.opcode() == Opcode.JUMP && !calleeOf(instruction).isEmpty();
  }

  private String nameOf(String linkerName) {
    if (linkerName.startsWith("_Znw") || linkerName.startsWith("_Zna")) {
      return "new";
    }
    return switch (linkerName) {
      case "__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow" -> "throw";
      case "__dynamic_cast", "__cxa_bad_cast" -> "dynamic_cast";
      default -> unit.syntax().functionNames().getOrDefault(linkerName, linkerName);
    };
  }

  private static Stream<Instruction> instructionsOf(Routine routine) {
    return routine.blocks().stream().flatMap(block -> block.instructions().stream());
  }
}
