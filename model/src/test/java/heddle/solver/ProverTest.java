package heddle.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Formulas;
import heddle.symbolic.Formulas.Claim;
import heddle.symbolic.Formulas.Term;
import heddle.symbolic.Point;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** What the prover concludes without a solver holds at every point where its facts do. */
class ProverTest {
  @Property(seed = "1", tries = 400)
  void whatHoldsAtAPointIsNotRefuted(@ForAll("claims") Claim facts, @ForAll("claims") Claim claim) {
    Assume.that(Point.withLimits().stream().anyMatch(facts.direct().and(claim.direct())));
    assertThat(knowing(facts.condition()).refutes(claim.condition())).isFalse();
  }

  @Property(seed = "2", tries = 300)
  void theAxiomsAllowEachValueThatAnAtomTakes(@ForAll("terms") Term term) {
    for (Atom atom : term.poly().atoms()) {
      Condition axioms = Axioms.meaningOf(atom).and(Condition.all(Axioms.rangeOf(atom)));
      assertThat(Point.withLimits()).as(atom.key()).allMatch(at -> at.satisfies(axioms));
    }
  }

  @Property(seed = "3", tries = 200)
  void simplifyingKeepsAValue(@ForAll("claims") Claim facts, @ForAll("terms") Term term) {
    Poly simple = knowing(facts.condition()).simplify(term.poly());
    assertThat(Point.nearOrigin())
        .filteredOn(facts.direct())
        .allMatch(at -> at.valueOf(simple).equals(term.direct().apply(at)));
  }

  @Property(seed = "4", tries = 200)
  void theEssenceIsTheSameCondition(@ForAll("claims") Claim facts, @ForAll("claims") Claim claim) {
    Condition essence = knowing(facts.condition()).essence(claim.condition());
    assertThat(Point.nearOrigin())
        .filteredOn(facts.direct())
        .allMatch(at -> at.satisfies(essence) == claim.direct().test(at));
  }

  @Example
  void factsChainAndDecideExtremes() {
    Prover prover = knowing(Condition.less(Point.X, Point.Y).and(Condition.less(Point.Y, Point.Z)));
    assertThat(prover.provesAtMost(Point.X.plus(2), Point.Z)).isTrue();
    assertThat(prover.provesAtMost(Point.X.plus(3), Point.Z)).isFalse();
    assertThat(prover.simplify(Arithmetic.min(Point.X, Point.Z))).isEqualTo(Point.X);
  }

  @Example
  void aSolutionThatTrialFindsNeverReachesTheSolver() {
    Prover prover = new Prover((formula, steps) -> fail("asked " + formula), Condition.always());
    assertThat(prover.refutes(Condition.less(Poly.of(1L << 40), Point.X.times(Point.Y)))).isFalse();
  }

  @Example
  void theBudgetShrinksAfterADefeatAndNoQuestionIsAskedTwice() {
    List<Integer> budgets = new ArrayList<>();
    Solver defeated =
        (formula, steps) -> {
          budgets.add(steps);
          return new Solver.Undecided();
        };
    Prover prover = new Prover(defeated, Condition.always());
    for (int square : List.of(2, 2, 3)) {
      assertThat(prover.refutes(Condition.equal(Point.X.times(Point.X), Poly.of(square))))
          .isFalse();
    }
    assertThat(budgets).hasSize(2);
    assertThat(budgets.get(1)).isPositive().isLessThan(budgets.get(0));
  }

  private static Prover knowing(Condition facts) {
    return new Prover((formula, steps) -> new Solver.Undecided(), facts);
  }

  @Provide
  Arbitrary<Term> terms() {
    return Formulas.terms();
  }

  @Provide
  Arbitrary<Claim> claims() {
    return Formulas.claims();
  }
}
