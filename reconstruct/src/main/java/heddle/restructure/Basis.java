package heddle.restructure;

import heddle.affine.Step;
import heddle.symbolic.Poly;
import java.util.ArrayList;
import java.util.List;

/** The rows of some nested loops, as a change of one step's coordinates. */
final class Basis {
  private static final double NOTHING = 1e-9;

  private final Step step;

  /** For each row, how the coordinates move if it alone rises by one; zero if it adds nothing. */
  private final List<double[]> directions = new ArrayList<>();

  /** The ways to move that change none of the rows. */
  private final List<double[]> free = new ArrayList<>();

  Basis(Step step, List<Row> rows) {
    this.step = step;
    for (int i = 0; i < step.axes().size(); i++) {
      double[] unit = new double[step.axes().size()];
      unit[i] = 1;
      free.add(unit);
    }
    rows.forEach(row -> add(coefficientsOf(row.at(step), step)));
  }

  static double[] coefficientsOf(Poly value, Step step) {
    double[] factors = new double[step.axes().size()];
    value
        .terms()
        .forEach(
            (term, factor) -> {
              for (int i = 0; i < factors.length; i++) {
                if (term.factors().contains(step.axes().get(i).atom())) {
                  factors[i] = factor.doubleValue();
                }
              }
            });
    return factors;
  }

  /** One step of Gauss-Jordan elimination. */
  private void add(double[] row) {
    double[] pivot =
        free.stream()
            .filter(way -> Math.abs(dot(row, way)) > NOTHING)
            .reduce((outer, inner) -> inner)
            .orElse(null);
    if (pivot == null) {
      directions.add(new double[row.length]);
      return;
    }
    free.remove(pivot);
    double rise = dot(row, pivot);
    for (int i = 0; i < pivot.length; i++) {
      pivot[i] /= rise;
    }
    for (List<double[]> ways : List.of(free, directions)) {
      for (double[] way : ways) {
        double excess = dot(row, way);
        for (int i = 0; i < way.length; i++) {
          way[i] -= excess * pivot[i];
        }
      }
    }
    directions.add(pivot);
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  /** How many more loops it takes to tell the step's instances apart. */
  int freedom() {
    return free.size();
  }

  /** Whether a row is the same for all instances that agree in these. */
  boolean fixes(Row row) {
    double[] factors = coefficientsOf(row.at(step), step);
    return free.stream().allMatch(way -> Math.abs(dot(factors, way)) < NOTHING);
  }

  double[] direction(int row) {
    return directions.get(row);
  }
}
