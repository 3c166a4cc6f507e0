package heddle.solver;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reasons under a set of facts. Each question goes to {@link Decisions} with the facts that bear on
 * it. "No" always means "not proved".
 */
public final class Prover {
  private final Decisions decisions;
  private final Condition facts;

  public Prover(Solver solver, Condition facts) {
    this(new Decisions(solver), facts);
  }

  private Prover(Decisions decisions, Condition facts) {
    this.decisions = decisions;
    this.facts = facts;
  }

  public Prover assuming(Condition more) {
    return more.isTrue() ? this : new Prover(decisions, facts.and(more));
  }

  public Condition facts() {
    return facts;
  }

  /** The same with fewer facts. */
  public Prover keeping(Predicate<Condition> wanted) {
    return new Prover(decisions, facts.select(wanted));
  }

  public boolean proves(Condition goal) {
    return goal.conjuncts().stream()
        .allMatch(part -> facts.conjuncts().contains(part) || refutes(part.not()));
  }

  public boolean provesAtMost(Poly a, Poly b) {
    return proves(Condition.atMost(a, b));
  }

  public boolean refutes(Condition claim) {
    return claim.isFalse() || facts.isFalse() || decisions.refutes(problem(claim));
  }

  /** Like {@link #refutes}, without the solver. */
  public boolean refutesCheaply(Condition claim) {
    return claim.isFalse() || decisions.eliminates(problem(claim));
  }

  /** Asks the solver for values that satisfy a claim. */
  public Solver.Answer solve(Condition claim) {
    Decisions.Problem problem = problem(claim);
    return decisions.eliminates(problem) ? new Solver.Impossible() : decisions.ask(problem);
  }

  /** The conjuncts of a condition that the facts and the other conjuncts don't imply. */
  public Condition essence(Condition condition) {
    List<Condition> kept = new ArrayList<>(simplify(condition).conjuncts());
    for (int i = kept.size() - 1; i >= 0; i--) {
      Condition part = kept.remove(i);
      if (!assuming(Condition.all(kept)).proves(part)) {
        kept.add(i, part);
      }
    }
    return Condition.all(kept);
  }

  public Condition simplify(Condition condition) {
    return condition.mapValues(this::simplify);
  }

  /** Resolves each minimum, maximum, choice and wrap that the facts decide. */
  public Poly simplify(Poly value) {
    return value.mentions(atom -> !atom.operands().isEmpty()) ? value.map(this::resolve) : value;
  }

  private Poly resolve(Atom atom) {
    if (atom instanceof Atom.Wrap wrap && proves(Condition.within(wrap.value(), wrap.range()))) {
      return wrap.value();
    }
    if (atom instanceof Atom.Choice choice) {
      if (proves(choice.test())) {
        return choice.then();
      }
      if (refutes(choice.test())) {
        return choice.otherwise();
      }
    }
    if (atom instanceof Atom.Operation operation) {
      boolean min = operation.operator() == Atom.Operator.MIN;
      if (min || operation.operator() == Atom.Operator.MAX) {
        if (provesAtMost(operation.left(), operation.right())) {
          return min ? operation.left() : operation.right();
        }
        if (provesAtMost(operation.right(), operation.left())) {
          return min ? operation.right() : operation.left();
        }
      }
    }
    return Poly.of(atom);
  }

  /** The claim, the facts that share atoms with it at any remove, and what those atoms mean. */
  private Decisions.Problem problem(Condition claim) {
    List<Condition> conjuncts = new ArrayList<>(claim.conjuncts());
    List<Condition> given = new ArrayList<>(conjuncts);
    List<Condition> unused = new ArrayList<>(facts.conjuncts());
    Set<Atom> atoms = new HashSet<>();
    for (int next = 0; next < conjuncts.size(); next++) {
      for (Atom atom : Decisions.atomsOf(conjuncts.get(next))) {
        if (atoms.add(atom)) {
          conjuncts.addAll(decisions.meaningOf(atom));
          for (var each = unused.iterator(); each.hasNext(); ) {
            Condition fact = each.next();
            if (Decisions.atomsOf(fact).contains(atom)) {
              conjuncts.add(fact);
              given.add(fact);
              each.remove();
            }
          }
        }
      }
    }
    return new Decisions.Problem(given, conjuncts);
  }
}
