package heddle.solver;

import com.google.common.collect.Iterables;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Refutes systems of integer equations and inequalities by Fourier-Motzkin elimination, rounding
 * each new row. Equations that give a variable's value go first, as they add no rows. Every
 * monomial is a variable of its own. It can miss a contradiction, and never invents one.
 */
final class Elimination {
  private static final int MAX_ROWS = 400;

  /**
   * For each vector of coefficients c, the least constant k among the rows {@code c.x + k >= 0}.
   */
  private final Map<Row, BigInteger> rows = new LinkedHashMap<>();

  private boolean contradiction;

  private record Form(Row row, BigInteger constant) {
    static Form of(Poly poly, Map<Monomial, Integer> columns) {
      return new Form(Row.of(poly, columns), poly.constant());
    }

    static Form sum(Form first, BigInteger a, Form second, BigInteger b) {
      return new Form(
          Row.sum(first.row, a, second.row, b),
          first.constant.multiply(a).add(second.constant.multiply(b)));
    }

    /** With each solved variable replaced by its value. */
    Form without(List<Solved> equations) {
      Form form = this;
      for (Solved each : equations) {
        BigInteger factor = form.row.factorOf(each.column());
        if (factor.signum() != 0) {
          BigInteger sign = each.zero().row.factorOf(each.column());
          form = sum(form, BigInteger.ONE, each.zero(), factor.multiply(sign).negate());
        }
      }
      return form;
    }
  }

  /** An equation with 1 or -1 in a column, and 0 in those that were solved before it. */
  private record Solved(int column, Form zero) {}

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
    List<Solved> solved = new ArrayList<>();
    List<Form> rest = new ArrayList<>();
    for (Poly equation : equations) {
      Form form = Form.of(equation, columns).without(solved);
      OptionalInt unit = form.row().unitColumn();
      if (unit.isPresent()) {
        solved.add(new Solved(unit.getAsInt(), form));
      } else {
        rest.addAll(List.of(form, new Form(form.row().negated(), form.constant().negate())));
      }
    }
    inequalities.forEach(poly -> system.add(Form.of(poly, columns).without(solved)));
    rest.forEach(form -> system.add(form.without(solved)));
    while (!system.contradiction && !system.rows.isEmpty() && system.rows.size() <= MAX_ROWS) {
      system.eliminateOne(columns.size());
    }
    return system.contradiction;
  }

  private void add(Form form) {
    Row row = form.row();
    BigInteger constant = form.constant();
    BigInteger content = row.content();
    if (content.signum() == 0) {
      contradiction |= constant.signum() < 0;
    } else if (content.equals(BigInteger.ONE)) {
      rows.merge(row, constant, BigInteger::min);
    } else {
      rows.merge(
          row.over(content),
          constant.subtract(constant.mod(content)).divide(content),
          BigInteger::min);
    }
  }

  private void eliminateOne(int width) {
    int column = cheapestColumn(width);
    List<Form> lower = new ArrayList<>();
    List<Form> upper = new ArrayList<>();
    for (var each = rows.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Row, BigInteger> row = each.next();
      int sign = row.getKey().factorOf(column).signum();
      if (sign != 0) {
        (sign > 0 ? lower : upper).add(new Form(row.getKey(), row.getValue()));
        each.remove();
      }
    }
    for (Form low : lower) {
      for (Form high : upper) {
        add(Form.sum(low, high.row().factorOf(column).negate(), high, low.row().factorOf(column)));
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
      for (int i = 0; i < row.size(); i++) {
        boolean positive = row.factor(i).signum() > 0;
        (positive ? lower : upper)[row.column(i)]++;
        (positive ? steepLower : steepUpper)[row.column(i)] |= !Row.isUnit(row.factor(i));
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
}
