package heddle.provenance;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import heddle.calls.Library;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Program;
import heddle.loops.Body;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds whether anything sets an array before a region, or uses it afterwards. The array must be a
 * local one or a new block, whose address is never kept: of the region's own function, or of each
 * caller that passes it in, if those are all known.
 */
public final class Lifetimes {
  /**
   * What the rest of the program does with an array.
   *
   * @param setBefore whether it may hold values when the region starts
   * @param usedAfter whether anything may go to it once the region has ended
   * @param passed whether it is an argument, so that this rests on the callers
   */
  public record Life(boolean setBefore, boolean usedAfter, boolean passed) {
    public static final Life UNKNOWN = new Life(true, true, false);
    private static final Life NONE = new Life(false, false, false);
    private static final Life PASSED = new Life(false, false, true);

    private Life or(Life other) {
      return new Life(
          setBefore || other.setBefore, usedAfter || other.usedAfter, passed || other.passed);
    }
  }

  private static final int MAX_GENERATIONS = 3;

  private final Program program;
  private final Program.Definition host;
  private final Callees callees;
  private final Function<Program.Definition, Optional<List<Program.Definition>>> callers;

  /** The {@code callers} of a function are absent unless they are the same in every build. */
  Lifetimes(
      Program program,
      Program.Definition host,
      Callees callees,
      Function<Program.Definition, Optional<List<Program.Definition>>> callers) {
    this.program = program;
    this.host = host;
    this.callees = callees;
    this.callers = callers;
  }

  /** The life of what a local variable is or points to, around a region that is in no loop. */
  public Life around(Instruction start, Range region, Variable variable) {
    Body body = callees.bodyOf(host);
    return body.instructions().stream()
        .filter(
            each ->
                each.detail() instanceof Detail.Slot slot
                    && slot.variable().equals(Optional.of(variable)))
        .findFirst()
        .map(slot -> lifeOf(host, slot, start, region, 0))
        .orElse(Life.UNKNOWN);
  }

  /** The {@code focus} starts the region, or is a call that leads to it and has no text. */
  private Life lifeOf(
      Program.Definition function, Instruction slot, Instruction focus, Range text, int depth) {
    Body body = callees.bodyOf(function);
    List<Instruction> touches = new Touches(program, callees, function, text).of(slot).orElse(null);
    if (touches == null || depth > MAX_GENERATIONS || !callees.isOrderly(function)) {
      return Life.UNKNOWN;
    }
    List<Instruction> others =
        touches.stream()
            .filter(touch -> !text.contains(touch.offset()) && touch.id() != focus.id())
            .toList();
    boolean shared =
        depth > 0 && (reaches(body, focus, focus) || touches.size() - others.size() > 1);
    return shared
        ? Life.UNKNOWN
        : new Life(
                others.stream().anyMatch(touch -> reaches(body, touch, focus)),
                others.stream().anyMatch(touch -> reaches(body, focus, touch)),
                false)
            .or(originOf(function, slot, depth));
  }

  private Life originOf(Program.Definition function, Instruction slot, int depth) {
    Body body = callees.bodyOf(function);
    if (!body.isRegister(slot.id())) {
      boolean array =
          body.slot(slot.id())
              .variable()
              .filter(local -> local.type() instanceof CType.Array)
              .isPresent();
      return array ? Life.NONE : Life.UNKNOWN;
    }
    return body.users(slot).stream()
        .filter(store -> store.opcode() == Opcode.STORE)
        .map(
            store ->
                store.operand(0) instanceof Operand.Argument argument
                    ? inCallers(function, argument.index(), depth)
                    : ofNewValue(function, store.operand(0)))
        .reduce(Life.NONE, Life::or);
  }

  private Life ofNewValue(Program.Definition function, Operand value) {
    if (value instanceof Operand.Other constant && constant.text().endsWith("null")) {
      return Life.NONE;
    }
    Body body = callees.bodyOf(function);
    return body.definition(value, Opcode.CALL)
        .filter(call -> callees.resolve(function.file(), call).isEmpty())
        .filter(
            call ->
                Library.effectOf(call.callee()) == Library.Effect.ALLOCATE
                    || call.callee().equals("_Znam"))
        .filter(
            call ->
                body.users(call).stream().filter(use -> use.opcode() != Opcode.ICMP).count() == 1)
        .map(call -> new Life(call.callee().equals("calloc"), false, false))
        .orElse(Life.UNKNOWN);
  }

  private Life inCallers(Program.Definition function, int argument, int depth) {
    return callers
        .apply(function)
        .map(
            all ->
                all.stream()
                    .flatMap(caller -> inCaller(caller, function.name(), argument, depth + 1))
                    .reduce(Life.PASSED, Life::or))
        .orElse(Life.UNKNOWN);
  }

  private Stream<Life> inCaller(Program.Definition caller, String callee, int argument, int depth) {
    Body body = callees.bodyOf(caller);
    return body.instructions().stream()
        .filter(call -> Program.calleeOf(call).equals(callee))
        .map(
            call ->
                slotBehind(body, call.operand(argument))
                    .map(slot -> lifeOf(caller, slot, call, Builds.NO_TEXT, depth))
                    .orElse(Life.UNKNOWN));
  }

  /** The local array that a pointer points into, or the register that it was loaded from. */
  private static Optional<Instruction> slotBehind(Body body, Operand pointer) {
    return body.definition(pointer)
        .flatMap(
            step ->
                switch (step.opcode()) {
                  case ADDRESS -> slotBehind(body, step.operand(0));
                  case ALLOCA -> Optional.of(step);
                  case LOAD ->
                      body.definition(step.operand(0)).filter(any -> body.registerOf(step) >= 0);
                  default -> Optional.empty();
                });
  }

  private static boolean reaches(Body body, Instruction from, Instruction to) {
    int start = body.blockOf(from);
    int goal = body.blockOf(to);
    return (start == goal && from.id() < to.id())
        || Iterables.contains(
            Traverser.<Integer>forGraph(block -> body.block(block).successors())
                .breadthFirst(body.block(start).successors()),
            goal);
  }
}
