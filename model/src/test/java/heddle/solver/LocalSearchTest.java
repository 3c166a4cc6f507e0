package heddle.solver;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.symbolic.Arithmetic;
import heddle.symbolic.Condition;
import heddle.symbolic.Formulas;
import heddle.symbolic.Formulas.Claim;
import heddle.symbolic.Point;
import heddle.symbolic.Poly;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The search never finds a solution that isn't one, which would cost a proof. */
class LocalSearchTest {
  @Property(seed = "1", tries = 300)
  void aClaimPinnedToAPointIsSolvedJustIfItHoldsThere(
      @ForAll("points") Point at, @ForAll("claims") Claim claim) {
    assertThat(
            succeeds(
                Condition.equal(Point.X, Poly.of(at.x())),
                Condition.equal(Point.Y, Poly.of(at.y())),
                Condition.equal(Point.Z, Poly.of(at.z())),
                claim.condition()))
        .isEqualTo(claim.direct().test(at));
  }

  @Example
  void findsAnOverflowThatNeedsTwoLargeFactors() {
    Poly area = Point.X.times(Arithmetic.min(Point.X, Point.Y));
    assertThat(succeeds(Condition.less(Poly.of(1L << 50), area), Condition.less(Point.Y, Point.Z)))
        .isTrue();
  }

  @Example
  void keepsEachAtomInItsRange() {
    Poly square = Point.X.times(Point.X);
    Poly beyond = square.minus(Point.Y.times(Point.Y)).minus(Poly.of(1L << 62));
    assertThat(succeeds(new Condition.Comparison(beyond.plus(-1), Condition.Relation.AT_LEAST)))
        .isFalse();
  }

  private static boolean succeeds(Condition... conjuncts) {
    return new LocalSearch(List.of(conjuncts)).succeedsWithin(20_000);
  }

  @Provide
  Arbitrary<Point> points() {
    return Arbitraries.of(Point.withLimits());
  }

  @Provide
  Arbitrary<Claim> claims() {
    return Formulas.claims();
  }
}
