package heddle.symbolic;

import com.google.common.math.BigIntegerMath;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Values for {@code int x, y} and {@code unsigned z}, and what symbolic values come to there. */
public record Point(long x, long y, long z) {
  public static final Poly X = variable(0, "x", true);
  public static final Poly Y = variable(1, "y", true);
  public static final Poly Z = variable(2, "z", false);

  private static Poly variable(int id, String name, boolean signed) {
    CType.Integral type = new CType.Integral(4, 32, signed);
    return Poly.of(
        new Atom.Entry(new Variable(id, name, type, Variable.Storage.AUTOMATIC, 0), type));
  }

  /** Every point within 3 of the origin. */
  public static List<Point> nearOrigin() {
    return grid(List.of(-3L, -2L, -1L, 0L, 1L, 2L, 3L), List.of(0L, 1L, 2L, 3L));
  }

  /** Small values and the limits of each type. */
  public static List<Point> withLimits() {
    return grid(
        List.of((long) Integer.MIN_VALUE, -5L, -1L, 0L, 2L, (long) Integer.MAX_VALUE),
        List.of(0L, 3L, 0xffffffffL));
  }

  private static List<Point> grid(List<Long> signed, List<Long> unsigned) {
    List<Point> points = new ArrayList<>();
    for (long x : signed) {
      for (long y : signed) {
        unsigned.forEach(z -> points.add(new Point(x, y, z)));
      }
    }
    return points;
  }

  public BigInteger valueOf(Poly poly) {
    return poly.terms().entrySet().stream()
        .map(
            term ->
                term.getKey().factors().stream()
                    .map(this::valueOf)
                    .reduce(term.getValue(), BigInteger::multiply))
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  private BigInteger valueOf(Atom atom) {
    if (atom instanceof Atom.Entry entry) {
      return BigInteger.valueOf(List.of(x, y, z).get(entry.variable().id()));
    }
    if (atom instanceof Atom.Choice choice) {
      return valueOf(satisfies(choice.test()) ? choice.then() : choice.otherwise());
    }
    if (atom instanceof Atom.Wrap wrap) {
      BigInteger low = wrap.range().low();
      return valueOf(wrap.value()).subtract(low).mod(BigInteger.TWO.pow(wrap.bits())).add(low);
    }
    Atom.Operation operation = (Atom.Operation) atom;
    BigInteger a = valueOf(operation.left());
    BigInteger b = valueOf(operation.right());
    return switch (operation.operator()) {
      case MIN -> a.min(b);
      case MAX -> a.max(b);
      case DIVIDE -> a.divide(b);
      case REMAINDER -> a.remainder(b);
      case FLOOR -> BigIntegerMath.divide(a, b, RoundingMode.FLOOR);
      case SHIFT -> a.shiftLeft(b.intValueExact());
    };
  }

  public boolean satisfies(Condition condition) {
    if (condition instanceof Condition.All all) {
      return all.parts().stream().allMatch(this::satisfies);
    }
    if (condition instanceof Condition.Any any) {
      return any.parts().stream().anyMatch(this::satisfies);
    }
    Condition.Comparison comparison = (Condition.Comparison) condition;
    int sign = valueOf(comparison.value()).signum();
    return switch (comparison.relation()) {
      case AT_LEAST -> sign >= 0;
      case EQUAL -> sign == 0;
      case UNEQUAL -> sign != 0;
    };
  }
}
