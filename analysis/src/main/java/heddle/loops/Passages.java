package heddle.loops;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.Global;
import heddle.ir.Instruction;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.memory.Access;
import heddle.memory.Locations;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Evaluates statements that have directives, with the values that macros have in this build. */
public final class Passages {
  private static final int REGION_ID = 100_000_000;
  private static final int ROUNDS = 4;
  private static final Assumptions THIS_BUILD = Assumptions.NONE.withPinnedMacros();

  private final Unit unit;
  private final Function<Routine, Body> bodies;
  private final List<Variable> threadLocals;

  /** {@code bodies} gives those of callees. */
  public Passages(Unit original, Function<Routine, Body> bodies) {
    this.bodies = bodies;
    this.threadLocals =
        original.globals().values().stream()
            .filter(Global::threadLocal)
            .flatMap(global -> global.variable().stream())
            .toList();
    this.unit =
        new Unit(
            original.source(),
            original.syntax(),
            original.routines(),
            ImmutableMap.copyOf(
                Maps.transformValues(
                    original.globals(),
                    each ->
                        new Global(
                            each.name(),
                            each.constant(),
                            false,
                            each.variable(),
                            each.internal()))),
            original.symbols());
  }

  /** Whether each thread has its own of a variable. A passage gives it one base all the same. */
  public boolean isThreadLocal(Variable variable) {
    return threadLocals.contains(variable);
  }

  /** What holds before each of some instructions, with the tests of addresses that lead there. */
  public Map<Integer, Surroundings> before(Body body, Set<Integer> instructions) {
    Trace trace = new Trace(unit, new Trace.Mode(Optional.empty(), List.of(), THIS_BUILD), 0);
    trace.recorder = new Recorder(trace, path -> Optional.empty());
    try {
      Frame frame = Frame.withAnyArguments(body, trace);
      return ImmutableMap.copyOf(
          Maps.transformValues(
              evaluator(frame, trace).statesBefore(instructions),
              state -> surroundings(state, body)));
    } catch (Trace.Exhausted e) {
      return Map.of();
    }
  }

  private static Surroundings surroundings(State state, Body body) {
    Surroundings found =
        Surroundings.of(
            state,
            body,
            fact ->
                Locations.areIn(fact)
                    || (fact instanceof Condition.Comparison product
                        && product.value().factors().stream()
                            .allMatch(atom -> atom.operands().isEmpty())));
    List<Condition> facts = new ArrayList<>(List.of(Locations.unwrapped(found.facts())));
    found
        .pointers()
        .forEach(
            (variable, from) ->
                from.offset()
                    .map(Locations.of(from.root())::plus)
                    .ifPresent(
                        at ->
                            facts.add(
                                Condition.equal(Locations.of(new Base.Pointee(variable)), at))));
    return new Surroundings(Condition.all(facts), found.pointers());
  }

  private Evaluator evaluator(Frame frame, Trace trace) {
    return new Evaluator(frame, trace, new Calls(trace, bodies, frame.body), -1);
  }

  /**
   * Evaluates a statement, from one instruction to another or to wherever it leads.
   *
   * @param inTeam whether the thread's number at a path is that in the passage's own team
   */
  public Passage of(
      Body body,
      Range text,
      Instruction first,
      Optional<Instruction> last,
      Predicate<List<Passage.Position>> inTeam)
      throws Refusal {
    if (!body.flow().isReducible()) {
      throw new Refusal(Cause.UNSUPPORTED.at(-1, "a jump into a loop of its function"));
    }
    List<Access> writes = new ArrayList<>(threadLocals.stream().map(Passages::anyWriteOf).toList());
    for (int round = 0; round < ROUNDS; round++) {
      Trace trace =
          new Trace(unit, new Trace.Mode(Optional.of(text), writes, THIS_BUILD), REGION_ID);
      int team = trace.freshId();
      Recorder.Identity own =
          new Recorder.Identity(
              Poly.of(new Atom.Counter(team, false)),
              Poly.of(new Atom.Unknown(trace.freshId(), 0, false, Interval.of(1, 1 << 20))));
      Recorder recorder =
          new Recorder(trace, path -> Optional.of(own).filter(any -> inTeam.test(path)));
      trace.recorder = recorder;
      try {
        trace.inside(
            team,
            () -> {
              evaluator(new Frame(body, trace, Optional.empty(), first.id()), trace)
                  .passage(first, last.map(Instruction::id).orElse(-1));
              return team;
            });
      } catch (Trace.Exhausted e) {
        throw new Refusal(trace.whyExhausted());
      }
      trace.loop(team, -1, Condition.always(), Optional.empty(), List.of());
      Nest nest = trace.nest();
      if (!nest.obstacles().isEmpty()) {
        throw new Refusal(nest.obstacles().get(0).reason());
      }
      if (!trace.trustsAnyOverwrittenLoad()) {
        return new Passage(nest, nest.loop(team), own.size(), List.copyOf(recorder.events));
      }
      nest.accesses().stream().filter(Access::write).forEach(writes::add);
    }
    throw new Refusal(Cause.TOO_COMPLEX.at(-1));
  }

  /** Keeps loads of a variable from having one value in all threads. */
  private static Access anyWriteOf(Variable variable) {
    Poly anywhere = Poly.of(new Atom.Unknown(-1, 0, false, Interval.ofBits(Long.SIZE, true)));
    Address address = Address.of(new Base.Storage(variable, false)).plus(anywhere);
    return new Access(address, 1, true, "", Condition.always(), List.of(), -1, -1);
  }
}
