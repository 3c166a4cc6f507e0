package heddle.translate;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import heddle.ir.Block;
import heddle.ir.Detail;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.loops.NaturalLoop;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which variables the instructions of one function name, and where their values go. */
record Uses(Unit unit, Body body) {
  static boolean isNumber(Variable variable) {
    return variable.type() instanceof CType.Integral || variable.type() instanceof CType.Floating;
  }

  static boolean isScalar(Variable variable) {
    return isNumber(variable) || variable.type() instanceof CType.Pointer;
  }

  Stream<Instruction> codeIn(Range text) {
    return body.instructions().stream().filter(step -> text.contains(step.offset()));
  }

  /** The variables that some text uses, and that are declared outside it. */
  List<Variable> outerNamedIn(Range text) {
    return codeIn(text)
        .flatMap(this::namedBy)
        .filter(each -> !text.contains(each.offset()))
        .distinct()
        .toList();
  }

  /** Those of them that it assigns by name. */
  List<Variable> outerAssignedIn(Range text) {
    return codeIn(text)
        .filter(step -> step.opcode() == Opcode.STORE)
        .flatMap(store -> targetOf(store).stream())
        .filter(each -> !text.contains(each.offset()))
        .distinct()
        .toList();
  }

  /** Whether an instruction takes the address of a scalar. */
  boolean lends(Instruction step, Variable variable) {
    return isScalar(variable)
        && namedBy(step).anyMatch(variable::equals)
        && !touches(step, variable);
  }

  /** The scalar variable that an instruction loads or stores by name. */
  Optional<Variable> targetOf(Instruction step) {
    return step.opcode() == Opcode.LOAD || step.opcode() == Opcode.STORE
        ? variableAt(Iterables.getLast(step.operands()))
            .filter(each -> isScalar(each) || body.registerOf(step) >= 0)
        : Optional.empty();
  }

  boolean touches(Instruction step, Variable variable) {
    return targetOf(step).filter(variable::equals).isPresent();
  }

  Stream<Variable> namedBy(Instruction step) {
    return step.inputs().stream().flatMap(input -> variableAt(input).stream());
  }

  private Optional<Variable> variableAt(Operand address) {
    if (address instanceof Operand.GlobalAddress global) {
      return Optional.ofNullable(unit.globals().get(global.name())).flatMap(Global::variable);
    }
    if (address instanceof Operand.Argument argument) {
      return body.routine().parameters().get(argument.index()).object();
    }
    return body.definition(address, Opcode.ALLOCA).flatMap(slot -> body.slot(slot.id()).variable());
  }

  /** Whether an iteration may read the value that a scalar has at its start. */
  boolean isCarried(Variable variable, NaturalLoop loop) {
    return reachesRead(
        body.block(loop.header()).instructions().stream().limit(1).toList(),
        variable,
        step -> loop.contains(body.blockOf(step)),
        any -> true);
  }

  /** Whether what some text leaves in a variable may be read at a place that counts. */
  boolean isReadAfter(Variable variable, Range text, Predicate<Instruction> counts) {
    List<Instruction> exits =
        codeIn(text)
            .flatMap(step -> after(step).stream())
            .filter(next -> !text.contains(next.offset()) && leaves(next, text))
            .toList();
    // An address that is taken earlier may be followed later.
    return reachesRead(exits, variable, any -> true, counts)
        || body.instructions().stream()
            .anyMatch(
                step ->
                    !text.contains(step.offset()) && lends(step, variable) && counts.test(step));
  }

  /** Whether a call may read the value that a global has before it. */
  boolean isReadFirst(Variable variable, Predicate<Instruction> counts) {
    return reachesRead(body.instructions().subList(0, 1), variable, any -> true, counts);
  }

  /** An instruction without a place belongs to the text if control goes on in there. */
  private boolean leaves(Instruction step, Range text) {
    return Streams.stream(
            Traverser.<Instruction>forGraph(each -> each.offset() < 0 ? after(each) : List.of())
                .breadthFirst(step))
        .anyMatch(each -> each.offset() >= 0 && !text.contains(each.offset()));
  }

  /** Any use but an assignment by name counts as a read. */
  private boolean reachesRead(
      List<Instruction> starts,
      Variable variable,
      Predicate<Instruction> allowed,
      Predicate<Instruction> counts) {
    Predicate<Instruction> sets = step -> step.opcode() == Opcode.STORE && touches(step, variable);
    Iterable<Instruction> reached =
        Traverser.<Instruction>forGraph(
                step ->
                    sets.test(step) && counts.test(step)
                        ? List.of()
                        : after(step).stream().filter(allowed).toList())
            .breadthFirst(starts);
    return Streams.stream(reached)
        .anyMatch(
            step ->
                !sets.test(step) && namedBy(step).anyMatch(variable::equals) && counts.test(step));
  }

  private List<Instruction> after(Instruction step) {
    Block block = body.block(body.blockOf(step));
    return step.id() == block.terminator().id()
        ? block.successors().stream().map(next -> body.block(next).instructions().get(0)).toList()
        : List.of(body.instructions().get(step.id() + 1));
  }

  /** Whether some text follows a pointer that it finds in an array or a struct from outside. */
  boolean followsStoredPointers(Range text) {
    return codeIn(text)
        .anyMatch(
            step ->
                step.opcode() == Opcode.LOAD
                    && step.type().isPointer()
                    && body.registerOf(step) < 0
                    && targetOf(step).isEmpty()
                    && !isOwn(step.operand(0), text));
  }

  private boolean isOwn(Operand address, Range text) {
    return variableAt(address)
        .map(variable -> text.contains(variable.offset()))
        .orElseGet(
            () ->
                body.definition(address)
                    .filter(step -> step.detail() instanceof Detail.Steps)
                    .filter(step -> isOwn(step.operand(0), text))
                    .isPresent());
  }
}
