package heddle.solver;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reasons under a set of facts. Linear elimination with a few case splits answers most questions,
 * and the solver gets those that multiply unknowns. "No" always means "not proved".
 */
public final class Prover {
  private static final int MAX_CASES = 48;

  /** The limits of 32- and 64-bit types only matter to a question that has such a number. */
  private static final int LARGE_BITS = 24;

  private final Solver solver;
  private final Condition facts;
  private final Map<List<Condition>, Boolean> refuted;

  public Prover(Solver solver, Condition facts) {
    this(solver, facts, new HashMap<>());
  }

  private Prover(Solver solver, Condition facts, Map<List<Condition>, Boolean> refuted) {
    this.solver = solver;
    this.facts = facts;
    this.refuted = refuted;
  }

  public Prover assuming(Condition more) {
    return more.isTrue() ? this : new Prover(solver, facts.and(more), refuted);
  }

  public boolean proves(Condition goal) {
    return goal.conjuncts().stream()
        .allMatch(part -> facts.conjuncts().contains(part) || refutes(part.not()));
  }

  public boolean provesAtMost(Poly a, Poly b) {
    return proves(Condition.atMost(a, b));
  }

  public boolean refutes(Condition claim) {
    if (claim.isFalse() || facts.isFalse()) {
      return true;
    }
    return refuted.computeIfAbsent(
        problem(claim),
        problem ->
            eliminates(problem)
                || (multiplies(problem) && ask(problem) instanceof Solver.Impossible));
  }

  /** Like {@link #refutes}, without the solver. */
  public boolean refutesCheaply(Condition claim) {
    return claim.isFalse() || eliminates(problem(claim));
  }

  /** Asks the solver for values that satisfy a claim. */
  public Solver.Answer solve(Condition claim) {
    return ask(problem(claim));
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
  private List<Condition> problem(Condition claim) {
    List<Condition> problem = new ArrayList<>(claim.conjuncts());
    List<Condition> unused = new ArrayList<>(facts.conjuncts());
    Set<Atom> atoms = new LinkedHashSet<>();
    for (int next = 0; next < problem.size(); next++) {
      for (Atom atom : problem.get(next).atoms().toList()) {
        if (atoms.add(atom)) {
          problem.addAll(Axioms.meaningOf(atom).conjuncts());
          Predicate<Condition> related = fact -> fact.values().anyMatch(v -> v.mentions(atom));
          unused.stream().filter(related).forEach(problem::add);
          unused.removeIf(related);
        }
      }
    }
    return problem;
  }

  private Solver.Answer ask(List<Condition> problem) {
    List<Condition> all = new ArrayList<>(problem);
    Condition.all(problem).atoms().forEach(atom -> all.addAll(Axioms.rangeOf(atom)));
    return solver.solve(Condition.all(all));
  }

  private static boolean multiplies(List<Condition> problem) {
    return problem.stream().flatMap(Condition::values).anyMatch(value -> value.degree() > 1);
  }

  private static boolean eliminates(List<Condition> problem) {
    Condition whole = Condition.all(problem);
    boolean large =
        whole.values().flatMap(value -> value.terms().values().stream()).anyMatch(Prover::isLarge);
    List<Condition> all = new ArrayList<>(whole.conjuncts());
    whole
        .atoms()
        .flatMap(atom -> Axioms.rangeOf(atom).stream())
        .filter(limit -> large || !isLarge(limit.slack().orElseThrow().constant()))
        .forEach(all::add);
    return new Cases().refute(all);
  }

  private static boolean isLarge(BigInteger number) {
    return number.bitLength() > LARGE_BITS;
  }

  /** Splits on disjunctions, in order, until every case is refuted or the budget is spent. */
  private static final class Cases {
    private int left = MAX_CASES;

    boolean refute(List<Condition> conjuncts) {
      if (left-- <= 0) {
        return false;
      }
      List<Poly> equations = new ArrayList<>();
      List<Poly> inequalities = new ArrayList<>();
      List<Condition> splits = new ArrayList<>();
      for (Condition part : conjuncts) {
        if (part instanceof Condition.Comparison comparison
            && comparison.relation() != Condition.Relation.UNEQUAL) {
          (comparison.relation() == Condition.Relation.EQUAL ? equations : inequalities)
              .add(comparison.value());
        } else {
          splits.add(part);
        }
      }
      if (splits.contains(Condition.never()) || Elimination.refutes(equations, inequalities)) {
        return true;
      }
      if (splits.isEmpty()) {
        return false;
      }
      for (Condition option : options(splits.get(0))) {
        List<Condition> rest = new ArrayList<>(option.conjuncts());
        rest.addAll(conjuncts.stream().filter(part -> !part.equals(splits.get(0))).toList());
        if (!refute(rest)) {
          return false;
        }
      }
      return true;
    }

    private static List<Condition> options(Condition split) {
      return split instanceof Condition.Comparison unequal
          ? List.of(
              Condition.less(unequal.value(), Poly.ZERO),
              Condition.less(Poly.ZERO, unequal.value()))
          : ((Condition.Any) split).parts();
    }
  }
}
