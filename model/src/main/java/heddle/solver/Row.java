package heddle.solver;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The coefficients of a linear form. It holds only the few that aren't zero, by rising column. */
final class Row {
  private final int[] columns;
  private final BigInteger[] factors;
  private final int hash;

  private Row(int[] columns, BigInteger[] factors) {
    this.columns = columns;
    this.factors = factors;
    this.hash = 31 * Arrays.hashCode(columns) + Arrays.hashCode(factors);
  }

  /** A polynomial without its constant, where each monomial has a column. */
  static Row of(Poly poly, Map<Monomial, Integer> columnOf) {
    int[] columns = new int[poly.terms().size()];
    BigInteger[] factors = new BigInteger[columns.length];
    int size = 0;
    for (Map.Entry<Monomial, BigInteger> term : poly.terms().entrySet()) {
      if (term.getKey().degree() > 0) {
        int column = requireNonNull(columnOf.get(term.getKey()));
        int at = size++;
        for (; at > 0 && columns[at - 1] > column; at--) {
          columns[at] = columns[at - 1];
          factors[at] = factors[at - 1];
        }
        columns[at] = column;
        factors[at] = term.getValue();
      }
    }
    return new Row(Arrays.copyOf(columns, size), Arrays.copyOf(factors, size));
  }

  /** {@code a * first + b * second}, where neither a nor b is zero. */
  static Row sum(Row first, BigInteger a, Row second, BigInteger b) {
    int[] columns = new int[first.size() + second.size()];
    BigInteger[] factors = new BigInteger[columns.length];
    int size = 0;
    for (int i = 0, j = 0; i < first.size() || j < second.size(); ) {
      int column = Math.min(first.column(i), second.column(j));
      BigInteger left = first.column(i) == column ? times(first.factors[i++], a) : BigInteger.ZERO;
      BigInteger factor =
          second.column(j) == column ? left.add(times(second.factors[j++], b)) : left;
      if (factor.signum() != 0) {
        columns[size] = column;
        factors[size++] = factor;
      }
    }
    return new Row(Arrays.copyOf(columns, size), Arrays.copyOf(factors, size));
  }

  private static BigInteger times(BigInteger number, BigInteger factor) {
    return factor.equals(BigInteger.ONE) ? number : number.multiply(factor);
  }

  int size() {
    return columns.length;
  }

  /** The column of a coefficient, or past the last one a number above all columns. */
  int column(int index) {
    return index < columns.length ? columns[index] : Integer.MAX_VALUE;
  }

  BigInteger factor(int index) {
    return factors[index];
  }

  BigInteger factorOf(int column) {
    int index = Arrays.binarySearch(columns, column);
    return index < 0 ? BigInteger.ZERO : factors[index];
  }

  /** The first column whose coefficient is 1 or -1. */
  OptionalInt unitColumn() {
    return IntStream.range(0, size()).filter(i -> isUnit(factors[i])).map(this::column).findFirst();
  }

  Row negated() {
    return over(BigInteger.ONE.negate());
  }

  /** Each coefficient divided by a number that divides them all. */
  Row over(BigInteger divisor) {
    BigInteger[] quotients = new BigInteger[factors.length];
    Arrays.setAll(quotients, i -> factors[i].divide(divisor));
    return new Row(columns, quotients);
  }

  /** The greatest common divisor of the coefficients, or zero if there are none. */
  BigInteger content() {
    long content = 0;
    for (BigInteger factor : factors) {
      if (factor.bitLength() >= Long.SIZE - 1) {
        return Arrays.stream(factors).reduce(BigInteger.ZERO, BigInteger::gcd);
      }
      content = LongMath.gcd(content, Math.abs(factor.longValue()));
      if (content == 1) {
        break;
      }
    }
    return BigInteger.valueOf(content);
  }

  static boolean isUnit(BigInteger number) {
    return number.signum() != 0 && number.bitLength() == (number.signum() > 0 ? 1 : 0);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && Arrays.equals(columns, row.columns)
        && Arrays.equals(factors, row.factors);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
