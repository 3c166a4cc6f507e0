package heddle.simulation;

import static java.util.Objects.requireNonNull;

import heddle.ir.Detail;
import heddle.ir.Routine;
import heddle.probes.ProbedUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the instructions of one thread at a time. It also holds what the parts of a run share. */
final class Machine {
  /** Why a thread has stopped. */
  enum Break {
    /** It is at a probe, or at a call that may block. */
    CONSTRUCT,
    /** It has jumped to a {@link Frame#pause}. */
    PAUSE,
    /** It has had its share of time. */
    TIME,
    END
  }

  private static final int QUANTUM = 20_000;
  private static final int MAX_DEPTH = 2_000;
  private static final int CALL_STEPS = 4;

  final ProbedUnit unit;
  final Inputs inputs;
  final Heap heap;
  final Globals globals;
  final Log log = new Log();
  final Device device;
  final Memory memory;
  final Privates privates;
  final Libc libc;

  /** Present if the run is a part of a proof. */
  final @Nullable Exploration exploration;

  private final Map<String, Code> codes;
  private final Map<Code, long[]> firstValues = new HashMap<>();
  private final Map<Code, List<String>> threadLocals = new HashMap<>();

  Machine(
      ProbedUnit unit, Inputs inputs, Map<String, Code> codes, @Nullable Exploration exploration) {
    this.exploration = exploration;
    this.unit = unit;
    this.inputs = inputs;
    this.codes = codes;
    this.heap = new Heap(inputs.steps());
    this.globals = new Globals(unit.unit(), heap, inputs.isMadeUp());
    this.device = new Device(heap, log, inputs.isMadeUp());
    this.memory = new Memory(heap, log, inputs);
    this.privates = new Privates(heap, log, memory);
    this.libc = new Libc(heap, memory, inputs.order());
  }

  /** The first thread, whose arguments are all 0. */
  Strand start() {
    Code code = codeOf(requireNonNull(unit.unit().routines().get(inputs.routine())));
    return new Strand(0, null, 0, new Frame(code, valuesFor(code), null));
  }

  private Code codeOf(Routine routine) {
    if (routine.replaceable()) {
      throw new Halt("a call of " + routine.name());
    }
    return codes.computeIfAbsent(routine.name(), unused -> new Code(unit, routine));
  }

  private long[] valuesFor(Code code) {
    long[] values = firstValues.get(code);
    if (values == null) {
      long[] first = code.firstValues();
      code.globals.forEach(
          (use, place) -> first[place] = globals.of(use.name(), 0).address + Globals.offsetOf(use));
      firstValues.put(code, first);
      threadLocals.put(
          code,
          code.globals.keySet().stream()
              .map(use -> use.name())
              .filter(globals::isThreadLocal)
              .distinct()
              .toList());
      values = first;
    }
    heap.spend(CALL_STEPS + values.length / 32);
    return values.clone();
  }

  /** Makes the thread-local variables of a thread's frame its own. */
  void localize(Strand strand) {
    for (String name : requireNonNull(threadLocals.get(strand.frame.code))) {
      strand.frame.bind(name, globals.of(name, strand.locals).address);
    }
  }

  Break run(Strand strand) {
    Frame frame = strand.frame;
    Op[] ops = frame.code.ops;
    long[] values = frame.values;
    int next = frame.next;
    for (int steps = 1; ; steps++) {
      Op op = ops[next];
      int target = -1;
      frame.next = next++;
      switch (op.kind) {
        case NOTHING -> {}
        case HALT -> throw new Halt("the operation " + op.source.opcode());
        case ALLOCATE -> values[op.id] = allocate(strand, op).address;
        case MOVE -> values[op.id] = values[op.a];
        case SET -> values[op.b] = values[op.a];
        case LOAD -> values[op.id] = memory.load(strand, values[op.a], op);
        case STORE -> memory.store(strand, values[op.b], values[op.a], op);
        case ADDRESS -> {
          long address = values[op.a];
          for (int i = 0; i < op.strides.length; i++) {
            address += values[op.inputs[i + 1]] * op.strides[i];
          }
          values[op.id] = address;
        }
        case ADD -> values[op.id] = fit(values[op.a] + values[op.b], op);
        case SUBTRACT -> values[op.id] = fit(values[op.a] - values[op.b], op);
        case MULTIPLY -> values[op.id] = fit(values[op.a] * values[op.b], op);
        case WIDEN -> values[op.id] = Numbers.unsigned(values[op.a], op.inputBits);
        case NARROW -> values[op.id] = Numbers.narrow(values[op.a], op.bits);
        case LESS -> values[op.id] = values[op.a] < values[op.b] ? 1 : 0;
        case FLOAT_ADD ->
            values[op.id] =
                Numbers.of(Numbers.real(values[op.a]) + Numbers.real(values[op.b]), op.bits);
        case FLOAT_MULTIPLY ->
            values[op.id] =
                Numbers.of(Numbers.real(values[op.a]) * Numbers.real(values[op.b]), op.bits);
        case COMPUTE -> values[op.id] = Numbers.compute(op, values);
        case PHI -> values[op.id] = values[incoming(op, frame.from)];
        case JUMP -> target = op.targets[0];
        case BRANCH -> target = op.targets[values[op.a] != 0 ? 0 : 1];
        case SWITCH -> target = caseOf(op, values);
        case PROBE -> {
          heap.spend(steps);
          return Break.CONSTRUCT;
        }
        case CALL, RETURN -> {
          if (op.kind == Op.Kind.CALL ? !call(strand, op) : !leave(strand, values[op.a])) {
            heap.spend(steps);
            return op.kind == Op.Kind.CALL ? Break.CONSTRUCT : Break.END;
          }
          frame = strand.frame;
          ops = frame.code.ops;
          values = frame.values;
          next = frame.next;
          if (steps > QUANTUM) {
            heap.spend(steps);
            return Break.TIME;
          }
        }
      }
      if (target >= 0) {
        frame.from = op.id;
        next = target;
        boolean pause = next == frame.pause || next == frame.otherPause;
        if (pause || steps > QUANTUM) {
          frame.next = next;
          heap.spend(steps);
          return pause ? Break.PAUSE : Break.TIME;
        }
      }
    }
  }

  private static long fit(long value, Op op) {
    long narrow = Numbers.narrow(value, op.bits);
    if (narrow != value && op.exact) {
      throw new Halt("a signed overflow");
    }
    return narrow;
  }

  private static int incoming(Op phi, int from) {
    for (int i = 0; i < phi.targets.length; i++) {
      if (phi.targets[i] == from) {
        return phi.inputs[i];
      }
    }
    throw new Halt("a jump into an expression");
  }

  private static int caseOf(Op op, long[] values) {
    for (int i = 1; i < op.inputs.length; i++) {
      if (values[op.inputs[i]] == values[op.a]) {
        return op.targets[i];
      }
    }
    return op.targets[0];
  }

  private Allocation allocate(Strand strand, Op op) {
    Frame frame = strand.frame;
    Detail.Slot slot = (Detail.Slot) op.source.detail();
    // Only a variable-length array's slot is made twice, and then the first has ended.
    Allocation old = heap.near(frame.values[op.id]);
    if (old != null && slot.variable().isPresent() && frame.objects.remove(old)) {
      heap.free(old);
    }
    Allocation made = heap.allocate(slot.bytes() * frame.values[op.a]);
    made.variable = slot.variable().orElse(null);
    made.owner = frame.code.body.isRegister(op.id) ? strand : null;
    made.bornOnDevice = strand.onDevice;
    frame.objects.add(made);
    return made;
  }

  /** Makes a call, unless it may block. */
  private boolean call(Strand strand, Op op) {
    Frame caller = strand.frame;
    Code code = op.callee;
    if (code == null) {
      Routine routine = unit.unit().routines().get(op.name);
      if (routine == null) {
        if (exploration != null) {
          exploration.determinacy.checkCall(strand, op);
        }
        if (Locks.isLocking(op.name)) {
          return false;
        }
        resume(caller, libc.call(strand, op));
        return true;
      }
      code = codeOf(routine);
      op.callee = code;
    }
    if (caller.depth > MAX_DEPTH) {
      throw new Halt("too deep a recursion");
    }
    Frame callee = new Frame(code, valuesFor(code), caller);
    List<Routine.Parameter> parameters = code.routine.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      long value = caller.values[op.inputs[i]];
      callee.values[code.argument(i)] =
          parameters.get(i).byValue() ? copyFor(callee, strand, parameters.get(i), value) : value;
    }
    strand.frame = callee;
    if (strand.locals != 0) {
      localize(strand);
    }
    return true;
  }

  private long copyFor(Frame callee, Strand strand, Routine.Parameter parameter, long address) {
    long size = parameter.object().orElseThrow(() -> new Halt("a struct")).type().bytes();
    Allocation copy = heap.allocate(size);
    copy.bornOnDevice = strand.onDevice;
    callee.objects.add(copy);
    memory.copy(strand, copy.address, address, size);
    return copy.address;
  }

  private boolean leave(Strand strand, long result) {
    strand.frame.objects.forEach(heap::free);
    Frame caller = strand.frame.caller;
    if (caller != null) {
      strand.frame = caller;
      resume(caller, result);
    }
    return caller != null;
  }

  /** Goes on after the call that a frame is at. */
  static void resume(Frame frame, long result) {
    Op call = frame.code.ops[frame.next];
    frame.values[call.id] = result;
    frame.from = call.id;
    frame.next = call.targets.length > 0 ? call.targets[0] : call.id + 1;
  }
}
