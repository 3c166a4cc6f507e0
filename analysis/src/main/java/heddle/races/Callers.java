package heddle.races;

import heddle.calls.Library;
import heddle.calls.Services;
import heddle.ir.Opcode;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Unit;

/** What is known of who may call a unit's functions. */
public final class Callers {
  private Callers() {}

  /**
   * Whether a file is a program by itself: it has {@code main}, and calls only its own functions
   * and those of the libraries that call none back.
   */
  public static boolean isClosed(Unit unit) {
    return unit.routines().containsKey("main")
        && unit.routines().values().stream()
            .flatMap(routine -> routine.blocks().stream())
            .flatMap(block -> block.instructions().stream())
            .filter(each -> each.opcode() == Opcode.CALL || each.opcode() == Opcode.JUMP)
            .map(Program::calleeOf)
            .allMatch(
                name ->
                    unit.routines().containsKey(name)
                        || unit.symbols().containsKey(name)
                        || name.startsWith("llvm.")
                        || Library.effectOf(name) != Library.Effect.UNKNOWN
                        || Services.kindOf(name) != Services.Kind.UNKNOWN);
  }

  /** Whether only the files of the run can call a routine. */
  static boolean areKnown(Unit unit, Routine routine) {
    return routine.name().equals("main")
        || unit.linkage().filter(linkage -> linkage.internal().contains(routine.name())).isPresent()
        || unit.part()
            .flatMap(
                part ->
                    part.program().callersOf(new Program.Definition(part.file(), routine.name())))
            .filter(callers -> !callers.isEmpty())
            .isPresent();
  }
}
