package heddle.symbolic;

import heddle.syntax.CType;
import java.math.BigInteger;

/** The integers from {@code low} to {@code high}, both included. */
public record Interval(BigInteger low, BigInteger high) {
  public static Interval of(long low, long high) {
    return new Interval(BigInteger.valueOf(low), BigInteger.valueOf(high));
  }

  public static Interval of(BigInteger value) {
    return new Interval(value, value);
  }

  /** The values of an integer type. */
  public static Interval ofBits(int bits, boolean signed) {
    BigInteger limit = BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits);
    return new Interval(signed ? limit.negate() : BigInteger.ZERO, limit.subtract(BigInteger.ONE));
  }

  public static Interval of(CType.Integral type) {
    return ofBits(type.bits(), type.signed());
  }

  public Interval plus(Interval other) {
    return new Interval(low.add(other.low), high.add(other.high));
  }

  public Interval times(Interval other) {
    if (other.low.equals(other.high) && other.low.equals(BigInteger.ONE)) {
      return this;
    }
    return of(low.multiply(other.low))
        .union(of(low.multiply(other.high)))
        .union(of(high.multiply(other.low)))
        .union(of(high.multiply(other.high)));
  }

  public Interval union(Interval other) {
    return new Interval(low.min(other.low), high.max(other.high));
  }

  public boolean contains(Interval other) {
    return low.compareTo(other.low) <= 0 && other.high.compareTo(high) <= 0;
  }

  public boolean isNonNegative() {
    return low.signum() >= 0;
  }

  /** The greatest absolute value. */
  public BigInteger magnitude() {
    return low.abs().max(high.abs());
  }
}
