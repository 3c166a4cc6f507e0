package heddle.restructure;

import heddle.affine.AffineNest;
import heddle.affine.Axis;
import heddle.affine.Step;
import heddle.affine.Timetable.Promise;
import heddle.affine.Timetable.Tick;
import heddle.affine.Touch;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Outline;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A step whose three innermost axes make it a matrix product, {@code z(i, j) += x(i, k) * y(k, j)},
 * or a sum of such. The ranges of j and k may depend on i, but not on each other.
 *
 * <p>For each block of j and k, y is packed into a panel. Then each strip of rows packs its x, and
 * adds to its z in the order of k.
 */
record Contraction(Step step, Axis i, Axis j, Axis k, List<Term> terms, Blocks blocks) {
  /**
   * The rows of a strip. This and the limits of {@link Blocks} are also in the core, which is a
   * resource.
   */
  static final int ROWS = 12;

  /** One product. */
  record Term(Outline.Operand x, Outline.Operand y, boolean subtracted) {}

  /** How many values of k and of j a panel holds. */
  record Blocks(int depth, int width) {
    static final int MAX_DEPTH = 256;
    static final int MAX_WIDTH = 384;

    /** The columns that the core takes at once, in bytes. */
    static final int SLICE_BYTES = 128;
  }

  static Optional<Contraction> of(AffineNest nest, Step step, Blocks blocks) {
    Outline.Accumulation sum = step.accumulation().orElse(null);
    if (sum == null || step.axes().size() < 3) {
      return Optional.empty();
    }
    List<Axis> inner = step.axes().subList(step.axes().size() - 3, step.axes().size());
    List<Axis> kept = new ArrayList<>(axesOf(nest, step, sum.targets().get(0)));
    kept.retainAll(inner);
    if (kept.size() != 2 || !inner.stream().allMatch(axis -> hasPlainBounds(axis, step))) {
      return Optional.empty();
    }
    Axis k = inner.stream().filter(axis -> !kept.contains(axis)).findFirst().orElseThrow();
    int column = walksRows(step, sum.targets().get(0), kept.get(0)) ? 0 : 1;
    return of(nest, step, List.of(kept.get(1 - column), kept.get(column), k), blocks)
        .or(() -> of(nest, step, List.of(kept.get(column), kept.get(1 - column), k), blocks));
  }

  private static Optional<Contraction> of(
      AffineNest nest, Step step, List<Axis> roles, Blocks blocks) {
    Axis i = roles.get(0);
    Axis j = roles.get(1);
    Axis k = roles.get(2);
    List<Term> terms = new ArrayList<>();
    for (Outline.Term term : step.accumulation().orElseThrow().terms()) {
      Optional<Outline.Operand> x = factorOf(nest, step, term, List.of(i, k), j);
      Optional<Outline.Operand> y = factorOf(nest, step, term, List.of(j, k), i);
      if (x.isEmpty() || y.isEmpty()) {
        return Optional.empty();
      }
      terms.add(new Term(x.get(), y.get(), term.subtracted()));
    }
    return Optional.of(new Contraction(step, i, j, k, List.copyOf(terms), blocks))
        .filter(
            any ->
                step.domain()
                    .values()
                    .noneMatch(v -> v.mentions(j.atom()) && v.mentions(k.atom())));
  }

  private static Optional<Outline.Operand> factorOf(
      AffineNest nest, Step step, Outline.Term term, List<Axis> with, Axis without) {
    return term.factors().stream()
        .filter(factor -> axesOf(nest, step, factor).containsAll(with))
        .filter(factor -> !axesOf(nest, step, factor).contains(without))
        .findFirst();
  }

  private static List<Axis> axesOf(AffineNest nest, Step step, Outline.Operand operand) {
    return nest.scopeOf(step).keeping(operand.mentions()).axes(step);
  }

  /** Whether it rises, and each bound on it is a bound on it alone. */
  private static boolean hasPlainBounds(Axis axis, Step step) {
    return axis.order().equals(Poly.of(axis.atom()))
        && step.domain().conjuncts().stream()
            .allMatch(
                bound ->
                    bound
                        .slack()
                        .flatMap(slack -> slack.coefficientOf(axis.atom()))
                        .filter(factor -> factor.constant().abs().compareTo(BigInteger.ONE) <= 0)
                        .isPresent());
  }

  /** Whether an axis goes along the rows of what an operand reads, or of the total. */
  static boolean walksRows(Step step, Outline.Operand operand, Axis axis) {
    boolean total = step.accumulation().orElseThrow().targets().contains(operand);
    return step.touches().stream()
        .filter(touch -> total ? touch.total() : operand.range().contains(touch.offset()))
        .filter(touch -> !touch.subscripts().isEmpty())
        .flatMap(touch -> touch.subscripts().get(touch.subscripts().size() - 1).stream())
        .anyMatch(last -> last.mentions(axis.atom()));
  }

  long bytes() {
    return step.accumulation().orElseThrow().type().bytes();
  }

  String type() {
    return step.accumulation().orElseThrow().typeName();
  }

  /** The columns that the core takes at once. */
  int slice() {
    return (int) (Blocks.SLICE_BYTES / bytes());
  }

  /** The bounds that an axis has, given i. */
  Condition boundsOf(Axis axis) {
    return step.domain().select(bound -> bound.mentions(axis.atom()::equals));
  }

  /** When a touch happens, within the product. Blocks start at the low ends of their axes. */
  List<Tick> ticks(Touch touch) {
    boolean packed =
        !touch.total()
            && terms.stream().anyMatch(term -> term.y().range().contains(touch.offset()));
    List<Tick> ticks = new ArrayList<>();
    ticks.add(inOrder(blockOf(j, blocks.width())));
    ticks.add(inOrder(blockOf(k, blocks.depth())));
    ticks.add(inOrder(packed ? Poly.ZERO : Poly.ONE));
    if (!packed) {
      ticks.add(new Tick(i.order(), Promise.AT_ONCE));
      ticks.add(new Tick(j.order(), Promise.AT_ONCE));
      ticks.add(inOrder(touch.total() ? Poly.ONE : Poly.ZERO));
      ticks.add(inOrder(k.order()));
    }
    return ticks;
  }

  private static Poly blockOf(Axis axis, int size) {
    return Arithmetic.floor(axis.order().minus(axis.low()), BigInteger.valueOf(size));
  }

  private static Tick inOrder(Poly value) {
    return new Tick(value, Promise.IN_ORDER);
  }
}
