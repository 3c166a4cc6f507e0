package heddle.provenance;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.ir.Operand;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Step;
import heddle.loops.Body;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one call of a routine on a heap, over all its paths, until nothing more is lost. */
final class Activation {
  private final Callees callees;
  private final Program.Definition function;
  private final Body body;
  private final int depth;
  private final Map<Integer, Heap> entries = new HashMap<>();
  private final TreeSet<Integer> pending = new TreeSet<>();
  private final Map<Integer, Heap> snapshots = new HashMap<>();
  private Predicate<Instruction> watched = instruction -> false;
  private @Nullable Heap exit;

  /**
   * An activation.
   *
   * @param depth how many followed calls lie around it
   */
  Activation(Callees callees, Program.Definition function, int depth) {
    this.callees = callees;
    this.function = function;
    this.body = callees.bodyOf(function);
    this.depth = depth;
  }

  static Heap.Root argument(int depth, int index) {
    return new Heap.Root(depth, Heap.Root.Kind.ARGUMENT, index);
  }

  Heap.Root result(int id) {
    return new Heap.Root(depth, Heap.Root.Kind.RESULT, id);
  }

  Heap.Root register(int slot) {
    return new Heap.Root(depth, Heap.Root.Kind.REGISTER, slot);
  }

  private Heap.Root returned() {
    return new Heap.Root(depth, Heap.Root.Kind.RETURNED, 0);
  }

  /** Runs the routine, and gives the heap before each of some instructions that it reaches. */
  Map<Integer, Heap> heapsBefore(Heap entry, Predicate<Instruction> instructions) {
    watched = instructions;
    run(entry.copy());
    return snapshots;
  }

  /** The heap in which the callee of a call starts, with no root but its arguments. */
  Heap entryOf(Instruction call, Heap before) {
    Heap heap = before.copy();
    List<Target> arguments = argumentsOf(call, heap);
    heap.roots.clear();
    for (int i = 0; i < arguments.size(); i++) {
      heap.set(argument(0, i), arguments.get(i));
    }
    return heap;
  }

  private void run(Heap heap) {
    List<Routine.Parameter> parameters = body.routine().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).byValue()) {
        heap.read(heap.get(argument(depth, i)), Heap.ANY_SIZE, "");
        heap.set(argument(depth, i), heap.fresh(true));
      }
    }
    entries.put(0, heap);
    pending.add(0);
    while (!pending.isEmpty()) {
      int block = requireNonNull(pending.pollFirst());
      visit(block, requireNonNull(entries.get(block)).copy());
    }
  }

  private void visit(int block, Heap start) {
    Heap heap = start;
    for (Instruction instruction : body.block(block).instructions()) {
      callees.spend(1);
      if (watched.test(instruction)) {
        snapshots.put(instruction.id(), heap.copy());
      }
      switch (instruction.opcode()) {
        case CALL -> {
          Optional<Heap> after = call(instruction, heap);
          if (after.isEmpty()) {
            return;
          }
          heap = after.get();
        }
        case JUMP -> jump(instruction, block, heap);
        case BRANCH, SWITCH -> leave(block, body.block(block).successors(), heap);
        case RETURN -> finish(instruction, heap);
        default -> execute(instruction, heap);
      }
    }
  }

  private void execute(Instruction instruction, Heap heap) {
    switch (instruction.opcode()) {
      case ALLOCA -> {
        if (!body.isRegister(instruction.id())) {
          Target slot = heap.fresh(true);
          if (body.slot(instruction.id()).element().isPointer()) {
            heap.store(slot, Target.NOTHING, "");
          }
          heap.set(result(instruction.id()), slot);
        }
      }
      case LOAD -> load(instruction, heap);
      case STORE -> store(instruction, heap);
      case ADDRESS ->
          define(
              instruction,
              heap,
              () ->
                  moved(
                      valueOf(instruction.operand(0), heap),
                      ((Detail.Steps) instruction.detail()).steps()));
      case PHI, ICMP, UNREACHABLE -> {}
      case EFFECT -> {
        heap.surrender(valuesOf(instruction.operands(), heap));
        define(instruction, heap, heap::unknown);
      }
      default -> {
        valuesOf(instruction.operands(), heap).forEach(heap::expose);
        define(instruction, heap, heap::unknown);
      }
    }
    if (instruction.opcode() == Opcode.ADDRESS && !instruction.type().isPointer()) {
      heap.expose(valueOf(instruction.operand(0), heap));
    }
  }

  private void define(Instruction instruction, Heap heap, Supplier<Target> value) {
    if (instruction.type().isPointer()) {
      heap.set(result(instruction.id()), value.get());
    }
  }

  private void load(Instruction load, Heap heap) {
    int register = body.registerOf(load);
    if (register >= 0) {
      define(load, heap, () -> heap.get(register(register)));
      return;
    }
    Detail.Memory memory = (Detail.Memory) load.detail();
    Target from = valueOf(load.operand(0), heap);
    if (memory.ordered()) {
      // Another thread's writes may become visible here.
      heap.surrender(List.of(from));
    }
    if (load.type().isPointer()) {
      define(load, heap, () -> heap.load(from, memory.aliasType()));
    } else {
      heap.read(from, memory.bytes(), memory.aliasType());
    }
  }

  private void store(Instruction store, Heap heap) {
    Target value = valueOf(store.operand(0), heap);
    int register = body.registerOf(store);
    if (register >= 0) {
      heap.set(register(register), value);
      return;
    }
    Detail.Memory memory = (Detail.Memory) store.detail();
    Target to = valueOf(store.operand(1), heap);
    if (memory.ordered()) {
      heap.surrender(List.of(to, value));
    } else if (body.typeOf(store.operand(0)).isPointer()) {
      heap.store(to, value, memory.aliasType());
    } else {
      heap.write(to, memory.bytes(), memory.aliasType());
    }
  }

  private Target valueOf(Operand operand, Heap heap) {
    if (!body.typeOf(operand).isPointer()) {
      return Target.NOTHING;
    }
    if (operand instanceof Operand.Result result) {
      return heap.get(result(result.id()));
    }
    if (operand instanceof Operand.Argument argument) {
      return heap.get(argument(depth, argument.index()));
    }
    if (operand instanceof Operand.GlobalAddress global) {
      return moved(heap.global(callees.keyOf(function.file(), global.name())), global.steps());
    }
    return operand instanceof Operand.Other other && other.text().equals("ptr null")
        ? Target.NOTHING
        : heap.unknown();
  }

  private List<Target> valuesOf(List<Operand> operands, Heap heap) {
    return operands.stream().map(operand -> valueOf(operand, heap)).toList();
  }

  private List<Target> argumentsOf(Instruction call, Heap heap) {
    return valuesOf(Callees.argumentsOf(call), heap);
  }

  private static Target moved(Target start, List<Step> steps) {
    Target target = start;
    for (Step step : steps) {
      target =
          step.index() instanceof Operand.Literal index
              ? target.plus(index.value().multiply(BigInteger.valueOf(step.stride())))
              : target.anywhere();
    }
    return target;
  }

  /** The heap after a call, if it returns. */
  private Optional<Heap> call(Instruction call, Heap heap) {
    List<Target> arguments = argumentsOf(call, heap);
    Optional<Program.Definition> callee = callees.resolve(function.file(), call);
    Optional<Target> value = Optional.empty();
    if (callee.isEmpty()) {
      if (!callees.isMacro(function.file(), call)) {
        value = LibraryCalls.apply(call, arguments, heap);
      }
    } else if (!call.type().isPointer() && callees.onlyWritesNumbers(callee.get())) {
      heap.writeNumbers(arguments);
    } else if (callees.isSmall(callee.get()) && callees.fits(call, body, callee.get())) {
      return follow(call, callee.get(), arguments, heap);
    } else {
      heap.surrender(arguments);
    }
    Optional<Target> known = value;
    define(call, heap, () -> known.orElseGet(heap::unknown));
    return Optional.of(heap);
  }

  private Optional<Heap> follow(
      Instruction call, Program.Definition callee, List<Target> arguments, Heap heap) {
    for (int i = 0; i < arguments.size(); i++) {
      heap.set(argument(depth + 1, i), arguments.get(i));
    }
    Activation inner = new Activation(callees, callee, depth + 1);
    inner.run(heap);
    Heap after = inner.exit;
    if (after != null) {
      define(call, after, () -> after.get(inner.returned()));
      after.roots.remove(inner.returned());
    }
    return Optional.ofNullable(after);
  }

  private void finish(Instruction instruction, Heap heap) {
    Target value =
        instruction.operands().isEmpty() ? Target.NOTHING : valueOf(instruction.operand(0), heap);
    heap.roots.keySet().removeIf(root -> root.depth() == depth);
    heap.set(returned(), value);
    exit = exit == null ? heap : callees.join(exit, heap);
  }

  /** A call that throws may have done any part of its work, or anything else. */
  private void jump(Instruction jump, int block, Heap heap) {
    List<Integer> next = body.block(block).successors();
    boolean invokes = !Program.calleeOf(jump).isEmpty() && next.size() == 2;
    if (invokes) {
      call(jump, heap.copy()).ifPresent(after -> leave(block, next.subList(0, 1), after));
    }
    heap.surrender(valuesOf(jump.operands(), heap));
    define(jump, heap, heap::unknown);
    leave(block, invokes ? next.subList(1, 2) : next, heap);
  }

  private void leave(int block, List<Integer> successors, Heap end) {
    for (int next : ImmutableSet.copyOf(successors)) {
      Heap heap = end.copy();
      Map<Integer, Target> chosen = new HashMap<>();
      for (Instruction phi : body.block(next).instructions()) {
        if (phi.detail() instanceof Detail.Incoming incoming && phi.type().isPointer()) {
          int way = incoming.blocks().indexOf(block);
          chosen.put(phi.id(), way < 0 ? heap.unknown() : valueOf(phi.operand(way), heap));
        }
      }
      heap.roots.keySet().removeIf(this::isSpent);
      chosen.forEach((phi, value) -> heap.set(result(phi), value));
      enter(next, heap);
    }
  }

  /** Whether a root is a result that no later block uses. */
  private boolean isSpent(Heap.Root root) {
    if (root.depth() != depth || root.kind() != Heap.Root.Kind.RESULT) {
      return false;
    }
    Instruction source = body.instructions().get(root.id());
    return source.opcode() != Opcode.ALLOCA
        && body.users(source).stream()
            .allMatch(
                user -> user.opcode() != Opcode.PHI && body.blockOf(user) == body.blockOf(source));
  }

  private void enter(int block, Heap heap) {
    Heap old = entries.get(block);
    boolean meets = old != null && body.flow().predecessors(block).size() > 1;
    Heap next = old != null && meets ? callees.join(old, heap) : heap;
    if (old == null || !meets || !next.isSameAs(old)) {
      entries.put(block, next);
      pending.add(block);
    }
  }
}
