package heddle.verdict;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import heddle.symbolic.Speller;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps a guard's own arithmetic from overflowing, by testing its products in floating point first.
 */
final class Overflows {
  /** The bits of a {@code long long} beside its sign. */
  static final int WORD_BITS = 63;

  private static final Expression LARGE = Expression.of("1e14");
  private static final BigInteger LARGE_VALUE = BigInteger.TEN.pow(14);

  private final Guard guard;
  private final Set<Monomial> small = new LinkedHashSet<>();

  Overflows(Guard guard) {
    this.guard = guard;
  }

  /** Whether a test against the limit of a 64-bit type follows from the tests against overflow. */
  boolean followsFromSize(Condition part) {
    return part.slack()
        .filter(slack -> slack.constant().signum() > 0 && slack.constant().bitLength() >= WORD_BITS)
        .filter(slack -> slack.withoutConstant().terms().keySet().stream().allMatch(this::isSmall))
        .filter(slack -> weightOf(slack).multiply(LARGE_VALUE).compareTo(slack.constant()) < 0)
        .isPresent();
  }

  /** Adds the tests under which a value, and every part of it, fits in some bits. */
  void exclude(Poly value, int bits) throws Refusal {
    BigInteger reach =
        value.terms().entrySet().stream()
            .map(term -> term.getKey().range().magnitude().multiply(term.getValue().abs()))
            .reduce(BigInteger.ZERO, BigInteger::add);
    if (reach.bitLength() <= bits) {
      return;
    }
    if (weightOf(value).multiply(LARGE_VALUE).add(value.constant().abs()).bitLength()
            > WORD_BITS + 1
        || weightOf(value).multiply(LARGE_VALUE).bitLength() >= WORD_BITS) {
      throw new Refusal(Cause.NO_GUARD.at(-1));
    }
    for (Monomial term : value.terms().keySet()) {
      limit(term);
    }
  }

  private static BigInteger weightOf(Poly value) {
    return value.withoutConstant().terms().values().stream()
        .map(BigInteger::abs)
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  private boolean isSmall(Monomial term) {
    return term.range().magnitude().compareTo(LARGE_VALUE) <= 0
        || small.stream().anyMatch(tested -> tested.dividedBy(term).isPresent());
  }

  /** The products that have a test. */
  List<Poly> limited() {
    return small.stream().map(term -> Poly.of(BigInteger.ONE, term)).toList();
  }

  /** Adds a test that a product, and every part of it, is far from overflow. */
  void limit(Monomial term) {
    if (isSmall(term)) {
      return;
    }
    Speller estimates = guard.speller(Speller.Style.ESTIMATE);
    List<Expression> factors = new ArrayList<>(List.of(Expression.of("1.0")));
    for (Atom atom : term.factors()) {
      Poly value = Poly.of(atom);
      Expression factor = estimates.spell(value);
      if (!guard.prover().proves(Condition.nonNegative(value))) {
        Expression real = new Binary(Expression.of("1.0"), "*", factor);
        factor =
            new Expression.Conditional(
                new Binary(factor, "<", Expression.of(0)), new Expression.Prefix("-", real), real);
      }
      boolean mayVanish =
          term.degree() > 1 && !guard.prover().proves(Condition.less(Poly.ZERO, value));
      factors.add(mayVanish ? new Binary(factor, "+", Expression.of("1.0")) : factor);
    }
    guard.add(
        new Binary(
            Expression.join("*", factors.subList(term.degree() > 1 ? 0 : 1, factors.size())),
            "<",
            LARGE));
    small.add(term);
  }
}
