package heddle.loops;

import heddle.calls.Library;
import heddle.calls.Services;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.memory.Access;
import heddle.memory.Locations;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lists the events of a {@link Passage}, and evaluates what only code with directives needs: the
 * services that threads call, and the arithmetic on addresses that guards do.
 */
final class Recorder {
  /** The number of a thread, and how many its team has. */
  record Identity(Poly number, Poly size) {}

  private final Trace trace;
  private final Function<List<Passage.Position>, Optional<Identity>> identity;
  private final List<Frame> frames = new ArrayList<>();
  private final List<Passage.Position> path = new ArrayList<>();
  final List<Passage.Event> events = new ArrayList<>();

  Recorder(Trace trace, Function<List<Passage.Position>, Optional<Identity>> identity) {
    this.trace = trace;
    this.identity = identity;
  }

  void add(Access access) {
    events.add(new Passage.Touch(List.copyOf(path), access));
  }

  /** Notes the instruction that runs next, and says whether it has evaluated that itself. */
  boolean takes(Frame frame, Instruction instruction, Condition domain, int offset) {
    int depth = frames.contains(frame) ? frames.indexOf(frame) : frames.size();
    frames.subList(depth, frames.size()).clear();
    path.subList(depth, path.size()).clear();
    frames.add(frame);
    path.add(new Passage.Position(frame.body, instruction));
    Optional<Value> value =
        switch (instruction.opcode()) {
          case PTRTOINT ->
              instruction.type().bits() == Long.SIZE
                  ? locationOf(frame.valueOf(instruction.operand(0)), 0)
                  : Optional.empty();
          case ICMP -> compare(frame, instruction);
          case CALL -> call(frame, instruction, domain, offset);
          default -> Optional.empty();
        };
    value.ifPresent(known -> frame.define(instruction, known));
    return value.isPresent();
  }

  /** The number that lies so many bytes above a pointer. */
  Optional<Value> locationOf(Value value, long above) {
    if (!(value instanceof Value.Pointer pointer) || pointer.route() == Value.Route.RESHAPING) {
      return Optional.empty();
    }
    Base base = pointer.address().base();
    return trace.isRegion() && (base instanceof Base.Anonymous || !base.isFixedIn(trace.id()))
        ? Optional.empty()
        : Locations.of(pointer.address())
            .map(bytes -> new Value.Int(bytes.plus(above), Long.SIZE, true, true));
  }

  private Optional<Value> compare(Frame frame, Instruction comparison) {
    String predicate = ((Detail.Comparison) comparison.detail()).predicate();
    Optional<Value> right = locationOf(frame.valueOf(comparison.operand(1)), 0);
    return locationOf(frame.valueOf(comparison.operand(0)), 0)
        .flatMap(a -> right.flatMap(b -> Integers.compare(predicate, a, b)))
        .map(Value.Truth::new);
  }

  private Optional<Value> call(Frame frame, Instruction call, Condition domain, int offset) {
    String name = call.callee();
    if (Library.effectOf(name) == Library.Effect.THREAD_LOCAL) {
      return Optional.of(frame.valueOf(call.operand(0)));
    }
    Services.Kind kind = Services.kindOf(name);
    if (name.equals(Services.PROBE)) {
      note(frame, call, domain);
    } else if (trace.unit.routines().containsKey(name)) {
      return Optional.empty();
    } else {
      switch (kind) {
        case THREAD_NUMBER, TEAM_SIZE -> {
          Optional<Poly> known =
              identity
                  .apply(path)
                  .map(kind == Services.Kind.TEAM_SIZE ? Identity::size : Identity::number);
          if (known.isPresent()) {
            return Optional.of(Value.Int.exact(known.get(), call.type().bits(), true));
          }
        }
        case LOCK, UNLOCK -> note(frame, call, domain);
        case PRINT -> print(frame, call, -1, domain, offset);
        case PRINT_TO -> print(frame, call, Services.streamOf(name), domain, offset);
        case QUERY, SETTING, EXIT -> {}
        case SERIAL, UNKNOWN -> {
          return Optional.empty();
        }
      }
    }
    return Optional.of(trace.unknown(call.type()));
  }

  private void print(Frame frame, Instruction call, int stream, Condition domain, int offset) {
    for (int i = 0; i < call.operands().size(); i++) {
      Operand argument = call.operand(i);
      if (i != stream && frame.body.typeOf(argument).isPointer()) {
        new Memory(trace).readAnywhere(frame.valueOf(argument), domain, offset);
      }
    }
  }

  private void note(Frame frame, Instruction call, Condition domain) {
    if (trace.isRecording()) {
      List<Value> values = call.operands().stream().map(frame::valueOf).toList();
      events.add(
          new Passage.Call(
              List.copyOf(path),
              trace.freshId(),
              domain,
              values.stream()
                  .map(
                      each ->
                          each instanceof Value.Int number
                              ? Optional.of(number.read(true))
                              : Optional.<Poly>empty())
                  .toList(),
              values.stream()
                  .map(
                      each ->
                          Optional.of(each)
                              .filter(Value.Pointer.class::isInstance)
                              .map(Value.Pointer.class::cast)
                              .filter(pointer -> pointer.route() != Value.Route.RESHAPING)
                              .map(Value.Pointer::address))
                  .toList()));
    }
  }
}
