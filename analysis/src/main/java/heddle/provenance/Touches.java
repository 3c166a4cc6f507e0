package heddle.provenance;

import heddle.calls.Library;
import heddle.directives.Conditionals;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Program;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.syntax.Directive;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows a pointer through one function, and lists all that reads or writes what it points into.
 * That fails if the pointer may be kept anywhere but in the function's registers, or if another
 * build may use one of those where this one doesn't.
 */
final class Touches {
  private static final int MAX_DEPTH = 4;
  private static final int LOOK_BACK = 16;
  private static final Pattern MEASURED = Pattern.compile("\\bsizeof[\\s(*]*$");
  private static final Pattern PARAMETERS = Pattern.compile("\\w+\\(([\\w\\s,.]*)\\)");

  private final Program program;
  private final Callees callees;
  private final Program.Definition function;
  private final Body body;
  private final Range pinned;
  private final int depth;
  private final Set<Operand> pointers = new HashSet<>();
  private final Set<Integer> slots = new HashSet<>();
  private final List<Instruction> found = new ArrayList<>();

  /** The {@code pinned} text is the same in every build that matters. */
  Touches(Program program, Callees callees, Program.Definition function, Range pinned) {
    this(program, callees, function, pinned, 0);
  }

  private Touches(
      Program program, Callees callees, Program.Definition function, Range pinned, int depth) {
    this.program = program;
    this.callees = callees;
    this.function = function;
    this.body = callees.bodyOf(function);
    this.pinned = pinned;
    this.depth = depth;
  }

  /** What goes to a local array, or through a register; a call once for each such argument. */
  Optional<List<Instruction>> of(Instruction slot) {
    boolean followed =
        body.isRegister(slot.id())
            ? followRegister(slot.id())
            : showsEveryUse(slot.id()) && follow(new Operand.Result(slot.id()));
    return followed ? Optional.of(found) : Optional.empty();
  }

  private boolean followRegister(int slot) {
    return !slots.add(slot)
        || (showsEveryUse(slot)
            && body.users(body.instructions().get(slot)).stream()
                .filter(use -> use.opcode() == Opcode.LOAD)
                .allMatch(load -> follow(new Operand.Result(load.id()))));
  }

  private boolean follow(Operand pointer) {
    return !pointers.add(pointer)
        || body.definition(pointer).map(body::users).orElseGet(body::instructions).stream()
            .distinct()
            .filter(user -> user.inputs().contains(pointer))
            .allMatch(user -> followInto(user, pointer));
  }

  private boolean followInto(Instruction user, Operand pointer) {
    return switch (user.opcode()) {
      case ICMP -> true;
      case ADDRESS, SELECT, PHI -> follow(new Operand.Result(user.id()));
      case LOAD -> found.add(user);
      case STORE ->
          user.operand(0).equals(pointer)
              ? body.registerOf(user) >= 0 && followRegister(body.registerOf(user))
              : found.add(user);
      case CALL -> followCall(user, pointer);
      default -> false;
    };
  }

  private boolean followCall(Instruction call, Operand pointer) {
    Optional<Program.Definition> callee = callees.resolve(function.file(), call);
    if (callee.isEmpty() && LibraryCalls.frees(call.callee())) {
      return true;
    }
    for (int i = 0; i < call.operands().size(); i++) {
      if (call.operand(i).equals(pointer)) {
        found.add(call);
        if (callee.isPresent() ? mayKeep(callee.get(), call, i) : mayKeep(call)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean mayKeep(Program.Definition callee, Instruction call, int argument) {
    return depth >= MAX_DEPTH
        || !callees.isOrderly(callee)
        || !callees.fits(call, body, callee)
        || !new Touches(program, callees, callee, Builds.NO_TEXT, depth + 1)
            .follow(new Operand.Argument(argument));
  }

  /** A block copy gives its destination back. */
  private boolean mayKeep(Instruction call) {
    Library.Effect effect = Library.effectOf(call.callee());
    return !(effect == Library.Effect.COPY
            || effect == Library.Effect.FILL
            || LibraryCalls.isHarmless(call.callee()))
        || (call.type().isPointer() && !follow(new Operand.Result(call.id())));
  }

  /** A name that has no code, as in a skipped branch or an empty macro, may have some elsewhere. */
  private boolean showsEveryUse(int slot) {
    Optional<Range> text = body.routine().source().map(SourceFunction::range);
    Variable variable = body.slot(slot).variable().orElse(null);
    if (variable == null || text.isEmpty()) {
      return text.isPresent();
    }
    Unit unit = program.units().get(function.file());
    List<Integer> places = Mentions.in(unit.source()).of(variable.name());
    long named =
        places.stream()
            .filter(place -> text.get().contains(place) && isOpen(place, variable))
            .filter(
                place ->
                    !MEASURED
                        .matcher(
                            unit.source().text(new Range(Math.max(0, place - LOOK_BACK), place)))
                        .find())
            .count();
    long used =
        body.users(body.instructions().get(slot)).stream()
            .map(Instruction::offset)
            .filter(place -> place >= 0 && isOpen(place, variable))
            .distinct()
            .count();
    return named == used
        && unit.syntax().directives().stream()
            .filter(line -> !hasParameter(line, variable.name()))
            .noneMatch(line -> places.stream().anyMatch(line.range()::contains));
  }

  /** In the text of such a macro the name means its argument. */
  private static boolean hasParameter(Directive line, String name) {
    Matcher head = PARAMETERS.matcher(line.argument());
    return line.name().equals("define")
        && head.lookingAt()
        && Conditionals.wordsOf(head.group(1)).contains(name);
  }

  private boolean isOpen(int place, Variable variable) {
    return place != variable.offset() && !pinned.contains(place);
  }
}
