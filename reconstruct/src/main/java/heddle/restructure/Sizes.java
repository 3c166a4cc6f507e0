package heddle.restructure;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.symbolic.Poly;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A guess at how long a nest's axes are. Lengths that differ by a constant are one size.
 *
 * @param values by each length without its constant
 */
record Sizes(ImmutableMap<Poly, Double> values) {
  /** The elements of an array of unknown size: well past a core's own caches. */
  private static final double ELEMENTS = 1 << 21;

  /** With one dimension, some axes are sure to be shorter than the data. */
  private static final double LONGEST = 1 << 14;

  static Sizes likely(AffineNest nest) {
    int rank =
        nest.steps().stream()
            .flatMap(step -> step.touches().stream())
            .mapToInt(touch -> touch.subscripts().size())
            .max()
            .orElse(1);
    double unknown = Math.min(LONGEST, Math.pow(ELEMENTS, 1.0 / Math.max(1, rank)));
    Map<Poly, Double> values = new LinkedHashMap<>();
    for (Axis axis : nest.axes()) {
      Poly size = axis.length().withoutConstant();
      Poly present = nest.coordinates().meaningOf(size).withPresentMacros();
      if (!size.isZero()) {
        values.put(size, present.isConstant() ? present.constant().doubleValue() : unknown);
      }
    }
    return new Sizes(ImmutableMap.copyOf(values));
  }

  double of(Axis axis) {
    Poly size = axis.length().withoutConstant();
    double variable = size.isZero() ? 0 : requireNonNull(values.get(size));
    return Math.max(1, variable + axis.length().constant().doubleValue());
  }

  /** Each triangular axis halves the box. */
  double instancesOf(Step step) {
    double count = step.share();
    for (Axis axis : step.axes()) {
      count *= of(axis) / (axis.isRectangular() ? 1 : 2);
    }
    return count;
  }

  Sizes with(Poly size, double value) {
    return new Sizes(
        ImmutableMap.<Poly, Double>builder().putAll(values).put(size, value).buildKeepingLast());
  }
}
