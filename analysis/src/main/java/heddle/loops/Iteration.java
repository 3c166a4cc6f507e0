package heddle.loops;

import static java.util.Objects.requireNonNull;

import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Evaluates a loop through one iteration that stands for all.
 *
 * <p>A rehearsal starts each assigned register at a placeholder, and finds those that come back
 * moved by a fixed step. The real pass gives them {@code first + step * counter}, and all others an
 * unknown. A loop inside a rehearsal is only rehearsed, so the cost is quadratic in the depth.
 */
final class Iteration {
  private final Evaluator evaluator;
  private final Frame frame;
  private final Trace trace;
  private final Body body;
  private final NaturalLoop loop;
  private final State entry;
  private final int id;
  private final int testBlock;
  private final int offset;
  private final List<Integer> assigned;
  private final Map<Integer, Atom> placeholders = new LinkedHashMap<>();
  private final Map<Integer, Induction> inductions = new LinkedHashMap<>();

  /** The inductions whose polynomials are known not to wrap. */
  private final Set<Integer> exact = new HashSet<>();

  private Optional<Condition> rehearsedTest = Optional.empty();
  private Optional<Loop.Count> count = Optional.empty();

  Iteration(Evaluator evaluator, NaturalLoop loop, State entry) {
    this.evaluator = evaluator;
    this.frame = evaluator.frame;
    this.trace = evaluator.trace;
    this.body = frame.body;
    this.loop = loop;
    this.entry = entry;
    this.id = trace.freshId();
    this.testBlock = body.flow().testOf(loop);
    this.offset = evaluator.offsetOf(body.block(Math.max(testBlock, loop.header())).terminator());
    this.assigned = body.assignedIn(loop);
  }

  /** Runs the loop, and gives the edges that leave it. */
  List<Edge> run() {
    findInductions(trace.inside(id, () -> trace.rehearse(this::rehearse)));
    if (trace.isRegion()
        && body.flow().exitsOf(loop).stream().filter(block -> !isUntaken(block)).count() == 1) {
      count = rehearsedTest.flatMap(this::count);
    }
    if (trace.isRecording()) {
      int first = trace.nextAccess();
      trace.inside(id, () -> evaluator.iterate(loop, atHeader(), this));
      if (evaluator.isCallee() && trace.mode.assumptions().hostCode()) {
        trace.visit(CalleeLoops.Visit.of(body, loop, id, entry, first, trace.nextAccess()));
      }
      trace.loop(
          id,
          evaluator.isCallee() ? -1 : loop.header(),
          entry.reach().condition(),
          count,
          List.copyOf(inductions.values()));
    }
    body.instructions(loop).forEach(frame::forget);
    return exits();
  }

  private List<Edge> rehearse() {
    State state = entry.copy(entry.reach());
    for (int register : assigned) {
      Value first = frame.register(entry, register);
      Value value = trace.unknown(body.slot(register).element());
      if (first instanceof Value.Int number) {
        Poly placeholder = trace.unknown(Interval.ofBits(number.bits(), isSigned(register)));
        placeholders.put(register, placeholder.asAtom().orElseThrow());
        value = Value.Int.exact(placeholder, number.bits(), isSigned(register));
      } else if (first instanceof Value.Pointer pointer) {
        Poly placeholder = trace.unknown(Interval.ofBits(64, true));
        placeholders.put(register, placeholder.asAtom().orElseThrow());
        value = at(pointer, placeholder);
      }
      state.registers().put(register, value);
    }
    return evaluator.iterate(loop, state, this);
  }

  private static Value at(Value.Pointer pointer, Poly bytes) {
    Address address = pointer.address();
    return pointer.moved(
        new Address(address.base(), address.rows(), bytes), Value.Route.ARITHMETIC);
  }

  private boolean isSigned(int register) {
    return !(body.slot(register).variable().map(Variable::type).orElse(null)
            instanceof CType.Integral type)
        || type.signed();
  }

  private void findInductions(List<Edge> edges) {
    List<State> latches =
        edges.stream().filter(edge -> edge.to() == loop.header()).map(Edge::state).toList();
    placeholders.forEach(
        (register, placeholder) -> {
          List<Value> next =
              latches.stream().map(state -> frame.register(state, register)).distinct().toList();
          if (next.size() == 1) {
            findInduction(register, Poly.of(placeholder), next.get(0));
          }
        });
  }

  private void findInduction(int register, Poly placeholder, Value next) {
    Value first = frame.register(entry, register);
    Induction induction = null;
    if (first instanceof Value.Int start && next instanceof Value.Int end) {
      boolean signed = isSigned(register);
      induction =
          new Induction(
              register, start.read(signed), end.poly().minus(placeholder), Optional.empty());
      if (end.isExact(signed)) {
        exact.add(register);
      }
    } else if (first instanceof Value.Pointer start
        && next instanceof Value.Pointer end
        && start.address().sharesRowWith(end.address())
        && end.route() != Value.Route.RESHAPING) {
      Poly step = end.address().bytes().minus(placeholder);
      Address address = start.address();
      Optional<Base> base =
          address.rows().isEmpty() ? Optional.of(address.base()) : Optional.empty();
      induction = new Induction(register, address.bytes(), step, base);
      exact.add(register);
    }
    if (induction != null && !induction.step().variesIn(id)) {
      inductions.put(register, induction);
    }
  }

  private static Poly after(Induction induction, Poly iterations) {
    return induction.first().plus(induction.step().times(iterations));
  }

  private Poly counter() {
    return Poly.of(new Atom.Counter(id, false));
  }

  /** Finds the trip count from the rehearsed test, and requires what that takes for granted. */
  private Optional<Loop.Count> count(Condition test) {
    Map<Atom, Poly> values = new HashMap<>();
    List<Integer> tested = new ArrayList<>();
    inductions.forEach(
        (register, induction) -> {
          Atom placeholder = requireNonNull(placeholders.get(register));
          values.put(placeholder, after(induction, counter()));
          if (test.mentions(placeholder::equals)) {
            tested.add(register);
          }
        });
    Condition wrapped = test.map(atom -> values.getOrDefault(atom, Poly.of(atom)));
    Condition plain =
        trace.rehearse(() -> wrapped.map(atom -> trace.unwrap(atom, Condition.always(), offset)));
    Optional<TripCount> trips = TripCount.of(plain, new Atom.Counter(id, false));
    if (trips.isEmpty()) {
      return Optional.empty();
    }
    Condition reached = entry.reach().condition();
    Condition tests = reached.and(reachesTest(trips.get().count()));
    trace.require(trips.get().premise(), reached, offset);
    wrapped.map(atom -> trace.unwrap(atom, tests, offset));
    for (int register : tested) {
      if (exact.add(register)) {
        Atom placeholder = requireNonNull(placeholders.get(register));
        Poly value = requireNonNull(values.get(placeholder));
        Induction induction = requireNonNull(inductions.get(register));
        Poly unwrapped = value.map(atom -> trace.unwrap(atom, tests, offset));
        trace.require(Condition.within(unwrapped, placeholder.range()), tests, offset);
        inductions.put(register, unwrapped(induction));
      }
    }
    return Optional.of(trips.get().count());
  }

  private Induction unwrapped(Induction induction) {
    Function<Atom, Poly> unwrap = atom -> trace.unwrap(atom, entry.reach().condition(), offset);
    return new Induction(
        induction.register(),
        induction.first().map(unwrap),
        induction.step().map(unwrap),
        induction.base());
  }

  /** The iterations that get as far as the test: one more than those that pass it. */
  private Condition reachesTest(Loop.Count known) {
    return Condition.atMost(counter(), Arithmetic.max(known.trips(), Poly.ZERO));
  }

  private State atHeader() {
    State state =
        entry.copy(entry.reach().where(count.map(this::reachesTest).orElseGet(trace::unknownTest)));
    assigned.forEach(register -> state.registers().put(register, valueAfter(register, counter())));
    return state;
  }

  private Value valueAfter(int register, Poly iterations) {
    Induction induction = inductions.get(register);
    Value first = frame.register(entry, register);
    if (induction == null) {
      return trace.unknown(body.slot(register).element());
    }
    Poly value = after(induction, iterations);
    if (first instanceof Value.Int number) {
      return exact.contains(register)
          ? Value.Int.exact(value, number.bits(), isSigned(register))
          : Value.Int.modular(value, number.bits());
    }
    return at((Value.Pointer) first, value);
  }

  /** Takes the branch at the end of one of the loop's own blocks. */
  List<Edge> branch(int block, State state) {
    if (block == testBlock) {
      return test(state);
    }
    if (isUntaken(block)) {
      int next =
          body.block(block).successors().stream().filter(loop::contains).findFirst().orElseThrow();
      return List.of(new Edge(block, next, state));
    }
    return evaluator.branch(block, state);
  }

  private boolean isUntaken(int block) {
    return !evaluator.isCallee() && trace.mode.assumptions().rulesOutExit(body, loop, block);
  }

  private List<Edge> test(State state) {
    List<Integer> targets = body.block(testBlock).successors();
    boolean staysIfTrue = loop.contains(targets.get(0));
    if (count.isPresent()) {
      Reach inside = entry.reach().where(count.get().stay());
      return List.of(new Edge(testBlock, targets.get(staysIfTrue ? 0 : 1), state.copy(inside)));
    }
    rehearsedTest =
        frame
            .testOf(body.block(testBlock).terminator().operand(0))
            .map(test -> staysIfTrue ? test : test.not());
    return evaluator.branch(testBlock, state);
  }

  private List<Edge> exits() {
    List<Edge> exits = new ArrayList<>();
    for (int block : body.flow().exitsOf(loop)) {
      body.block(block).successors().stream()
          .filter(target -> !loop.contains(target))
          .forEach(target -> exits.add(new Edge(block, target, entry)));
    }
    List<Reach> ways =
        exits.size() > 1
            ? entry.reach().fork(evaluator.oneOf(exits.size()))
            : List.of(entry.reach());
    for (int i = 0; i < exits.size(); i++) {
      State state = entry.copy(ways.get(i));
      assigned.forEach(register -> state.registers().put(register, finalValue(register)));
      exits.set(i, new Edge(exits.get(i).from(), exits.get(i).to(), state));
    }
    return exits;
  }

  private Value finalValue(int register) {
    IrType type = body.slot(register).element();
    boolean changesOnlyAfterTest =
        count.isPresent()
            && body.users(body.instructions().get(register)).stream()
                .filter(user -> user.opcode() == Opcode.STORE)
                .map(body::blockOf)
                .filter(loop::contains)
                .allMatch(block -> block != testBlock && body.flow().dominates(testBlock, block));
    return changesOnlyAfterTest
        ? trace.bounded(
            valueAfter(register, Arithmetic.max(count.orElseThrow().trips(), Poly.ZERO)), type)
        : trace.unknown(type);
  }
}
