package heddle.solver;

import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A number for each atom, and conditions compiled to read them. Free atoms are set from outside,
 * and compound ones follow from their operands.
 */
final class Valuation {
  /** Keeps the numbers short. A larger shift may still be a solution, but isn't found. */
  private static final Interval EXPONENTS = Interval.of(0, 127);

  private final Map<Atom, Cell> cells = new HashMap<>();
  private final List<Cell> free = new ArrayList<>();
  private long steps;

  /** The number of one atom. */
  static final class Cell {
    final Interval range;

    /** The free cells that it follows from. */
    private final Set<Cell> sources = new LinkedHashSet<>();

    /** The cells that follow from it. */
    private final List<Cell> followers = new ArrayList<>();

    private @Nullable Supplier<BigInteger> rule;
    private @Nullable BigInteger number;

    private Cell(Interval range) {
      this.range = range;
    }

    BigInteger get() {
      if (number == null) {
        number = rule == null ? clamp(BigInteger.ZERO) : rule.get();
      }
      return number;
    }

    /** Sets a free cell to the nearest number in its range. */
    void set(BigInteger value) {
      number = clamp(value);
      for (Cell follower : followers) {
        follower.number = null;
      }
    }

    BigInteger clamp(BigInteger value) {
      return value.max(range.low()).min(range.high());
    }
  }

  /** A polynomial. */
  final class Sum {
    /** The free cells that it follows from. */
    final Set<Cell> sources = new LinkedHashSet<>();

    private final BigInteger[] coefficients;
    private final Cell[][] factors;

    private Sum(Poly poly) {
      coefficients = poly.terms().values().toArray(new BigInteger[0]);
      factors = new Cell[coefficients.length][];
      int term = 0;
      for (Monomial monomial : poly.terms().keySet()) {
        factors[term] = new Cell[monomial.degree()];
        for (int i = 0; i < monomial.degree(); i++) {
          factors[term][i] = cellOf(monomial.factors().get(i));
          sources.addAll(factors[term][i].sources);
        }
        term++;
      }
    }

    BigInteger get() {
      steps += coefficients.length;
      BigInteger sum = BigInteger.ZERO;
      for (int term = 0; term < coefficients.length; term++) {
        BigInteger product = coefficients[term];
        for (Cell factor : factors[term]) {
          product = product.multiply(factor.get());
        }
        sum = sum.add(product);
      }
      return sum;
    }
  }

  /** A condition. */
  sealed interface Test {
    boolean holds();

    /** The comparisons that keep it from holding. */
    Stream<Sign> obstacles();
  }

  /** A comparison with zero. */
  record Sign(Sum sum, Condition.Relation relation) implements Test {
    @Override
    public boolean holds() {
      int sign = sum.get().signum();
      return switch (relation) {
        case AT_LEAST -> sign >= 0;
        case EQUAL -> sign == 0;
        case UNEQUAL -> sign != 0;
      };
    }

    @Override
    public Stream<Sign> obstacles() {
      return holds() ? Stream.empty() : Stream.of(this);
    }
  }

  private record Junction(boolean needsAll, List<Test> parts) implements Test {
    @Override
    public boolean holds() {
      for (Test part : parts) {
        if (part.holds() != needsAll) {
          return !needsAll;
        }
      }
      return needsAll;
    }

    @Override
    public Stream<Sign> obstacles() {
      return holds() ? Stream.empty() : parts.stream().flatMap(Test::obstacles);
    }
  }

  Test compile(Condition condition) {
    if (condition instanceof Condition.Comparison comparison) {
      return new Sign(new Sum(comparison.value()), comparison.relation());
    }
    List<Condition> parts =
        condition instanceof Condition.Any any ? any.parts() : condition.conjuncts();
    return new Junction(
        condition instanceof Condition.All, parts.stream().map(this::compile).toList());
  }

  /** The free cells that a condition follows from. */
  Set<Cell> sourcesOf(Condition condition) {
    Set<Cell> sources = new LinkedHashSet<>();
    condition.values().forEach(value -> sources.addAll(new Sum(value).sources));
    return sources;
  }

  /** The free cells of all that was compiled. */
  List<Cell> free() {
    return free;
  }

  /** How many terms have been evaluated. */
  long steps() {
    return steps;
  }

  private Cell cellOf(Atom atom) {
    Cell known = cells.get(atom);
    if (known != null) {
      return known;
    }
    Cell cell = new Cell(atom.range());
    cell.rule = ruleOf(atom);
    if (cell.rule == null) {
      cell.sources.add(cell);
      free.add(cell);
    } else {
      atom.operands().forEach(operand -> cell.sources.addAll(new Sum(operand).sources));
      cell.sources.forEach(source -> source.followers.add(cell));
    }
    cells.put(atom, cell);
    return cell;
  }

  private @Nullable Supplier<BigInteger> ruleOf(Atom atom) {
    if (atom instanceof Atom.Choice choice) {
      Test test = compile(choice.test());
      Sum then = new Sum(choice.then());
      Sum otherwise = new Sum(choice.otherwise());
      return () -> (test.holds() ? then : otherwise).get();
    }
    if (atom instanceof Atom.Wrap wrap) {
      Sum value = new Sum(wrap.value());
      BigInteger low = wrap.range().low();
      BigInteger mask = wrap.range().high().subtract(low);
      return () -> value.get().subtract(low).and(mask).add(low);
    }
    if (atom instanceof Atom.Operation operation) {
      Sum left = new Sum(operation.left());
      Sum right = new Sum(operation.right());
      return () -> apply(operation.operator(), left.get(), right.get());
    }
    return null;
  }

  /** The axioms allow any result of a division by zero. */
  private static BigInteger apply(Atom.Operator operator, BigInteger a, BigInteger b) {
    return switch (operator) {
      case MIN -> a.min(b);
      case MAX -> a.max(b);
      case DIVIDE -> b.signum() == 0 ? b : a.divide(b);
      case REMAINDER -> b.signum() == 0 ? b : a.remainder(b);
      case FLOOR -> a.subtract(a.mod(b)).divide(b);
      case SHIFT -> a.shiftLeft(b.max(EXPONENTS.low()).min(EXPONENTS.high()).intValue());
    };
  }
}
