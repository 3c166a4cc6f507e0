package heddle.loops;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import heddle.ir.Detail;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.ir.Step;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The values of one call of a routine, and the instructions that only compute. */
final class Frame {
  final Body body;
  private final Trace trace;
  private final Optional<List<Value>> arguments;
  private final int firstInstruction;
  private final Map<Integer, Value> results = new HashMap<>();
  private final Map<Integer, Value> firstValues = new HashMap<>();
  private final Map<Integer, Value> slots = new HashMap<>();

  /**
   * A frame that starts at an instruction.
   *
   * @param arguments absent if evaluation starts in the middle of the routine, at a region
   */
  Frame(Body body, Trace trace, Optional<List<Value>> arguments, int firstInstruction) {
    this.body = body;
    this.trace = trace;
    this.arguments = arguments;
    this.firstInstruction = firstInstruction;
  }

  /** The frame of a call by a caller of which nothing is known. */
  static Frame withAnyArguments(Body body, Trace trace) {
    List<Value> arguments = new ArrayList<>();
    for (Routine.Parameter parameter : body.routine().parameters()) {
      Base.Origin origin =
          parameter.restrict() ? Base.Origin.RESTRICT_PARAMETER : Base.Origin.PARAMETER;
      arguments.add(
          parameter.type().isPointer() ? trace.pointer(origin) : trace.unknown(parameter.type()));
    }
    return new Frame(body, trace, Optional.of(arguments), 0);
  }

  void define(Instruction instruction, Value value) {
    results.put(instruction.id(), trace.bounded(value, instruction.type()));
  }

  void forget(Instruction instruction) {
    results.remove(instruction.id());
  }

  Value register(State state, int register) {
    Value value = state.registers().get(register);
    return value != null ? value : firstValue(register);
  }

  /** A variable stands for itself where a region starts. Anything else is unknown. */
  private Value firstValue(int register) {
    Detail.Slot slot = body.slot(register);
    Optional<Variable> outside =
        slot.variable().filter(variable -> arguments.isEmpty() && !isInRegion(variable.offset()));
    if (outside.isPresent()) {
      Variable variable = outside.get();
      if (variable.type() instanceof CType.Integral type && slot.element().isInteger()) {
        Poly value = Poly.of(new Atom.Entry(variable, type));
        return Value.Int.exact(value, slot.element().bits(), type.signed());
      }
      if (variable.type() instanceof CType.Pointer || variable.type() instanceof CType.Reference) {
        return Value.Pointer.to(new Base.Pointee(variable));
      }
    }
    return firstValues.computeIfAbsent(register, unused -> trace.unknown(slot.element()));
  }

  private boolean isInRegion(int offset) {
    return trace.mode.region().filter(region -> region.contains(offset)).isPresent();
  }

  Value valueOf(Operand operand) {
    if (operand instanceof Operand.Literal literal) {
      return literal.bits() == 1
          ? new Value.Truth(literal.value().signum() == 0 ? Condition.never() : Condition.always())
          : Value.Int.exact(Poly.of(literal.value()), literal.bits(), true);
    }
    if (operand instanceof Operand.GlobalAddress global) {
      return address(
          addressOf(requireNonNull(trace.unit.globals().get(global.name()))), global.steps());
    }
    if (trace.recorder != null
        && operand instanceof Operand.Other other
        && other.location().isPresent()) {
      Operand.Location at = other.location().get();
      return trace
          .recorder
          .locationOf(valueOf(at.address()), at.bytes())
          .orElseGet(() -> trace.unknown(other.type()));
    }
    if (operand instanceof Operand.Other other && other.text().endsWith("null")) {
      return new Value.Null();
    }
    Value known = null;
    if (operand instanceof Operand.Argument argument) {
      Optional<Variable> object = body.routine().parameters().get(argument.index()).object();
      boolean isCallee = arguments.isPresent() && trace.isRegion();
      known =
          object.isPresent() && !isCallee
              ? Value.Pointer.to(new Base.Storage(object.get(), false))
              : arguments.map(values -> values.get(argument.index())).orElse(null);
    } else if (operand instanceof Operand.Result result) {
      Instruction definition = body.instructions().get(result.id());
      known =
          definition.opcode() == Opcode.ALLOCA
              ? slots.computeIfAbsent(result.id(), unused -> addressOf(definition))
              : results.get(result.id());
    }
    return known != null ? known : trace.unknown(body.typeOf(operand));
  }

  private Value addressOf(Global global) {
    if (global.variable().isPresent() && !global.threadLocal()) {
      return Value.Pointer.to(new Base.Storage(global.variable().get(), global.constant()));
    }
    return trace.pointer(global.constant() ? Base.Origin.CONSTANT : Base.Origin.UNKNOWN);
  }

  private Value addressOf(Instruction alloca) {
    Optional<Variable> variable = body.slot(alloca.id()).variable();
    if (arguments.isPresent() && trace.isRegion()) {
      return trace.pointer(Base.Origin.TEMPORARY);
    }
    if (variable.isPresent()) {
      return Value.Pointer.to(new Base.Storage(variable.get(), false));
    }
    boolean local = body.users(alloca).stream().allMatch(user -> isInRegion(user.offset()));
    return local ? trace.newObject() : trace.pointer(Base.Origin.UNKNOWN);
  }

  Optional<Condition> testOf(Operand operand) {
    return valueOf(operand) instanceof Value.Truth truth
        ? Optional.of(truth.condition())
        : Optional.empty();
  }

  /** The result of an instruction that neither touches memory nor passes control. */
  Value compute(Instruction instruction) {
    Optional<Value> result =
        switch (instruction.opcode()) {
          case SUB ->
              pointerDifference(instruction)
                  .or(
                      () ->
                          Integers.binary(
                              instruction, input(instruction, 0), input(instruction, 1), trace));
          case ADD, MUL, SDIV, UDIV, SREM, UREM, SHL, LSHR, ASHR, AND, OR, XOR ->
              Integers.binary(instruction, input(instruction, 0), input(instruction, 1), trace);
          case TRUNC, ZEXT, SEXT ->
              Integers.convert(instruction.opcode(), input(instruction, 0), instruction.type());
          case ICMP ->
              Integers.compare(
                      ((Detail.Comparison) instruction.detail()).predicate(),
                      input(instruction, 0),
                      input(instruction, 1))
                  .map(Value.Truth::new);
          case SELECT ->
              testOf(instruction.operand(0))
                  .flatMap(
                      test -> Integers.choose(test, input(instruction, 1), input(instruction, 2)));
          case ADDRESS ->
              Optional.of(
                  address(input(instruction, 0), ((Detail.Steps) instruction.detail()).steps()));
          default -> Optional.empty();
        };
    return result.orElseGet(() -> trace.unknown(instruction.type()));
  }

  private Optional<Value> pointerDifference(Instruction subtraction) {
    List<Value> pointers =
        subtraction.operands().stream()
            .flatMap(operand -> body.definition(operand, Opcode.PTRTOINT).stream())
            .map(cast -> input(cast, 0))
            .toList();
    return pointers.size() == 2 && subtraction.type().bits() == 64
        ? Integers.difference(pointers.get(0), pointers.get(1))
            .map(bytes -> Value.Int.exact(bytes, 64, true))
        : Optional.empty();
  }

  private Value input(Instruction instruction, int index) {
    return valueOf(instruction.operand(index));
  }

  private Value address(Value start, List<Step> steps) {
    return start instanceof Value.Pointer pointer && steps.size() == 1
        ? alongCalleeRows(pointer, steps.get(0)).orElseGet(() -> follow(start, steps))
        : follow(start, steps);
  }

  /**
   * A callee's step through rows of variable length, if its caller's array has such rows too. It
   * requires that both mean the same lengths.
   */
  private Optional<Value> alongCalleeRows(Value.Pointer start, Step step) {
    Instruction product = body.definition(step.index(), Opcode.MUL).orElse(null);
    if (product == null
        || arguments.isEmpty()
        || !trace.isRegion()
        || !(valueOf(product.operand(0)) instanceof Value.Int index)) {
      return Optional.empty();
    }
    List<Operand> lengths = lengthsIn(product.operand(1), body.blockOf(product));
    Value.Pointer end =
        Subscripts.apply(
            start,
            List.of(
                new Subscripts.Move(step.kind(), index.read(true), step.stride(), lengths.size())));
    if (lengths.isEmpty()
        || end.route() == Value.Route.RESHAPING
        || !lengths.stream().allMatch(length -> valueOf(length) instanceof Value.Int)
        || end.level() + lengths.size() >= end.address().base().shape().rank()) {
      return Optional.empty();
    }
    for (int i = 0; i < lengths.size(); i++) {
      trace.requireEqual(
          ((Value.Int) valueOf(lengths.get(i))).read(true),
          Poly.of(new Atom.Extent(end.address().base(), end.level() + 1 + i)));
    }
    return Optional.of(end);
  }

  /**
   * The lengths that an operand is the product of, or none. The user's own right operand is
   * computed in the block that multiplies by it.
   */
  private List<Operand> lengthsIn(Operand operand, int block) {
    Instruction definition = body.definition(operand).orElse(null);
    if (definition == null || body.blockOf(definition) != block) {
      return definition == null ? List.of() : List.of(operand);
    }
    List<List<Operand>> factors =
        definition.opcode() == Opcode.MUL
            ? definition.operands().stream().map(each -> lengthsIn(each, block)).toList()
            : List.of();
    return factors.contains(List.of())
        ? List.of()
        : factors.stream().flatMap(List::stream).toList();
  }

  private Value follow(Value start, List<Step> steps) {
    List<Subscripts.Move> moves = new ArrayList<>();
    for (Step step : steps) {
      Optional<Instruction> product = body.definition(step.index(), Opcode.MUL);
      int extents = product.map(multiply -> runTimeExtents(multiply.operand(1))).orElse(0);
      Operand index = extents > 0 ? product.orElseThrow().operand(0) : step.index();
      if (!(valueOf(index) instanceof Value.Int number)) {
        return trace.pointer(Base.Origin.UNKNOWN);
      }
      moves.add(new Subscripts.Move(step.kind(), number.read(true), step.stride(), extents));
    }
    if (start instanceof Value.Either either) {
      return new Value.Either(
          either.test(),
          Subscripts.apply(either.then(), moves),
          Subscripts.apply(either.otherwise(), moves));
    }
    return start instanceof Value.Pointer pointer
        ? Subscripts.apply(pointer, moves)
        : trace.pointer(Base.Origin.UNKNOWN);
  }

  /**
   * How many lengths of variable-length arrays an operand is the product of, or 0. The user's code
   * reaches earlier values only through variables, so a result from before the region is a length.
   */
  private int runTimeExtents(Operand operand) {
    if (!(operand instanceof Operand.Result result)) {
      return 0;
    }
    if (result.id() < firstInstruction) {
      return 1;
    }
    return body.definition(operand, Opcode.MUL)
        .map(product -> product.operands().stream().map(this::runTimeExtents).toList())
        .filter(factors -> !factors.contains(0))
        .map(factors -> factors.get(0) + factors.get(1))
        .orElse(0);
  }

  /** The value where several ways meet, each with the value that it brings. */
  Value merge(List<Reach> ways, List<Value> values, IrType type) {
    return merge(() -> Reach.differences(ways), values, type);
  }

  private Value merge(Supplier<List<Condition>> differences, List<Value> values, IrType type) {
    if (values.stream().allMatch(values.get(0)::equals)) {
      return values.get(0);
    }
    List<Condition> tests = differences.get();
    Value merged = Iterables.getLast(values);
    for (int i = values.size() - 2; i >= 0; i--) {
      Optional<Value> choice = Integers.choose(tests.get(i), values.get(i), merged);
      if (choice.isEmpty()) {
        List<Optional<Base>> bases = values.stream().map(Frame::baseOf).distinct().toList();
        if (values.size() == 2
            && bases.size() == 2
            && values.get(0) instanceof Value.Pointer then
            && values.get(1) instanceof Value.Pointer otherwise) {
          return new Value.Either(tests.get(0), then, otherwise);
        }
        return bases.size() == 1 && bases.get(0).isPresent()
            ? trace.anywhereIn(bases.get(0).get())
            : trace.unknown(type);
      }
      merged = trace.bounded(choice.get(), type);
    }
    return merged;
  }

  private static Optional<Base> baseOf(Value value) {
    return value instanceof Value.Pointer pointer
        ? Optional.of(pointer.address().base())
        : Optional.empty();
  }

  State merge(List<State> states) {
    if (states.size() == 1) {
      return states.get(0);
    }
    List<Reach> ways = states.stream().map(State::reach).toList();
    Supplier<List<Condition>> differences = Suppliers.memoize(() -> Reach.differences(ways));
    SortedMap<Integer, Value> registers = new TreeMap<>();
    states.forEach(state -> registers.putAll(state.registers()));
    registers.replaceAll(
        (register, unused) ->
            merge(
                differences,
                states.stream().map(state -> register(state, register)).toList(),
                body.slot(register).element()));
    return new State(Reach.join(ways, trace::unknownTest), registers);
  }
}
