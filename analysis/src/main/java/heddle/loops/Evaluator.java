package heddle.loops;

import com.google.common.collect.Lists;
import heddle.diagnostic.Cause;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one call of a routine on symbolic values. It visits each block once, in order, with the
 * states of its predecessors merged, and hands each loop to {@link Iteration}.
 */
final class Evaluator {
  private static final int DIVISION_COST = 8;

  final Frame frame;
  final Trace trace;
  private final Body body;
  private final Calls calls;
  private final Memory memory;
  private final int callOffset;
  private final List<Reach> returns = new ArrayList<>();
  private final List<Value> returned = new ArrayList<>();
  private final Map<Integer, State> snapshots = new HashMap<>();
  private Set<Integer> watched = Set.of();
  private int lastInstruction = -1;

  /**
   * An evaluator of a frame.
   *
   * @param callOffset the place of the outermost call, or -1 in the routine that holds the region
   */
  Evaluator(Frame frame, Trace trace, Calls calls, int callOffset) {
    this.frame = frame;
    this.trace = trace;
    this.body = frame.body;
    this.calls = calls;
    this.memory = new Memory(trace);
    this.callOffset = callOffset;
  }

  /** Runs the whole routine, and gives the state just before each of some instructions. */
  Map<Integer, State> statesBefore(Set<Integer> instructions) {
    watched = instructions;
    call(Reach.ALWAYS, new IrType(IrType.Kind.VOID, 0));
    return snapshots;
  }

  /** Runs the whole routine, and gives its result. */
  Value call(Reach reach, IrType type) {
    walk(null, new Edge(-1, 0, new State(reach, new TreeMap<>())), 0, null, null);
    return returned.isEmpty() ? trace.unknown(type) : frame.merge(returns, returned, type);
  }

  /** Runs from the start of one loop to the end of the same or a later one. */
  void region(Site first, Site last) {
    int block = body.blockOf(body.instructions().get(first.start()));
    Edge entry = new Edge(-1, block, new State(Reach.ALWAYS, new TreeMap<>()));
    walk(
        body.flow().parentOf(first.blocks()).orElse(null),
        entry,
        first.start(),
        last.blocks(),
        null);
  }

  /** Runs from one instruction to a later one that all ways out pass, or -1 if there is none. */
  void passage(Instruction first, int last) {
    int block = body.blockOf(first);
    lastInstruction = last;
    Edge entry = new Edge(-1, block, new State(Reach.ALWAYS, new TreeMap<>()));
    walk(body.flow().innermostLoopOf(block).orElse(null), entry, first.id(), null, null);
  }

  /** Runs some instructions of one block. */
  void straight(List<Instruction> code) {
    State state = new State(Reach.ALWAYS, new TreeMap<>());
    trace.visit(body.blockOf(code.get(0)));
    code.forEach(instruction -> execute(instruction, state, List.of()));
  }

  /** Runs one iteration, and gives the edges that go back to the header or leave the loop. */
  List<Edge> iterate(NaturalLoop loop, State state, Iteration iteration) {
    return walk(loop, new Edge(-1, loop.header(), state), 0, null, iteration);
  }

  private List<Edge> walk(
      @Nullable NaturalLoop scope,
      Edge entry,
      int firstInstruction,
      @Nullable NaturalLoop lastLoop,
      @Nullable Iteration iteration) {
    TreeMap<Integer, List<Edge>> pending = new TreeMap<>();
    pending.put(body.flow().rank(entry.to()), List.of(entry));
    List<Edge> leaving = new ArrayList<>();
    while (!pending.isEmpty()) {
      List<Edge> incoming = pending.pollFirstEntry().getValue();
      int block = incoming.get(0).to();
      State state = frame.merge(Lists.transform(incoming, Edge::state));
      NaturalLoop inner = body.flow().loopHeadedBy(block);
      List<Edge> outgoing;
      if (inner != null && !inner.equals(scope)) {
        outgoing = new Iteration(this, inner, state).run();
        if (inner.equals(lastLoop)) {
          break;
        }
      } else {
        if (!isCallee()) {
          trace.visit(block);
        }
        boolean ends = false;
        for (Instruction instruction : body.block(block).instructions()) {
          if (!ends && (block != entry.to() || instruction.id() >= firstInstruction)) {
            execute(instruction, state, incoming);
            ends = instruction.id() == lastInstruction;
          }
        }
        if (ends) {
          continue;
        }
        outgoing = iteration != null ? iteration.branch(block, state) : branch(block, state);
      }
      for (Edge edge : outgoing) {
        if (scope != null && (edge.to() == scope.header() || !scope.contains(edge.to()))) {
          leaving.add(edge);
        } else {
          pending.computeIfAbsent(body.flow().rank(edge.to()), rank -> new ArrayList<>()).add(edge);
        }
      }
    }
    return leaving;
  }

  boolean isCallee() {
    return callOffset >= 0;
  }

  int offsetOf(Instruction instruction) {
    return isCallee() ? callOffset : instruction.offset();
  }

  private void execute(Instruction instruction, State state, List<Edge> incoming) {
    if (trace.isRecording() && watched.contains(instruction.id())) {
      snapshots.put(instruction.id(), state.copy(state.reach()));
    }
    int register = body.registerOf(instruction);
    int offset = offsetOf(instruction);
    Condition domain = state.reach().condition();
    trace.reach(isCallee() || instruction.opcode() == Opcode.CALL ? -1 : instruction.id(), domain);
    trace.spend(register >= 0 ? 0 : costOf(instruction));
    if (calls.usesFloatingPointState() && instruction.type().isFloat()) {
      trace.refuse(Cause.UNSUPPORTED.at(offset, "the floating-point flags or rounding mode"));
    }
    if (trace.recorder != null && trace.recorder.takes(frame, instruction, domain, offset)) {
      return;
    }
    switch (instruction.opcode()) {
      case ALLOCA, BRANCH, SWITCH, UNREACHABLE -> {}
      case LOAD ->
          frame.define(
              instruction,
              register >= 0
                  ? frame.register(state, register)
                  : memory.load(
                      frame.valueOf(instruction.operand(0)),
                      (Detail.Memory) instruction.detail(),
                      instruction.type(),
                      domain,
                      offset));
      case STORE -> {
        if (register >= 0) {
          state.registers().put(register, frame.valueOf(instruction.operand(0)));
        } else {
          Value address = frame.valueOf(instruction.operand(1));
          memory.store(address, (Detail.Memory) instruction.detail(), domain, offset);
        }
      }
      case PHI -> frame.define(instruction, phi(instruction, incoming));
      case CALL -> {
        List<Value> arguments = instruction.operands().stream().map(frame::valueOf).toList();
        frame.define(instruction, calls.evaluate(instruction, arguments, state.reach(), offset));
      }
      case RETURN -> {
        if (!instruction.operands().isEmpty()) {
          returns.add(state.reach());
          returned.add(frame.valueOf(instruction.operand(0)));
        }
      }
      case EFFECT -> {
        String name = ((Detail.Named) instruction.detail()).name();
        trace.refuse(Cause.UNSUPPORTED.at(offset, "the operation `" + name + "`"));
      }
      case JUMP ->
          trace.refuse(Cause.UNSUPPORTED.at(offset, "a call that may throw, or a computed goto"));
      default -> frame.define(instruction, frame.compute(instruction));
    }
  }

  /** Roughly the cycles that an instruction leaves after optimization. */
  private static int costOf(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOAD, STORE, FADD, FSUB, FMUL, FCMP, MUL, SELECT -> 1;
      case FDIV, SDIV, UDIV, SREM, UREM ->
          instruction.operand(1) instanceof Operand.Literal ? 2 : DIVISION_COST;
      default -> 0;
    };
  }

  private Value phi(Instruction phi, List<Edge> incoming) {
    List<Integer> sources = ((Detail.Incoming) phi.detail()).blocks();
    if (!incoming.stream().allMatch(edge -> sources.contains(edge.from()))) {
      return trace.unknown(phi.type());
    }
    return frame.merge(
        incoming.stream().map(edge -> edge.state().reach()).toList(),
        incoming.stream()
            .map(edge -> frame.valueOf(phi.operand(sources.indexOf(edge.from()))))
            .toList(),
        phi.type());
  }

  List<Edge> branch(int block, State state) {
    Instruction terminator = body.block(block).terminator();
    List<Integer> targets = body.block(block).successors();
    if (targets.size() < 2) {
      return targets.stream().map(target -> new Edge(block, target, state)).toList();
    }
    List<Condition> tests =
        testsOf(terminator, targets.size()).stream().map(trace.mode.assumptions()::decide).toList();
    if (tests.contains(Condition.always())) {
      return List.of(new Edge(block, targets.get(tests.indexOf(Condition.always())), state));
    }
    List<Reach> arms = state.reach().fork(tests);
    return IntStream.range(0, arms.size())
        .mapToObj(i -> new Edge(block, targets.get(i), state.copy(arms.get(i))))
        .toList();
  }

  private List<Condition> testsOf(Instruction terminator, int count) {
    if (terminator.opcode() == Opcode.BRANCH) {
      Condition test =
          frame
              .testOf(terminator.operand(0))
              .map(known -> known.conjuncts().stream().map(this::withoutData).toList())
              .map(Condition::all)
              .orElseGet(trace::unknownTest);
      return List.of(test, test.not());
    }
    if (terminator.opcode() == Opcode.SWITCH
        && frame.valueOf(terminator.operand(0)) instanceof Value.Int value
        && !value.poly().mentions(this::isElement)) {
      List<Condition> tests = new ArrayList<>();
      for (Operand label : terminator.operands().subList(1, count)) {
        tests.add(Integers.compare("eq", value, frame.valueOf(label)).orElseThrow());
      }
      tests.add(0, Condition.any(tests).not());
      return tests;
    }
    return oneOf(count);
  }

  /** Tests of which exactly one holds, and nothing says which. */
  List<Condition> oneOf(int count) {
    Poly way = trace.unknown(Interval.of(0, count - 1));
    return IntStream.range(0, count).mapToObj(i -> Condition.equal(way, Poly.of(i))).toList();
  }

  /** Hides a test of array elements, which then needn't keep their values for the nest to hold. */
  private Condition withoutData(Condition test) {
    return test.mentions(this::isElement) ? trace.unknownTest() : test;
  }

  private boolean isElement(Atom atom) {
    return atom instanceof Atom.Load && trace.isData(atom);
  }
}
