package heddle.symbolic;

import static org.assertj.core.api.Assertions.assertThat;

import heddle.symbolic.Formulas.Claim;
import heddle.symbolic.Formulas.Term;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Simplification never changes what a value or a condition comes to. */
class SymbolicValuesTest {
  @Property(seed = "1", tries = 500)
  void aValueIsWhatItWasBuiltFromAndLiesInItsRange(@ForAll("terms") Term term) {
    for (Point at : Point.withLimits()) {
      assertThat(at.valueOf(term.poly()))
          .as("at %s", at)
          .isEqualTo(term.direct().apply(at))
          .isBetween(term.poly().range().low(), term.poly().range().high());
    }
  }

  @Property(seed = "2", tries = 500)
  void aConditionIsWhatItWasBuiltFromAndItsNegationIsNot(@ForAll("claims") Claim claim) {
    Condition negation = claim.condition().not();
    for (Point at : Point.withLimits()) {
      assertThat(at.satisfies(claim.condition()))
          .as("at %s", at)
          .isEqualTo(claim.direct().test(at))
          .isNotEqualTo(at.satisfies(negation));
    }
  }

  @Property(seed = "3", tries = 200)
  void equalPolynomialsHaveOneForm(
      @ForAll("terms") Term a, @ForAll("terms") Term b, @ForAll("terms") Term c) {
    assertThat(a.poly().times(b.poly().plus(c.poly())))
        .isEqualTo(c.poly().times(a.poly()).plus(b.poly().times(a.poly())));
    assertThat(a.poly().plus(b.poly()).minus(a.poly())).isEqualTo(b.poly());
  }

  @Property(seed = "4", tries = 200)
  void divisionLosesNothing(@ForAll("terms") Term a, @ForAll("terms") Term b) {
    Assume.that(!b.poly().isZero());
    Poly.Division division = a.poly().dividedBy(b.poly());
    assertThat(division.quotient().times(b.poly()).plus(division.remainder())).isEqualTo(a.poly());
  }

  @Property(seed = "5", tries = 300)
  void replacingAVariableReachesIntoEveryAtom(@ForAll("terms") Term term) {
    Poly replaced = term.poly().replace(Point.X.asAtom().orElseThrow(), Point.Y.times(2).plus(1));
    for (Point at : Point.nearOrigin()) {
      assertThat(at.valueOf(replaced))
          .as("at %s", at)
          .isEqualTo(term.direct().apply(new Point(2 * at.y() + 1, at.y(), at.z())));
    }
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
