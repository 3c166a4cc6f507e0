package heddle.loops;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Reason;
import heddle.ir.Detail;
import heddle.ir.IrType;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.memory.Access;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one evaluation finds, and the source of its fresh names.
 *
 * <p>A trace of a region may assume things, which it lists as requirements. A trace of a whole
 * function, made only for the facts that hold before each loop, assumes nothing.
 */
final class Trace {
  private static final int MAX_STEPS = 200_000;

  /** A region that is sure to be refused is evaluated this much further, for its bounds. */
  private static final int STEPS_IN_VAIN = 500;

  /** More cold paths than a guard could switch off. */
  private static final int MAX_OBSTACLES = 12;

  private static final int MAX_VALUE_LENGTH = 600;
  private static final int MAX_DEGREE = 5;

  /** A factor beyond this marks a hash, which is meant to wrap. */
  private static final int MAX_STRIDE_BITS = 28;

  /** Ends an evaluation that has used its steps. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /**
   * How to evaluate.
   *
   * @param region the text of the region; absent for a whole function
   * @param writes the writes that an earlier evaluation of the region found
   */
  record Mode(Optional<Range> region, List<Access> writes, Assumptions assumptions) {}

  final Unit unit;
  final Mode mode;

  /** Present if the region is a {@link Passage}. */
  @Nullable Recorder recorder;

  private final int id;
  private int nextId;
  private int steps;
  private int lastStep = MAX_STEPS;
  private int instruction = -1;
  private Condition reached = Condition.always();
  private int rehearsals;
  private int rehearsedObstacles;
  private boolean rehearsalInVain;
  private final List<Integer> open = new ArrayList<>();
  private final Map<Integer, Long> costs = new HashMap<>();
  private final Map<Base, List<Integer>> owners = new HashMap<>();
  private final Set<Integer> borrowers = new LinkedHashSet<>();
  private final List<Loop> loops = new ArrayList<>();
  private final Set<Access> accesses = new LinkedHashSet<>();
  private final List<Access> allAccesses = new ArrayList<>();
  private final List<CalleeLoops.Visit> visits = new ArrayList<>();
  private final Set<Nest.Requirement> requirements = new LinkedHashSet<>();
  private final Set<Nest.Obstacle> obstacles = new LinkedHashSet<>();
  private final Map<String, Routine> callees = new LinkedHashMap<>();
  private final Set<Map.Entry<Address, Detail.Memory>> trusted = new LinkedHashSet<>();
  private final Rereads rereads = new Rereads();
  private final Set<Atom.Macro> macros = new LinkedHashSet<>();
  private final Set<String> takenAsPure = new LinkedHashSet<>();
  private final Set<Integer> blocks = new LinkedHashSet<>();

  Trace(Unit unit, Mode mode, int id) {
    this.unit = unit;
    this.mode = mode;
    this.id = id;
    this.nextId = id + 1;
  }

  boolean isRegion() {
    return mode.region().isPresent();
  }

  int id() {
    return id;
  }

  int freshId() {
    return nextId++;
  }

  int steps() {
    return steps;
  }

  /** Whether it has met what refuses its region, whatever a guard could test. */
  boolean isInVain() {
    return lastStep < MAX_STEPS;
  }

  /** What to tell of a region whose steps have run out. */
  Reason whyExhausted() {
    return isInVain() ? obstacles.iterator().next().reason() : Cause.TOO_COMPLEX.at(-1);
  }

  /** Counts an instruction, and the operations that it stands for. */
  void spend(int operations) {
    if (++steps > lastStep) {
      throw new Exhausted();
    }
    if (isRecording()) {
      costs.merge(innermost(), (long) operations, Long::sum);
    }
  }

  /** Says which instruction comes next, as {@link Access} numbers it, and when it runs. */
  void reach(int next, Condition domain) {
    instruction = next;
    reached = domain;
  }

  /** Runs an evaluation of which only the result counts. */
  <T> T rehearse(Supplier<T> evaluation) {
    rehearsals++;
    T result = evaluation.get();
    if (--rehearsals == 0) {
      rehearsedObstacles = 0;
      rehearsalInVain = false;
    }
    return result;
  }

  boolean isRecording() {
    return rehearsals == 0;
  }

  <T> T inside(int loop, Supplier<T> evaluation) {
    open.add(loop);
    T result = evaluation.get();
    open.remove(open.size() - 1);
    return result;
  }

  private int innermost() {
    return requireNonNull(Iterables.getLast(open, id));
  }

  Poly unknown(Interval range) {
    return Poly.of(new Atom.Unknown(freshId(), innermost(), false, range));
  }

  Condition unknownTest() {
    return Condition.zero(unknown(Interval.of(0, 1))).not();
  }

  Value unknown(IrType type) {
    if (type.isInteger()) {
      return type.bits() == 1
          ? new Value.Truth(unknownTest())
          : Value.Int.exact(unknown(Interval.ofBits(type.bits(), true)), type.bits(), true);
    }
    return type.isPointer() ? pointer(Base.Origin.UNKNOWN) : new Value.Opaque();
  }

  Value.Pointer pointer(Base.Origin origin) {
    return Value.Pointer.to(new Base.Anonymous(freshId(), origin));
  }

  /** The value, or an unknown if it has grown too large to reason about. */
  Value bounded(Value value, IrType type) {
    boolean large =
        (value instanceof Value.Int number && isLarge(number.poly()))
            || (value instanceof Value.Pointer pointer
                && pointer.address().parts().stream().anyMatch(Trace::isLarge))
            || (value instanceof Value.Truth truth
                && truth.condition().key().length() > 2 * MAX_VALUE_LENGTH);
    if (!large) {
      return value;
    }
    return value instanceof Value.Pointer pointer
        ? anywhereIn(pointer.address().base())
        : unknown(type);
  }

  /** An object that comes to be here. One that a loop of a region makes is its iteration's own. */
  Value.Pointer newObject() {
    return pointer(isRegion() && isInLoop() ? Base.Origin.TEMPORARY : Base.Origin.ALLOCATION);
  }

  /** The same for a block from the heap. */
  Value.Pointer newBlock() {
    Value.Pointer block = newObject();
    owners.put(block.address().base(), List.copyOf(open));
    return block;
  }

  /** Notes an access to an iteration's own object, which the loops further in may share. */
  void touchTemporary(Base base) {
    List<Integer> around = owners.get(base);
    if (around != null) {
      open.stream().filter(loop -> !around.contains(loop)).forEach(borrowers::add);
    }
  }

  boolean isInLoop() {
    return !open.isEmpty();
  }

  /** A pointer of which only the base is known. */
  Value.Pointer anywhereIn(Base base) {
    Interval any = Interval.ofBits(64, true);
    List<Poly> rows = Address.of(base).rows().stream().map(row -> unknown(any)).toList();
    return new Value.Pointer(
        new Address(base, rows, unknown(any)), base.shape().rank() - 1, Value.Route.RESHAPING);
  }

  private static boolean isLarge(Poly value) {
    return value.degree() > MAX_DEGREE || value.toString().length() > MAX_VALUE_LENGTH;
  }

  /** Whether an atom is data that differs between iterations, or that nothing can name. */
  boolean isData(Atom atom) {
    return atom instanceof Atom.Unknown
        || (atom instanceof Atom.Load load && load.address().variesIn(id));
  }

  /** Takes a wrap-around not to happen, where a guard could test that, and requires it. */
  Poly unwrap(Atom atom, Condition domain, int offset) {
    if (isRegion()
        && atom instanceof Atom.Wrap wrap
        && !wrap.value().mentions(this::isData)
        && wrap.value().withoutConstant().terms().values().stream()
            .allMatch(factor -> factor.bitLength() <= MAX_STRIDE_BITS)) {
      require(Condition.within(wrap.value(), wrap.range()), domain, offset);
      return wrap.value();
    }
    return Poly.of(atom);
  }

  void require(Condition claim, Condition domain, int offset) {
    if (isRecording() && !claim.isTrue()) {
      requirements.add(new Nest.Requirement(claim, domain, offset));
    }
  }

  /** Requires two values to be equal wherever the present instruction runs. */
  void requireEqual(Poly left, Poly right) {
    require(Condition.equal(left.map(atom -> unwrap(atom, reached, -1)), right), reached, -1);
  }

  void refuse(Reason reason) {
    Nest.Obstacle obstacle = new Nest.Obstacle(reason, reached);
    if (!isRecording()) {
      rehearsalInVain = rehearsalInVain || isFinal(obstacle, ++rehearsedObstacles);
    } else if (obstacles.add(obstacle) && isFinal(obstacle, obstacles.size())) {
      lastStep = Math.min(lastStep, steps + STEPS_IN_VAIN);
    }
  }

  private boolean isFinal(Nest.Obstacle obstacle, int count) {
    return isRegion() && (count > MAX_OBSTACLES || obstacle.switchBefore(id).isEmpty());
  }

  /** Whether the rehearsal that is going on has met what will refuse the region. */
  boolean isRehearsalInVain() {
    return rehearsalInVain;
  }

  void access(
      Address address, long bytes, boolean write, String aliasType, Condition domain, int offset) {
    if (recorder != null && isRecording()) {
      recorder.add(
          new Access(
              address, bytes, write, aliasType, domain, List.copyOf(open), offset, instruction));
    }
    if (isRecording()) {
      Access access =
          new Access(
              address, bytes, write, aliasType, domain, List.copyOf(open), offset, instruction);
      accesses.add(access);
      if (write) {
        rereads.write(access);
      }
      if (mode.assumptions().hostCode()) {
        allAccesses.add(access);
      }
    }
  }

  /** The number of the next of {@link CalleeLoops#steps}. */
  int nextAccess() {
    return allAccesses.size();
  }

  void visit(CalleeLoops.Visit calleeLoop) {
    visits.add(calleeLoop);
  }

  void loop(
      int number,
      int header,
      Condition entry,
      Optional<Loop.Count> count,
      List<Induction> inductions) {
    if (isRecording()) {
      long cost = Math.max(1, costs.getOrDefault(number, 0L));
      loops.add(
          new Loop(
              number,
              header,
              List.copyOf(open),
              entry,
              count,
              inductions,
              cost,
              borrowers.contains(number)));
    }
  }

  /** Notes a load whose value is taken to be the one that memory had when the region started. */
  void trust(Address address, Detail.Memory detail) {
    if (isRecording()) {
      trusted.add(Map.entry(address, detail));
      rereads.load(address.base(), detail.aliasType(), open);
    }
  }

  boolean trustsAnyOverwrittenLoad() {
    for (Map.Entry<Address, Detail.Memory> load : trusted) {
      Detail.Memory detail = load.getValue();
      if (accesses.stream()
          .filter(Access::write)
          .anyMatch(w -> Memory.overwrites(w, load.getKey(), detail.bytes(), detail.aliasType()))) {
        return true;
      }
    }
    return false;
  }

  /** Notes a block of the routine that holds the region. */
  void visit(int block) {
    if (isRecording()) {
      blocks.add(block);
    }
  }

  void called(Routine routine) {
    callees.put(routine.name(), routine);
  }

  void takeAsPure(String function) {
    takenAsPure.add(function);
  }

  Poly valueOf(Atom.Macro macro) {
    if (!mode.assumptions().pinsMacros()) {
      return Poly.of(macro);
    }
    macros.add(macro);
    return Poly.of(macro.symbol().value());
  }

  Nest nest() {
    return new Nest(
        id,
        loops.stream().sorted(Comparator.comparingInt(Loop::id)).toList(),
        List.copyOf(accesses),
        List.copyOf(requirements),
        List.copyOf(obstacles),
        List.copyOf(callees.values()),
        List.copyOf(macros),
        List.copyOf(takenAsPure),
        ImmutableSet.copyOf(blocks),
        rereads.bases(),
        new CalleeLoops(List.copyOf(allAccesses), List.copyOf(visits)));
  }
}
