package heddle.z3;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.solver.Solver;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import org.junit.jupiter.api.Test;

/** A remembered answer goes only to the same question, and in the asker's own atoms. */
class Z3SolverTest {
  private static final int STEPS = 100_000;
  private static final Poly A = Poly.of(new Atom.Local("a"));
  private static final Poly B = Poly.of(new Atom.Local("b"));
  private static final Poly C = Poly.of(new Atom.Local("c"));

  private final Solver solver = new Z3Solver();

  @Test
  void aRenamedQuestionGetsItsOwnExample() {
    Solver.Example first = (Solver.Example) solver.solve(factors(A, B, 35), STEPS);
    Solver.Example second = (Solver.Example) solver.solve(factors(B, C, 35), STEPS);
    assertThat(first.valueOf(A)).isEqualTo(second.valueOf(B)).isEqualTo(5);
    assertThat(first.valueOf(B)).isEqualTo(second.valueOf(C)).isEqualTo(7);
  }

  @Test
  void anotherNumberOrBudgetIsAnotherQuestion() {
    assertThat(solver.solve(factors(A, B, 15), 1)).isInstanceOf(Solver.Undecided.class);
    assertThat(solver.solve(factors(A, B, 15), STEPS)).isInstanceOf(Solver.Example.class);
    assertThat(solver.solve(factors(A, B, 13), STEPS)).isInstanceOf(Solver.Impossible.class);
  }

  private static Condition factors(Poly small, Poly large, int product) {
    return Condition.equal(small.times(large), Poly.of(product))
        .and(Condition.less(Poly.ONE, small))
        .and(Condition.less(small, large));
  }
}
