package heddle.loops;

import com.google.common.collect.ImmutableSet;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.memory.Access;
import heddle.symbolic.Condition;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Evaluates the regions of one function. */
public final class Nests {
  /** Above every id that the evaluation of a whole function gives out within its steps. */
  private static final int REGION_ID = 100_000_000;

  private final Unit unit;
  private final Body body;
  private final Map<String, Body> bodies = new HashMap<>();
  private final List<Site> sites;
  private final SourceFunction function;
  private final Map<Integer, State> states;

  public Nests(Unit unit, Routine routine) {
    this.unit = unit;
    this.body = new Body(routine);
    this.function = routine.source().orElseThrow();
    this.sites = Site.allOf(function, body);
    bodies.put(routine.name(), body);
    this.states = sites.isEmpty() || !body.flow().isReducible() ? Map.of() : statesBeforeLoops();
  }

  public Body body() {
    return body;
  }

  public List<Site> sites() {
    return sites;
  }

  public Body bodyOf(Routine routine) {
    return bodies.computeIfAbsent(routine.name(), unused -> new Body(routine));
  }

  private Map<Integer, State> statesBeforeLoops() {
    Trace trace = new Trace(unit, new Trace.Mode(Optional.empty(), List.of(), Assumptions.NONE), 0);
    try {
      return evaluator(Frame.withAnyArguments(body, trace), trace)
          .statesBefore(
              sites.stream().filter(Site::anchored).map(Site::start).collect(Collectors.toSet()));
    } catch (Trace.Exhausted e) {
      return Map.of();
    }
  }

  private Evaluator evaluator(Frame frame, Trace trace) {
    return new Evaluator(frame, trace, new Calls(trace, this::bodyOf, body), -1);
  }

  /** What holds where a region starts. */
  public Surroundings surroundingsOf(Site first) {
    State state = states.get(first.start());
    // A number from a macro could have led to any of the facts, and the guard can't pin this one.
    boolean folded = function.folded().stream().anyMatch(use -> use.spelling().isEmpty());
    return state == null || folded || !first.anchored()
        ? Surroundings.NONE
        : Surroundings.of(state, body);
  }

  /** Evaluates a run of neighbouring loops. */
  public Nest nestOf(Site first, Site last, Assumptions assumptions) {
    return nestOf(
        new Range(first.offset(), last.source().range().end()),
        first.start(),
        assumptions,
        evaluator -> evaluator.region(first, last));
  }

  /** Evaluates the {@code code} of some statements. */
  public Nest nestOf(Range statements, List<Instruction> code, Assumptions assumptions) {
    return nestOf(statements, code.get(0).id(), assumptions, evaluator -> evaluator.straight(code));
  }

  /** The instructions of some statements, if they have no branch. */
  public Optional<List<Instruction>> straightCodeOf(Range statements) {
    IntSummaryStatistics ids =
        body.instructions().stream()
            .filter(step -> statements.contains(step.offset()))
            .filter(step -> step.opcode() != Opcode.BRANCH || !step.operands().isEmpty())
            .mapToInt(Instruction::id)
            .summaryStatistics();
    if (ids.getCount() == 0) {
      return Optional.empty();
    }
    List<Instruction> code = body.instructions().subList(ids.getMin(), ids.getMax() + 1);
    int end = body.block(body.blockOf(code.get(0))).terminator().id();
    return Optional.of(code).filter(any -> ids.getMax() < end);
  }

  private Nest nestOf(Range region, int start, Assumptions assumptions, Consumer<Evaluator> run) {
    if (!body.flow().isReducible()) {
      return refused(Cause.UNSUPPORTED.at(-1, "a jump into a loop of its function"));
    }
    // Which loads keep their values depends on the writes, whose addresses may come from loads.
    List<Access> writes = new ArrayList<>();
    for (int round = 0; round < 4; round++) {
      Trace trace =
          new Trace(unit, new Trace.Mode(Optional.of(region), writes, assumptions), REGION_ID);
      trace.require(assumptions.coldPathsUntaken(), Condition.always(), -1);
      try {
        run.accept(evaluator(new Frame(body, trace, Optional.empty(), start), trace));
      } catch (Trace.Exhausted e) {
        return refused(trace.whyExhausted());
      }
      Nest nest = trace.nest();
      if (!trace.trustsAnyOverwrittenLoad()) {
        return nest;
      }
      if (trace.isInVain() && round > 0) {
        return refused(trace.whyExhausted());
      }
      nest.accesses().stream().filter(Access::write).forEach(writes::add);
    }
    return refused(Cause.TOO_COMPLEX.at(-1));
  }

  private static Nest refused(Reason reason) {
    List<Nest.Obstacle> obstacle = List.of(new Nest.Obstacle(reason, Condition.always()));
    return new Nest(
        REGION_ID,
        List.of(),
        List.of(),
        List.of(),
        obstacle,
        List.of(),
        List.of(),
        List.of(),
        ImmutableSet.of(),
        ImmutableSet.of(),
        CalleeLoops.NONE);
  }
}
