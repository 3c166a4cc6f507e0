package heddle.verdict;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprints;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes loops that go through the places which some accesses touch, before the region runs. They
 * go only as deep as data decides those places, and load only what the region would.
 */
public final class Replay {
  /** A loop over a counter, or with no counter a test. */
  private record Gate(Optional<Atom> counter, Condition condition) {}

  /** The elements from {@code low} to {@code high} of an access's base, inside some gates. */
  record Visit(Access access, List<Gate> gates, Poly low, Poly high, boolean exact) {
    Stream<Poly> values() {
      return Stream.of(
              Stream.of(low, high),
              Address.of(access.base()).parts().stream(),
              gates.stream().flatMap(gate -> gate.condition().values()))
          .flatMap(values -> values);
    }

    /** The same elements, with a test in place of each loop whose iterations all visit the same. */
    Visit withoutRepeats() {
      return withoutRepeatsOf(loops());
    }

    /** The same for just some of the loops. */
    Visit withoutRepeatsOf(List<Integer> loops) {
      Visit shorter = this;
      for (int i = gates.size() - 1; i >= 0; i--) {
        Atom counter = gates.get(i).counter().orElse(null);
        if (counter != null && loops.contains(counter.loop())) {
          List<Gate> others = new ArrayList<>(shorter.gates);
          others.set(
              i,
              new Gate(
                  Optional.empty(),
                  gates.get(i).condition().mapValues(value -> value.replace(counter, Poly.ZERO))));
          Visit once = new Visit(access, others, low, high, exact);
          if (once.values()
              .noneMatch(value -> value.mentions(atom -> atom.loop() == counter.loop()))) {
            shorter = once;
          }
        }
      }
      return shorter;
    }

    /** The loops of the nest that it repeats. */
    List<Integer> loops() {
      return gates.stream().flatMap(gate -> gate.counter().stream()).map(Atom::loop).toList();
    }
  }

  private final Study study;
  private final Nest nest;
  private final Prover prover;

  Replay(Study study, Condition established) {
    this.study = study;
    this.nest = study.nest();
    this.prover = study.premises().prover().assuming(established);
  }

  /**
   * The shallowest visit of an access.
   *
   * @param depth how many of the loops around the access it must repeat
   * @param exact whether both ends of each range must surely be touched
   */
  Optional<Visit> visit(Access access, int depth, boolean exact) {
    for (int open = depth; open <= access.loops().size(); open++) {
      List<Integer> loops = access.loops().subList(0, open);
      int inner = (open == 0 ? nest.id() - 1 : loops.get(open - 1)) + 1;
      Optional<Visit> visit =
          Ranges.of(access.first(), access.last(), access.domain(), inner, prover)
              .filter(bounds -> access.base().isFixedIn(inner))
              .flatMap(bounds -> visit(access, loops, bounds))
              .filter(found -> found.exact() || !exact);
      if (visit.isPresent()) {
        return visit;
      }
    }
    return Optional.empty();
  }

  /** A visit of some values at each entry of an inner loop. */
  Optional<Visit> visit(Loop loop, Bounds values) {
    return nest.accesses().stream()
        .filter(access -> access.loops().contains(loop.id()) && access.base().isFixedIn(nest.id()))
        .findFirst()
        .flatMap(access -> visit(access, loop.around(), values));
  }

  private Optional<Visit> visit(Access access, List<Integer> loops, Bounds bounds) {
    Predicate<Atom> unknown = atom -> atom instanceof Atom.Unknown;
    List<Condition> known = bounds.when().select(part -> !part.mentions(unknown)).conjuncts();
    List<Gate> gates = new ArrayList<>();
    Set<Condition> passed = new HashSet<>();
    List<Atom> open = new ArrayList<>();
    for (int level = 0; level <= loops.size(); level++) {
      if (level > 0) {
        Loop loop = nest.loop(loops.get(level - 1));
        Condition stay = loop.count().map(Loop.Count::stay).orElse(Condition.never());
        if (!access.domain().conjuncts().containsAll(stay.conjuncts())
            || stay.mentions(unknown)
            || !stay.values().allMatch(value -> isSafe(value, open, passed, loop.counter()))) {
          return Optional.empty();
        }
        open.add(loop.counter());
        gates.add(new Gate(Optional.of(loop.counter()), stay));
        passed.addAll(stay.conjuncts());
      }
      for (Condition part : known) {
        if (!passed.contains(part)
            && part.values().allMatch(value -> isSafe(value, open, passed, null))) {
          passed.add(part);
          if (!prover
              .assuming(Condition.all(gates.stream().map(Gate::condition).toList()))
              .proves(part)) {
            gates.add(new Gate(Optional.empty(), part));
          }
        }
      }
    }
    boolean safe =
        Stream.of(bounds.low(), bounds.high()).allMatch(value -> isSafe(value, open, passed, null))
            && isSafe(access.base(), open, passed);
    boolean exact =
        bounds.exact()
            && Footprints.coversWholeElements(access, prover)
            && passed.containsAll(bounds.when().conjuncts());
    return safe
        ? Optional.of(new Visit(access, gates, bounds.low(), bounds.high(), exact))
        : Optional.empty();
  }

  /** Whether a value can be computed inside some loops, once some tests have passed. */
  private boolean isSafe(Poly value, List<Atom> open, Set<Condition> passed, @Nullable Atom next) {
    for (Atom atom : value.atoms()) {
      boolean safe;
      if (atom instanceof Atom.Load load) {
        safe = !load.address().variesIn(nest.id()) || isLoaded(load.address(), open, passed);
      } else if (atom instanceof Atom.Operation operation) {
        boolean total =
            operation.operator() == Atom.Operator.MIN || operation.operator() == Atom.Operator.MAX;
        safe = total || !operation.right().variesIn(nest.id());
      } else {
        safe = atom.loop() == 0 || open.contains(atom) || atom.equals(next);
      }
      if (!safe) {
        return false;
      }
    }
    return true;
  }

  private boolean isSafe(Base base, List<Atom> open, Set<Condition> passed) {
    if (base instanceof Base.Loaded loaded && !base.isFixedIn(nest.id())) {
      return loaded.address().parts().stream().allMatch(part -> isSafe(part, open, passed, null))
          && isLoaded(loaded.address(), open, passed);
    }
    return base.isFixedIn(nest.id());
  }

  /** Whether the region surely loads from an address, if only in the first turn of deeper loops. */
  private boolean isLoaded(Address address, List<Atom> open, Set<Condition> passed) {
    Function<Atom, Poly> firstTurn =
        atom -> atom instanceof Atom.Counter && !open.contains(atom) ? Poly.ZERO : Poly.of(atom);
    Prover here =
        prover.assuming(
            Condition.all(passed.stream().sorted(Comparator.comparing(Condition::key)).toList()));
    return isSafe(address.base(), open, passed)
        && nest.accesses().stream()
            .anyMatch(
                read ->
                    read.address().equals(address) && here.proves(read.domain().map(firstTurn)));
  }

  /** The bases whose contents decide which further memory some visits load. */
  Set<Base> followed(List<Visit> visits) {
    Set<Base> bases = new LinkedHashSet<>();
    for (Visit visit : visits) {
      List<Address> loads = new ArrayList<>();
      addPointers(visit.access().base(), loads);
      visit.values().forEach(value -> addLoads(value, loads));
      List<Address> steering = new ArrayList<>();
      for (Address load : loads) {
        addPointers(load.base(), steering);
        load.parts().forEach(part -> addLoads(part, steering));
      }
      visit
          .gates()
          .forEach(gate -> gate.condition().values().forEach(value -> addLoads(value, steering)));
      // Even a fixed bound or flag, once overwritten, may keep the region from the later loads.
      if (loads.stream().anyMatch(load -> load.variesIn(nest.id()))) {
        steering.stream().map(Address::base).forEach(bases::add);
      }
    }
    return bases;
  }

  private static void addLoads(Poly value, List<Address> loads) {
    for (Atom atom : value.atoms()) {
      if (atom instanceof Atom.Load load) {
        loads.add(load.address());
        addPointers(load.address().base(), loads);
      }
    }
  }

  private static void addPointers(Base base, List<Address> loads) {
    if (base instanceof Base.Loaded loaded) {
      loads.add(loaded.address());
      addPointers(loaded.address().base(), loads);
    }
  }

  /** What to do at each visit, given a way to spell the values there. */
  interface Action {
    Statement at(Visit visit, Speller speller, Function<Atom, Poly> named);
  }

  /** The loops of some visits, with the gates that they have in common written once. */
  List<Statement> write(List<Visit> visits, Guard guard, Action action) throws Refusal {
    Map<Atom, Poly> counters = new HashMap<>();
    for (Visit visit : visits) {
      for (Poly value : visit.values().toList()) {
        guard.preconditions().prepareFixedParts(value);
      }
      guard.preconditions().prepareFixedParts(visit.access().base());
      List<Integer> loops = visit.loops();
      for (int depth = 0; depth < loops.size(); depth++) {
        String name = "heddle_" + (depth < 6 ? String.valueOf((char) ('i' + depth)) : "i" + depth);
        counters.put(new Atom.Counter(loops.get(depth), false), guard.declareCounter(name));
      }
    }
    Speller speller =
        new Speller(study.subject().unit().syntax(), prover::proves, Speller.Style.CODE);
    return write(visits, 0, speller, atom -> counters.getOrDefault(atom, Poly.of(atom)), action);
  }

  private static List<Statement> write(
      List<Visit> visits, int depth, Speller speller, Function<Atom, Poly> named, Action action) {
    Set<Statement> statements = new LinkedHashSet<>();
    ListMultimap<Gate, Visit> deeper = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (Visit visit : visits) {
      if (visit.gates().size() == depth) {
        statements.add(action.at(visit, speller, named));
      } else {
        deeper.put(visit.gates().get(depth), visit);
      }
    }
    for (Gate gate : deeper.keySet()) {
      List<Statement> body = write(deeper.get(gate), depth + 1, speller, named, action);
      Expression test = speller.spell(gate.condition().map(named));
      statements.add(
          gate.counter()
              .map(counter -> Statement.counting(named.apply(counter).toString(), test, body))
              .orElseGet(() -> Statement.when(test, body)));
    }
    return List.copyOf(statements);
  }
}
