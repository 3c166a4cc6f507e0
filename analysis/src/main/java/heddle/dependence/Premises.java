package heddle.dependence;

import com.google.common.base.Suppliers;
import heddle.loops.Loop;
import heddle.loops.Nest;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Ranges;
import heddle.solver.Prover;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What is known in a nest, and which further conditions a guard before it could usefully test. */
public final class Premises {
  /** A condition that keeps a loop below this many iterations makes nothing faster. */
  private static final int USEFUL_TRIPS = 6;

  private final Nest nest;
  private final Prover prover;
  private final Supplier<Condition> sizeable;

  public Premises(Nest nest, Prover prover) {
    this.nest = nest;
    this.prover = prover;
    this.sizeable = Suppliers.memoize(() -> sizeable(nest, prover));
  }

  private Premises(Premises weaker, Condition more) {
    this.nest = weaker.nest;
    this.prover = weaker.prover.assuming(more);
    this.sizeable = weaker.sizeable;
  }

  public Premises assuming(Condition more) {
    return new Premises(this, more);
  }

  boolean isUncounted(int loop) {
    return nest.loops().stream().anyMatch(each -> each.id() == loop && each.count().isEmpty());
  }

  /** Holds when every loop that can have more than a few iterations does. */
  private static Condition sizeable(Nest nest, Prover prover) {
    // A guard that fails for the present values of the macros is of no use either.
    Condition large =
        Condition.all(
            nest.steeringValues()
                .flatMap(value -> value.atoms().stream())
                .distinct()
                .flatMap(
                    atom -> atom instanceof Atom.Macro macro ? Stream.of(macro) : Stream.empty())
                .map(macro -> Condition.equal(Poly.of(macro), Poly.of(macro.symbol().value())))
                .filter(present -> !prover.refutesCheaply(present))
                .toList());
    for (Loop loop : nest.loops()) {
      if (loop.count().isPresent()) {
        for (int trips : List.of(USEFUL_TRIPS, 1)) {
          Condition reached =
              loop.entry()
                  .select(part -> part.variesIn(nest.id()))
                  .and(loop.count().get().stay())
                  .and(Condition.atMost(Poly.of(trips - 1), Poly.of(loop.counter())));
          Condition possible = existence(reached, nest, prover);
          if (!prover.refutesCheaply(large.and(possible))) {
            large = large.and(possible);
            break;
          }
        }
      }
    }
    return large;
  }

  public Prover prover() {
    return prover;
  }

  /** What must hold before the nest for any iteration to satisfy a condition. */
  private static Condition existence(Condition domain, Nest nest, Prover prover) {
    return Ranges.of(Poly.ZERO, domain, nest.id(), prover).orElseThrow().when();
  }

  /** Holds when each loop of the nest has an iteration, and so simplifies most bounds. */
  public Condition loopsRun() {
    return run(loop -> true);
  }

  /** The same without the loops of callees and block copies that only some paths reach. */
  public Condition evidentLoopsRun() {
    return run(loop -> loop.header() >= 0);
  }

  private Condition run(Predicate<Loop> evenIfAvoidable) {
    Condition all = Condition.always();
    for (Loop loop : nest.loops()) {
      Condition tests =
          Condition.all(
              Stream.concat(loop.around().stream().map(nest::loop), Stream.of(loop))
                  .flatMap(each -> each.count().stream())
                  .map(Loop.Count::stay)
                  .toList());
      Condition runs = existence(tests, nest, prover);
      // A loop that only some paths reach may have bounds that are safe to read only there.
      boolean always = loop.entry().without(tests).isTrue();
      if ((always || (evenIfAvoidable.test(loop) && isPlain(runs)))
          && testsFirst(loop, tests)
          && isUseful(all.and(runs))) {
        all = all.and(runs);
      }
    }
    return prover.essence(all);
  }

  /** False of a {@code do} loop and of those in it, which run before they are tested. */
  private boolean testsFirst(Loop loop, Condition tests) {
    List<Access> inside =
        nest.accesses().stream().filter(access -> access.loops().contains(loop.id())).toList();
    return inside.isEmpty()
        || inside.stream().anyMatch(access -> tests.without(access.domain()).isTrue());
  }

  private static boolean isPlain(Condition condition) {
    return !condition.mentions(atom -> atom instanceof Atom.Load || atom instanceof Atom.Operation);
  }

  /** Whether a condition can hold while the loops have more than a few iterations. */
  public boolean isUseful(Condition condition) {
    return !prover.refutes(condition.and(sizeable.get()));
  }

  /** Bounds on a value in terms of what is fixed before the nest. */
  Optional<Bounds> boundsOf(Poly value, Condition domain, Condition assumed) {
    return Ranges.of(value, domain, nest.id(), prover.assuming(assumed));
  }

  /** The condition, if a guard before the nest can test it. */
  Optional<Condition> throughout(Condition condition) {
    return Optional.of(condition).filter(test -> !test.variesIn(nest.id()));
  }

  /** A condition before the nest under which a claim holds wherever a domain does. */
  public Optional<Condition> ensuring(Condition claim, Condition domain) {
    Prover running = prover.assuming(domain);
    List<Condition> tests = new ArrayList<>();
    for (Condition part : claim.conjuncts()) {
      if (!running.proves(part)) {
        Optional<Condition> test =
            throughout(part)
                .or(
                    () ->
                        part.slack()
                            .flatMap(slack -> boundsOf(slack, domain, Condition.always()))
                            .map(bounds -> Condition.nonNegative(bounds.low())));
        if (test.isEmpty()) {
          return Optional.empty();
        }
        tests.add(test.get());
      }
    }
    return Optional.of(Condition.all(tests));
  }
}
