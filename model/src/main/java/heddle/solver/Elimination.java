package heddle.solver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Refutes systems of integer equations and inequalities by Fourier-Motzkin elimination, rounding
 * each new row. Every monomial is a variable of its own. It can miss a contradiction, and never
 * invents one.
 */
final class Elimination {
  private static final int MAX_ROWS = 400;

  /**
   * For each vector of coefficients c, the least constant k among the rows {@code c.x + k >= 0}.
   */
  private final Map<Row, BigInteger> rows = new LinkedHashMap<>();

  private boolean contradiction;

  /** Coefficients. Nearly all are zero, and cost no arithmetic. */
  private static final class Row {
    final BigInteger[] factors;
    private final int hash;

    Row(BigInteger[] factors) {
      this.factors = factors;
      this.hash = Arrays.hashCode(factors);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Row row && Arrays.equals(factors, row.factors);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private Elimination() {}

  /** Whether no integers make all the equations zero and all the inequalities non-negative. */
  static boolean refutes(List<Poly> equations, List<Poly> inequalities) {
    Map<Monomial, Integer> columns = new HashMap<>();
    for (Poly poly : Iterables.concat(equations, inequalities)) {
      for (Monomial monomial : poly.terms().keySet()) {
        if (monomial.degree() > 0) {
          columns.putIfAbsent(monomial, columns.size());
        }
      }
    }
    Elimination system = new Elimination();
    inequalities.forEach(poly -> system.add(poly, BigInteger.ONE, columns));
    for (Poly equation : equations) {
      system.add(equation, BigInteger.ONE, columns);
      system.add(equation, BigInteger.ONE.negate(), columns);
    }
    while (!system.contradiction && !system.rows.isEmpty() && system.rows.size() <= MAX_ROWS) {
      system.eliminateOne(columns.size());
    }
    return system.contradiction;
  }

  private void add(Poly poly, BigInteger sign, Map<Monomial, Integer> columns) {
    BigInteger[] factors = new BigInteger[columns.size()];
    Arrays.fill(factors, BigInteger.ZERO);
    poly.terms()
        .forEach(
            (monomial, factor) -> {
              if (monomial.degree() > 0) {
                factors[requireNonNull(columns.get(monomial))] = times(factor, sign);
              }
            });
    add(factors, times(poly.constant(), sign));
  }

  private void add(BigInteger[] factors, BigInteger constant) {
    BigInteger content = contentOf(factors);
    if (content.signum() == 0) {
      contradiction |= constant.signum() < 0;
    } else if (content.equals(BigInteger.ONE)) {
      rows.merge(new Row(factors), constant, BigInteger::min);
    } else {
      Arrays.setAll(
          factors, i -> factors[i].signum() == 0 ? factors[i] : factors[i].divide(content));
      rows.merge(
          new Row(factors),
          constant.subtract(constant.mod(content)).divide(content),
          BigInteger::min);
    }
  }

  private static BigInteger contentOf(BigInteger[] factors) {
    for (BigInteger factor : factors) {
      if (isUnit(factor)) {
        return BigInteger.ONE;
      }
    }
    return Arrays.stream(factors).reduce(BigInteger.ZERO, BigInteger::gcd);
  }

  private void eliminateOne(int width) {
    int column = cheapestColumn(width);
    List<Map.Entry<Row, BigInteger>> lower = new ArrayList<>();
    List<Map.Entry<Row, BigInteger>> upper = new ArrayList<>();
    for (var each = rows.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Row, BigInteger> row = each.next();
      int sign = row.getKey().factors[column].signum();
      if (sign != 0) {
        (sign > 0 ? lower : upper).add(Map.entry(row.getKey(), row.getValue()));
        each.remove();
      }
    }
    for (Map.Entry<Row, BigInteger> low : lower) {
      for (Map.Entry<Row, BigInteger> high : upper) {
        BigInteger a = high.getKey().factors[column].negate();
        BigInteger b = low.getKey().factors[column];
        BigInteger[] sum = new BigInteger[width];
        for (int i = 0; i < width; i++) {
          sum[i] = times(low.getKey().factors[i], a).add(times(high.getKey().factors[i], b));
        }
        add(sum, times(low.getValue(), a).add(times(high.getValue(), b)));
        if (contradiction) {
          return;
        }
      }
    }
  }

  /** The column that makes the fewest rows, among those whose elimination loses nothing if any. */
  private int cheapestColumn(int width) {
    int[] lower = new int[width];
    int[] upper = new int[width];
    boolean[] steepLower = new boolean[width];
    boolean[] steepUpper = new boolean[width];
    for (Row row : rows.keySet()) {
      for (int column = 0; column < width; column++) {
        BigInteger factor = row.factors[column];
        if (factor.signum() != 0) {
          (factor.signum() > 0 ? lower : upper)[column]++;
          (factor.signum() > 0 ? steepLower : steepUpper)[column] |= !isUnit(factor);
        }
      }
    }
    int best = 0;
    int bestCost = Integer.MAX_VALUE;
    for (int column = 0; column < width; column++) {
      int cost =
          lower[column] * upper[column] + (steepLower[column] && steepUpper[column] ? MAX_ROWS : 0);
      if (lower[column] + upper[column] > 0 && cost < bestCost) {
        best = column;
        bestCost = cost;
      }
    }
    return best;
  }

  private static boolean isUnit(BigInteger number) {
    return number.signum() != 0 && number.bitLength() == (number.signum() > 0 ? 1 : 0);
  }

  private static BigInteger times(BigInteger number, BigInteger factor) {
    return number.signum() == 0 || factor.equals(BigInteger.ONE) ? number : number.multiply(factor);
  }
}
