package heddle.driver;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import heddle.api.Symbols;
import heddle.ir.Instruction;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.syntax.Range;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the functions that a file offers to others, and those that it needs from them. */
final class Exports {
  private Exports() {}

  /** The readings of one file, before and after they are linked. */
  static Symbols of(List<Unit> units, List<Unit> linked) {
    return new Symbols(
        sorted(units, unit -> routinesOf(unit).filter(Routine::exported).map(Routine::name)),
        sorted(linked, unit -> bodiless(unit, reachedFromLoops(unit))));
  }

  private static List<String> sorted(List<Unit> units, Function<Unit, Stream<String>> names) {
    return units.stream().flatMap(names).distinct().sorted().toList();
  }

  private static Stream<String> bodiless(Unit unit, Stream<String> names) {
    return names.filter(
        name ->
            !name.isEmpty()
                && !name.startsWith("llvm.")
                && !unit.routines().containsKey(name)
                && !unit.symbols().containsKey(name));
  }

  private static Stream<String> reachedFromLoops(Unit unit) {
    List<String> direct =
        routinesOf(unit)
            .flatMap(routine -> instructionsOf(routine).filter(each -> isInALoop(each, routine)))
            .map(Program::calleeOf)
            .toList();
    Traverser<String> calls =
        Traverser.forGraph(
            name ->
                Stream.ofNullable(unit.routines().get(name)).flatMap(Exports::calleesOf).toList());
    return Streams.stream(calls.breadthFirst(direct));
  }

  private static boolean isInALoop(Instruction instruction, Routine routine) {
    Range place = new Range(instruction.offset(), instruction.offset());
    return routine.source().stream()
        .flatMap(source -> source.loops().stream())
        .anyMatch(loop -> loop.range().contains(place));
  }

  private static Stream<Routine> routinesOf(Unit unit) {
    return unit.routines().values().stream();
  }

  private static Stream<String> calleesOf(Routine routine) {
    return instructionsOf(routine).map(Program::calleeOf).filter(name -> !name.isEmpty());
  }

  private static Stream<Instruction> instructionsOf(Routine routine) {
    return routine.blocks().stream().flatMap(block -> block.instructions().stream());
  }
}
