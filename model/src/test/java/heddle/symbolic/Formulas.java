package heddle.symbolic;

import com.google.common.math.BigIntegerMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/**
 * Random expressions, each built twice: symbolically, and as a plain function that folds nothing.
 */
public final class Formulas {
  /** An integer expression. */
  public record Term(Poly poly, Function<Point, BigInteger> direct) {
    Term with(Term other, BinaryOperator<Poly> symbolic, BinaryOperator<BigInteger> plain) {
      return new Term(
          symbolic.apply(poly, other.poly),
          at -> plain.apply(direct.apply(at), other.direct.apply(at)));
    }

    @Override
    public String toString() {
      return poly.toString();
    }
  }

  /** A truth value. */
  public record Claim(Condition condition, Predicate<Point> direct) {
    @Override
    public String toString() {
      return condition.key();
    }
  }

  private final Random random;

  private Formulas(Random random) {
    this.random = random;
  }

  public static Arbitrary<Term> terms() {
    return Arbitraries.randomValue(random -> new Formulas(random).term(3));
  }

  public static Arbitrary<Claim> claims() {
    return Arbitraries.randomValue(random -> new Formulas(random).claim(2));
  }

  private static Term constant(long value) {
    return new Term(Poly.of(value), at -> BigInteger.valueOf(value));
  }

  private Term leaf() {
    return switch (random.nextInt(4)) {
      case 0 -> new Term(Point.X, at -> BigInteger.valueOf(at.x()));
      case 1 -> new Term(Point.Y, at -> BigInteger.valueOf(at.y()));
      case 2 -> new Term(Point.Z, at -> BigInteger.valueOf(at.z()));
      default -> constant(random.nextInt(-6, 7));
    };
  }

  private Term term(int depth) {
    if (depth == 0) {
      return leaf();
    }
    Term a = term(depth - 1);
    Term b = term(random.nextInt(depth));
    return switch (random.nextInt(12)) {
      case 0, 1 -> a.with(b, Poly::plus, BigInteger::add);
      case 2 -> a.with(b, Poly::minus, BigInteger::subtract);
      case 3 -> a.with(b, Poly::times, BigInteger::multiply);
      case 4 -> a.with(constant(random.nextInt(-4, 5)), Poly::times, BigInteger::multiply);
      case 5 -> a.with(b, Arithmetic::min, BigInteger::min);
      case 6 -> a.with(b, Arithmetic::max, BigInteger::max);
      case 7 -> a.with(divisor(), Arithmetic::divide, BigInteger::divide);
      case 8 -> a.with(divisor(), Arithmetic::remainder, BigInteger::remainder);
      case 9 ->
          a.with(
              constant(random.nextInt(1, 7)),
              (value, by) -> Arithmetic.floor(value, by.constant()),
              (value, by) -> BigIntegerMath.divide(value, by, RoundingMode.FLOOR));
      case 10 -> wrapped(a);
      default -> chosen(claim(0), a, b);
    };
  }

  /** Never zero. */
  private Term divisor() {
    return switch (random.nextInt(4)) {
      case 0 -> leaf().with(constant(1), Arithmetic::max, BigInteger::max);
      case 1 -> constant(-random.nextInt(1, 5));
      default -> constant(random.nextInt(1, 5));
    };
  }

  private Term wrapped(Term a) {
    boolean signed = random.nextBoolean();
    return signed
        ? new Term(
            Arithmetic.wrap(a.poly, 8, signed),
            a.direct.andThen(value -> BigInteger.valueOf(value.byteValue())))
        : new Term(
            Arithmetic.wrap(a.poly, 32, signed),
            a.direct.andThen(value -> BigInteger.valueOf(value.longValue() & 0xffffffffL)));
  }

  private static Term chosen(Claim test, Term a, Term b) {
    return new Term(
        Arithmetic.choose(test.condition, a.poly, b.poly),
        at -> (test.direct.test(at) ? a : b).direct.apply(at));
  }

  private Claim claim(int depth) {
    int kind = random.nextInt(depth == 0 ? 3 : 6);
    if (kind < 3) {
      Term a = term(depth);
      Term b = term(random.nextInt(depth + 1));
      Function<Point, Integer> order = at -> a.direct.apply(at).compareTo(b.direct.apply(at));
      return switch (kind) {
        case 0 -> new Claim(Condition.less(a.poly, b.poly), at -> order.apply(at) < 0);
        case 1 -> new Claim(Condition.atMost(a.poly, b.poly), at -> order.apply(at) <= 0);
        default -> new Claim(Condition.equal(a.poly, b.poly), at -> order.apply(at) == 0);
      };
    }
    Claim a = claim(depth - 1);
    Claim b = claim(depth - 1);
    return switch (kind) {
      case 3 -> new Claim(a.condition.and(b.condition), a.direct.and(b.direct));
      case 4 -> new Claim(a.condition.or(b.condition), a.direct.or(b.direct));
      default -> new Claim(a.condition.not(), a.direct.negate());
    };
  }
}
