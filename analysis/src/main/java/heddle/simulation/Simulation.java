package heddle.simulation;

import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Routine;
import heddle.loops.Body;
import heddle.probes.ProbedUnit;
import heddle.probes.Scope;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs the functions of one unit. */
public final class Simulation {
  /**
   * How a run went.
   *
   * @param given the values that were made up, such as {@code n = 8}
   * @param exercised the constructs that it entered with no {@code if} clause false
   * @param halt why it ended before its function returned
   * @param hadAChoice whether another order of the threads, or another random number, might go
   *     differently
   */
  public record Outcome(
      List<Incident> incidents,
      List<String> given,
      Set<Scope> exercised,
      Optional<String> halt,
      boolean hadAChoice,
      long steps) {}

  private final ProbedUnit unit;
  private final Map<String, Code> codes = new HashMap<>();

  public Simulation(ProbedUnit unit) {
    this.unit = unit;
  }

  /** {@code observed} says whether unknown callers may read what the function leaves in memory. */
  public Outcome run(Inputs inputs, boolean observed) {
    Machine machine = new Machine(unit, inputs, codes, null);
    Scheduler scheduler = new Scheduler(machine);
    List<String> given = new ArrayList<>();
    Optional<String> halt = Optional.empty();
    try {
      Strand first = machine.start();
      Frame frame = first.frame;
      if (inputs.isMadeUp()) {
        makeUpArguments(machine, frame, given);
      } else {
        passArguments(machine, frame, given);
      }
      scheduler.run(first);
      if (observed) {
        new Freshness(machine.heap, machine.log).returnToCaller();
      }
    } catch (Halt e) {
      halt = Optional.of(String.valueOf(e.getMessage()));
    }
    machine.memory.chosen.forEach((name, value) -> given.add(name + " = " + value));
    return new Outcome(
        machine.log.all(),
        given,
        Set.copyOf(scheduler.exercised),
        halt,
        scheduler.hadAChoice() || machine.libc.hasDrawn(),
        inputs.steps() - machine.heap.steps);
  }

  /** Whether a routine uses one of its parameters. */
  public static boolean readsArgument(Body body, int parameter) {
    return body.instructions().stream()
        .filter(
            each ->
                each.opcode() == Opcode.STORE
                    && each.operand(0).equals(new Operand.Argument(parameter)))
        .flatMap(store -> body.definition(store.operand(1)).stream())
        .anyMatch(slot -> body.users(slot).size() > 1);
  }

  private static void passArguments(Machine machine, Frame frame, List<String> given) {
    if (frame.code.routine.parameters().size() < 2) {
      return;
    }
    int count = Math.toIntExact(machine.inputs.numbers().getOrDefault("argc", 1L));
    Allocation vector = machine.heap.allocate((count + 1L) * Long.BYTES);
    for (int i = 0; i < count; i++) {
      String word = i == 0 ? "" : Long.toString(machine.inputs.size());
      Allocation text = machine.heap.allocate(word.length() + 1L);
      for (int at = 0; at < word.length(); at++) {
        text.write(at, 1, word.charAt(at));
      }
      vector.write(i * Long.BYTES, Long.BYTES, text.address);
      if (i > 0) {
        given.add("argv[" + i + "] = \"" + word + "\"");
      }
    }
    frame.values[frame.code.argument(0)] = count;
    frame.values[frame.code.argument(1)] = vector.address;
  }

  private static void makeUpArguments(Machine machine, Frame frame, List<String> given) {
    Code code = frame.code;
    Inputs inputs = machine.inputs;
    Map<String, Integer> pointers = new HashMap<>();
    Map<String, Long> elements = new HashMap<>();
    for (int i = 0; i < code.routine.parameters().size(); i++) {
      Routine.Parameter parameter = code.routine.parameters().get(i);
      Optional<Variable> variable = variableOf(code.body, i);
      String name = variable.map(Variable::name).orElse("");
      long value = Numbers.of(1.5, Long.SIZE);
      if (parameter.type().isPointer()) {
        value = machine.heap.madeUpPointer();
        pointers.put(name, code.argument(i));
        if (variable.map(Variable::type).orElse(null) instanceof CType.Pointer type) {
          elements.put(name, Math.max(1, type.target().bytes()));
        }
      } else if (parameter.type().isInteger()) {
        int bits = Math.min(parameter.type().bits(), Long.SIZE);
        value =
            Numbers.narrow(
                inputs.numbers().getOrDefault(name, bits <= 8 ? 1 : inputs.size()), bits);
        if (!name.isEmpty()) {
          given.add(name + " = " + value);
        }
      }
      frame.values[code.argument(i)] = value;
    }
    for (Inputs.Overlap overlap : inputs.overlaps()) {
      Integer base = pointers.get(overlap.base());
      Integer pointer = pointers.get(overlap.pointer());
      if (base == null || pointer == null) {
        throw new Halt("an overlap of what are no parameters");
      }
      frame.values[pointer] = frame.values[base] + overlap.bytes();
      long count = overlap.bytes() / elements.getOrDefault(overlap.base(), 1L);
      given.add(overlap.pointer() + " = " + overlap.base() + (count == 0 ? "" : " + " + count));
    }
  }

  private static Optional<Variable> variableOf(Body body, int parameter) {
    return body.block(0).instructions().stream()
        .filter(store -> store.opcode() == Opcode.STORE)
        .filter(store -> store.operand(0).equals(new Operand.Argument(parameter)))
        .flatMap(store -> body.definition(store.operand(1), Opcode.ALLOCA).stream())
        .flatMap(slot -> body.slot(slot.id()).variable().stream())
        .findFirst();
  }
}
