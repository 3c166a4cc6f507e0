package heddle.symbolic;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import heddle.symbolic.Formulas.Claim;
import heddle.symbolic.Formulas.Term;
import heddle.syntax.Syntax;
import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/**
 * Printed text means to a C compiler what the value means. No operation on {@code int} overflows,
 * and no negative number becomes unsigned by accident.
 */
class SpellerTest {
  private static final Speller CODE =
      new Speller(
          new Syntax(List.of(), List.of(), List.of(), ImmutableMap.of()),
          Condition::isTrue,
          Speller.Style.CODE);

  @Property(seed = "1", tries = 500)
  void valuesKeepTheirMeaning(@ForAll("terms") Term term) {
    assertMeans(CODE.spell(term.poly()).print(), term);
  }

  @Property(seed = "2", tries = 500)
  void conditionsKeepTheirMeaning(@ForAll("claims") Claim claim) {
    assertMeans(
        CODE.spell(claim.condition()).print(),
        new Term(Poly.ZERO, at -> claim.direct().test(at) ? BigInteger.ONE : BigInteger.ZERO));
  }

  @Example
  void textReadsAsAPersonWouldWriteIt() {
    Condition positive = Condition.less(Poly.ZERO, Point.X);
    assertThat(CODE.spell(Point.X.plus(-1).times(Point.Y)).print()).isEqualTo("(x - 1LL) * y");
    assertThat(CODE.spell(positive.and(Condition.atMost(Point.X, Point.Y))).print())
        .isEqualTo("x > 0 && y >= x");
    assertThat(
            CODE.spell(positive.and(Condition.zero(Point.Y)).or(Condition.zero(Point.Z))).print())
        .isEqualTo("(x > 0 && y == 0) || z == 0");
  }

  private static void assertMeans(String text, Term term) {
    for (Point at : Point.withLimits()) {
      CInterpreter.evaluate(text, at)
          .ifPresent(
              value ->
                  assertThat(value).as("%s at %s", text, at).isEqualTo(term.direct().apply(at)));
    }
    assertThat(CInterpreter.evaluate(text, new Point(2, 3, 1)))
        .contains(term.direct().apply(new Point(2, 3, 1)));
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
