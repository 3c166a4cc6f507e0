package heddle.provenance;

import static java.util.Objects.requireNonNull;

import heddle.calls.Library;
import heddle.ir.Instruction;
import heddle.ir.Program;
import heddle.ir.Routine;
import heddle.ir.Unit;
import heddle.loops.Body;
import heddle.loops.Nests;
import heddle.loops.Site;
import heddle.syntax.SourceFunction;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Where the pointers of one function come from.
 *
 * <p>With no generation of callers, its arguments may point anywhere. With one, it starts in what
 * all its calls have in common, and the arguments of its callers may point anywhere; and so on.
 * Recursion is a least fixed point.
 */
public final class Provenance {
  /** How far up the callers are followed. */
  public static final int MAX_GENERATIONS = 8;

  private static final int MAX_CALLERS = 64;

  private final Program program;
  private final Program.Definition host;
  private final Nests nests;
  private final Builds builds;
  private final Callees callees;
  private final Map<Program.Definition, Optional<List<Program.Definition>>> callers =
      new HashMap<>();
  private final Map<Set<Program.Definition>, Map<Integer, Heap>> heaps = new HashMap<>();

  public Provenance(Unit unit, Nests nests) {
    Program.Part part =
        unit.part().orElseGet(() -> new Program.Part(new Program(List.of(unit), false), 0));
    this.program = part.program();
    this.host = new Program.Definition(part.file(), nests.body().routine().name());
    this.nests = nests;
    this.builds = new Builds(program);
    this.callees = new Callees(program, builds);
  }

  /** Whether one more generation than those before it brings in further callers. */
  public boolean reaches(int generations) {
    return generations == 0 || !closed(generations).equals(closed(generations - 1));
  }

  /** What is known where a loop starts, going by some generations of callers. */
  public Identities before(Site site, int generations) {
    SourceFunction own = nests.body().routine().source().orElseThrow();
    if (!site.anchored()
        || own.generic()
        || own.instance()
        || own.folded().stream().anyMatch(use -> use.spelling().isEmpty())
        || !callees.isOrderly(host)) {
      return Identities.NONE;
    }
    Set<Program.Definition> closed = closed(generations);
    Heap heap = heaps.computeIfAbsent(closed, this::heapsBeforeLoops).get(site.start());
    if (heap == null) {
      return Identities.NONE;
    }
    List<Program.Definition> witnesses = withCallers(closed).stream().skip(1).toList();
    Bases bases = new Bases(program.units().get(host.file()), callees, host);
    return new Identities(
        (first, second) -> bases.areDistinct(heap, first, second),
        witnesses.stream().map(caller -> sourceOf(caller).name()).distinct().toList(),
        witnesses.stream()
            .filter(caller -> caller.file() == host.file())
            .map(this::sourceOf)
            .toList());
  }

  /** What the rest of the program does with the function's arrays. */
  public Lifetimes lifetimes() {
    return new Lifetimes(
        program,
        host,
        callees,
        function ->
            callersOf(function).filter(all -> all.stream().allMatch(builds::isSameInEveryBuild)));
  }

  private SourceFunction sourceOf(Program.Definition function) {
    return program.routine(function).source().orElseThrow();
  }

  /** The functions that start in what their calls have in common. */
  private Set<Program.Definition> closed(int generations) {
    Set<Program.Definition> closed = new LinkedHashSet<>();
    for (int generation = 0; generation < generations; generation++) {
      Set<Program.Definition> more = new LinkedHashSet<>(closed);
      withCallers(closed).stream().filter(each -> callersOf(each).isPresent()).forEach(more::add);
      if (withCallers(more).size() <= MAX_CALLERS) {
        closed = more;
      }
    }
    return closed;
  }

  /** The function itself, and then the callers of some. */
  private Set<Program.Definition> withCallers(Set<Program.Definition> closed) {
    Set<Program.Definition> all = new LinkedHashSet<>(List.of(host));
    closed.forEach(function -> all.addAll(callersOf(function).orElseThrow()));
    return all;
  }

  /** The callers of a function, if they are the same in every build that a guard lets through. */
  private Optional<List<Program.Definition>> callersOf(Program.Definition function) {
    return callers.computeIfAbsent(
        function,
        unused ->
            program
                .callersOf(function)
                .filter(all -> !all.isEmpty() && all.size() <= MAX_CALLERS)
                // Compilers and libraries call these by themselves.
                .filter(all -> Library.effectOf(function.name()) == Library.Effect.UNKNOWN)
                .filter(all -> all.stream().allMatch(caller -> isWitness(caller, function)))
                .filter(all -> builds.showsEveryCall(function, all)));
  }

  private boolean isWitness(Program.Definition caller, Program.Definition function) {
    Body body = callees.bodyOf(caller);
    return (caller.equals(host) || builds.isTestableFrom(host, caller))
        && callees.isOrderly(caller)
        && body.instructions().stream()
            .filter(call -> Program.calleeOf(call).equals(function.name()))
            .allMatch(call -> callees.fits(call, body, function));
  }

  private Map<Integer, Heap> heapsBeforeLoops(Set<Program.Definition> closed) {
    Set<Integer> starts = nests.sites().stream().map(Site::start).collect(Collectors.toSet());
    try {
      Heap entry = entriesOf(closed).get(host);
      return entry == null
          ? Map.of()
          : new Activation(callees, host, 0).heapsBefore(entry, step -> starts.contains(step.id()));
    } catch (Callees.Exhausted e) {
      return Map.of();
    }
  }

  private Map<Program.Definition, Heap> entriesOf(Set<Program.Definition> closed) {
    Map<Program.Definition, Heap> entries = new HashMap<>();
    Set<Program.Definition> pending = new LinkedHashSet<>();
    for (Program.Definition function : withCallers(closed)) {
      if (!closed.contains(function)) {
        entries.put(function, anyEntry(function));
        pending.add(function);
      }
    }
    while (!pending.isEmpty()) {
      Program.Definition caller = pending.iterator().next();
      pending.remove(caller);
      Function<Instruction, Optional<Program.Definition>> target =
          call -> callees.resolve(caller.file(), call).filter(closed::contains);
      List<Instruction> calls =
          callees.bodyOf(caller).instructions().stream()
              .filter(step -> target.apply(step).isPresent())
              .toList();
      if (calls.isEmpty()) {
        continue;
      }
      Activation activation = new Activation(callees, caller, 0);
      Map<Integer, Heap> before =
          activation.heapsBefore(
              requireNonNull(entries.get(caller)),
              step -> calls.stream().anyMatch(call -> call.id() == step.id()));
      for (Instruction call : calls) {
        Heap heap = before.get(call.id());
        if (heap != null) {
          Program.Definition callee = target.apply(call).orElseThrow();
          Heap entry = activation.entryOf(call, heap);
          Heap old = entries.get(callee);
          Heap both = callees.join(old == null ? entry : old, entry);
          if (old == null || !both.isSameAs(old)) {
            entries.put(callee, both);
            pending.add(callee);
          }
        }
      }
    }
    return entries;
  }

  private Heap anyEntry(Program.Definition function) {
    Heap heap = new Heap();
    List<Routine.Parameter> parameters = program.routine(function).parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).type().isPointer()) {
        heap.set(Activation.argument(0, i), heap.unknown());
      }
    }
    return heap;
  }
}
