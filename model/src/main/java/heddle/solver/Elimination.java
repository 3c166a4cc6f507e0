package heddle.solver;

import com.google.common.math.BigIntegerMath;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
  private Map<List<BigInteger>, BigInteger> rows = new LinkedHashMap<>();

  private boolean contradiction;

  private Elimination() {}

  /** Whether no integers make all the equations zero and all the inequalities non-negative. */
  static boolean refutes(List<Poly> equations, List<Poly> inequalities) {
    List<Monomial> columns =
        Stream.concat(equations.stream(), inequalities.stream())
            .flatMap(poly -> poly.terms().keySet().stream())
            .filter(monomial -> monomial.degree() > 0)
            .distinct()
            .toList();
    Elimination system = new Elimination();
    inequalities.forEach(poly -> system.add(poly, columns));
    for (Poly equation : equations) {
      system.add(equation, columns);
      system.add(equation.negate(), columns);
    }
    while (!system.contradiction && !system.rows.isEmpty() && system.rows.size() <= MAX_ROWS) {
      system.eliminateOne(columns.size());
    }
    return system.contradiction;
  }

  private void add(Poly poly, List<Monomial> columns) {
    add(
        columns.stream().map(column -> poly.terms().getOrDefault(column, BigInteger.ZERO)).toList(),
        poly.constant());
  }

  private void add(List<BigInteger> row, BigInteger constant) {
    BigInteger content = BigInteger.ZERO;
    for (int i = 0; i < row.size() && !content.equals(BigInteger.ONE); i++) {
      content = content.gcd(row.get(i));
    }
    if (content.signum() == 0) {
      contradiction |= constant.signum() < 0;
    } else if (content.equals(BigInteger.ONE)) {
      rows.merge(row, constant, BigInteger::min);
    } else {
      BigInteger divisor = content;
      rows.merge(
          row.stream().map(factor -> factor.divide(divisor)).toList(),
          BigIntegerMath.divide(constant, divisor, RoundingMode.FLOOR),
          BigInteger::min);
    }
  }

  private void eliminateOne(int width) {
    int column = cheapestColumn(width);
    List<Map.Entry<List<BigInteger>, BigInteger>> lower = new ArrayList<>();
    List<Map.Entry<List<BigInteger>, BigInteger>> upper = new ArrayList<>();
    Map<List<BigInteger>, BigInteger> old = rows;
    rows = new LinkedHashMap<>();
    for (Map.Entry<List<BigInteger>, BigInteger> row : old.entrySet()) {
      int sign = row.getKey().get(column).signum();
      if (sign == 0) {
        rows.put(row.getKey(), row.getValue());
      } else {
        (sign > 0 ? lower : upper).add(row);
      }
    }
    for (Map.Entry<List<BigInteger>, BigInteger> low : lower) {
      for (Map.Entry<List<BigInteger>, BigInteger> high : upper) {
        BigInteger a = high.getKey().get(column).negate();
        BigInteger b = low.getKey().get(column);
        List<BigInteger> sum = new ArrayList<>(width);
        for (int i = 0; i < width; i++) {
          sum.add(low.getKey().get(i).multiply(a).add(high.getKey().get(i).multiply(b)));
        }
        add(sum, low.getValue().multiply(a).add(high.getValue().multiply(b)));
      }
    }
  }

  /** The column that makes the fewest rows, among those whose elimination loses nothing if any. */
  private int cheapestColumn(int width) {
    int best = 0;
    long bestCost = Long.MAX_VALUE;
    for (int column = 0; column < width; column++) {
      long lower = 0;
      long upper = 0;
      boolean unitLower = true;
      boolean unitUpper = true;
      for (List<BigInteger> row : rows.keySet()) {
        BigInteger factor = row.get(column);
        if (factor.signum() > 0) {
          lower++;
          unitLower &= factor.bitLength() == 1;
        } else if (factor.signum() < 0) {
          upper++;
          unitUpper &= factor.bitLength() == 0;
        }
      }
      long cost = lower * upper + (unitLower || unitUpper ? 0 : MAX_ROWS);
      if (lower + upper > 0 && cost < bestCost) {
        best = column;
        bestCost = cost;
      }
    }
    return best;
  }
}
