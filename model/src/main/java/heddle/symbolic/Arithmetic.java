package heddle.symbolic;

import com.google.common.math.BigIntegerMath;
import heddle.symbolic.Atom.Operator;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The operations beyond sums and products. Each folds what the ranges of its operands decide. */
public final class Arithmetic {
  private Arithmetic() {}

  public static Poly apply(Operator operator, Poly left, Poly right) {
    return switch (operator) {
      case MIN -> min(left, right);
      case MAX -> max(left, right);
      case DIVIDE -> divide(left, right);
      case REMAINDER -> remainder(left, right);
      case FLOOR -> floor(left, right.constant());
      case SHIFT -> powerOfTwo(right);
    };
  }

  public static Poly min(Poly a, Poly b) {
    return extreme(Operator.MIN, a, b, a, b);
  }

  public static Poly max(Poly a, Poly b) {
    return extreme(Operator.MAX, a, b, b, a);
  }

  private static Poly extreme(Operator operator, Poly a, Poly b, Poly ifLess, Poly ifGreater) {
    Interval gap = b.minus(a).range();
    if (gap.isNonNegative() || gap.high().signum() <= 0) {
      return gap.isNonNegative() ? ifLess : ifGreater;
    }
    boolean ordered =
        b.isConstant() || (!a.isConstant() && a.toString().compareTo(b.toString()) < 0);
    return Poly.of(new Atom.Operation(operator, ordered ? a : b, ordered ? b : a));
  }

  /** C's {@code a / b}. */
  public static Poly divide(Poly a, Poly b) {
    if (b.isConstant() && !b.isZero()) {
      Poly.Division division = a.dividedBy(b);
      if (division.remainder().isZero()) {
        return division.quotient();
      }
      if (a.isConstant()) {
        return Poly.of(a.constant().divide(b.constant()));
      }
      if (b.leadingSign() < 0) {
        return divide(a, b.negate()).negate();
      }
      if (a.range().isNonNegative()) {
        return floor(a, b.constant());
      }
    }
    return Poly.of(new Atom.Operation(Operator.DIVIDE, a, b));
  }

  /** C's {@code a % b}. */
  public static Poly remainder(Poly a, Poly b) {
    if (b.isConstant() && !b.isZero()) {
      if (a.isConstant()) {
        return Poly.of(a.constant().remainder(b.constant()));
      }
      if (a.dividedBy(b).remainder().isZero()) {
        return Poly.ZERO;
      }
    }
    return Poly.of(new Atom.Operation(Operator.REMAINDER, a, b));
  }

  /** The quotient by a positive constant, rounded down. */
  public static Poly floor(Poly a, BigInteger divisor) {
    Poly.Division division = a.withoutConstant().dividedBy(Poly.of(divisor));
    Poly rest = division.remainder().plus(Poly.of(a.constant()));
    BigInteger least = floor(rest.range().low(), divisor);
    if (least.equals(floor(rest.range().high(), divisor))) {
      return division.quotient().plus(Poly.of(least));
    }
    BigInteger common = rest.content().gcd(divisor);
    Poly reduced = rest.withCoefficients(coefficient -> floor(coefficient, common));
    return division
        .quotient()
        .plus(
            Poly.of(new Atom.Operation(Operator.FLOOR, reduced, Poly.of(divisor.divide(common)))));
  }

  static BigInteger floor(BigInteger a, BigInteger divisor) {
    return BigIntegerMath.divide(a, divisor, RoundingMode.FLOOR);
  }

  /** {@code 1 << exponent}, for an exponent that C allows. */
  public static Poly powerOfTwo(Poly exponent) {
    return exponent.isConstant() && Interval.of(0, 127).contains(exponent.range())
        ? Poly.of(BigInteger.ONE.shiftLeft(exponent.constant().intValue()))
        : Poly.of(new Atom.Operation(Operator.SHIFT, Poly.ONE, exponent));
  }

  /** {@code test ? a : b}, as a minimum or a maximum where it is one. */
  public static Poly choose(Condition test, Poly a, Poly b) {
    if (test.isTrue() || test.isFalse() || a.equals(b)) {
      return test.isTrue() ? a : b;
    }
    if (test.equals(Condition.atMost(a, b)) || test.equals(Condition.less(a, b))) {
      return min(a, b);
    }
    if (test.equals(Condition.atMost(b, a)) || test.equals(Condition.less(b, a))) {
      return max(a, b);
    }
    return Poly.of(new Atom.Choice(test, a, b));
  }

  /** The value converted to an integer type, as C converts it. */
  public static Poly wrap(Poly value, int bits, boolean signed) {
    Interval type = Interval.ofBits(bits, signed);
    BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
    if (type.contains(value.range())) {
      return value;
    }
    if (value.isConstant()) {
      return Poly.of(value.constant().subtract(type.low()).mod(modulus).add(type.low()));
    }
    return Poly.of(new Atom.Wrap(value, bits, signed));
  }

  static Interval range(Operator operator, Interval a, Interval b) {
    return switch (operator) {
      case MIN -> new Interval(a.low().min(b.low()), a.high().min(b.high()));
      case MAX -> new Interval(a.low().max(b.low()), a.high().max(b.high()));
      case FLOOR -> new Interval(floor(a.low(), b.low()), floor(a.high(), b.low()));
      case SHIFT -> Interval.ofBits(128, false);
      case DIVIDE -> {
        BigInteger least = b.low().max(BigInteger.ONE);
        yield b.isNonNegative()
            ? new Interval(a.low().divide(least), a.high().divide(least)).union(Interval.of(0, 0))
            : new Interval(a.magnitude().negate(), a.magnitude());
      }
      case REMAINDER -> {
        BigInteger limit = b.magnitude().subtract(BigInteger.ONE).max(BigInteger.ZERO);
        yield new Interval(a.isNonNegative() ? BigInteger.ZERO : limit.negate(), limit);
      }
    };
  }
}
