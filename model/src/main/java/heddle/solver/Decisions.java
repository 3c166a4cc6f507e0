package heddle.solver;

import com.google.common.collect.ImmutableSet;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides the problems of one region, and remembers the answers. Linear elimination with a few case
 * splits refutes most that are false. Of the rest, those that multiply unknowns go to a local
 * search, and to the solver if that finds no solution.
 */
final class Decisions {
  private static final int MAX_CASES = 48;

  /** About as long as the solver needs for an easy problem. */
  private static final int SEARCH_STEPS = 20_000;

  private static final int SOLVER_STEPS = 150_000;

  /** A region that defeats the solver once tends to ask dozens of questions as hard. */
  private static final int SOLVER_STEPS_AFTER_DEFEAT = 10_000;

  /** The limits of 32- and 64-bit types only matter to a question that has such a number. */
  private static final int LARGE_BITS = 24;

  private final Solver solver;
  private final Map<List<Condition>, Boolean> eliminated = new HashMap<>();
  private final Map<List<Condition>, Boolean> solved = new HashMap<>();
  private final Map<Atom, List<Condition>> meanings = new HashMap<>();
  private final Map<Atom, List<Condition>> ranges = new HashMap<>();

  private int solverSteps = SOLVER_STEPS;

  /**
   * A conjunction.
   *
   * @param given what it says about its atoms, if each has its true value
   * @param conjuncts those, and what the atoms mean
   */
  record Problem(List<Condition> given, List<Condition> conjuncts) {}

  Decisions(Solver solver) {
    this.solver = solver;
  }

  List<Condition> meaningOf(Atom atom) {
    return meanings.computeIfAbsent(atom, unused -> Axioms.meaningOf(atom).conjuncts());
  }

  static ImmutableSet<Atom> atomsOf(Condition condition) {
    if (condition instanceof Condition.Comparison comparison) {
      return comparison.value().atoms();
    }
    ImmutableSet.Builder<Atom> atoms = ImmutableSet.builder();
    condition.values().forEach(value -> atoms.addAll(value.atoms()));
    return atoms.build();
  }

  boolean refutes(Problem problem) {
    return eliminates(problem)
        || solved.computeIfAbsent(
            problem.conjuncts,
            conjuncts ->
                multiplies(conjuncts)
                    && !new LocalSearch(problem.given).succeedsWithin(SEARCH_STEPS)
                    && ask(problem) instanceof Solver.Impossible);
  }

  boolean eliminates(Problem problem) {
    return eliminated.computeIfAbsent(problem.conjuncts, this::eliminate);
  }

  Solver.Answer ask(Problem problem) {
    List<Condition> all = new ArrayList<>(problem.conjuncts);
    atomsOf(Condition.all(all)).forEach(atom -> all.addAll(rangeOf(atom)));
    Solver.Answer answer = solver.solve(Condition.all(all), solverSteps);
    if (answer instanceof Solver.Undecided) {
      solverSteps = SOLVER_STEPS_AFTER_DEFEAT;
    }
    return answer;
  }

  private List<Condition> rangeOf(Atom atom) {
    return ranges.computeIfAbsent(atom, Axioms::rangeOf);
  }

  private static boolean multiplies(List<Condition> conjuncts) {
    return conjuncts.stream().flatMap(Condition::values).anyMatch(value -> value.degree() > 1);
  }

  private boolean eliminate(List<Condition> conjuncts) {
    Condition whole = Condition.all(conjuncts);
    boolean large = whole.values().anyMatch(Decisions::hasLargeNumber);
    List<Condition> all = new ArrayList<>(whole.conjuncts());
    for (Atom atom : atomsOf(whole)) {
      for (Condition limit : rangeOf(atom)) {
        if (large || !hasLargeNumber(limit.slack().orElseThrow())) {
          all.add(limit);
        }
      }
    }
    return new Cases().refute(all);
  }

  private static boolean hasLargeNumber(Poly value) {
    for (BigInteger number : value.terms().values()) {
      if (number.bitLength() > LARGE_BITS) {
        return true;
      }
    }
    return false;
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
