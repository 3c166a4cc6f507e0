package heddle.memory;

import heddle.solver.Prover;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Atom.Operator;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Symbolic range analysis. It removes the counters from the inside out: each is replaced by the end
 * of its range at which the value is least or greatest, and the condition that its range isn't
 * empty passes to the loops around it. Whatever it has to leave out makes the result inexact, and
 * only ever wider.
 */
public final class Ranges {
  /** Data of a type this narrow, such as a byte, is bounded by its type. */
  private static final int NARROW_BITS = 20;

  private final Prover prover;
  private final int region;
  private List<Condition> constraints;
  private boolean exact = true;

  private Ranges(Prover prover, int region, Condition domain) {
    this.prover = prover;
    this.region = region;
    this.constraints = domain.conjuncts();
  }

  /** Bounds a value over the iterations where a domain holds, in values fixed before a region. */
  public static Optional<Bounds> of(Poly value, Condition domain, int region, Prover prover) {
    return of(value, value, domain, region, prover);
  }

  /** Bounds {@code least} from below and {@code greatest} from above. */
  public static Optional<Bounds> of(
      Poly least, Poly greatest, Condition domain, int region, Prover prover) {
    Function<Atom, Poly> hide = hidingLoads(region);
    return new Ranges(prover, region, domain.map(hide)).bound(least.map(hide), greatest.map(hide));
  }

  /** Replaces each load that changes in the region by an unknown of the loop where it does. */
  private static Function<Atom, Poly> hidingLoads(int region) {
    Map<Atom, Poly> hidden = new HashMap<>();
    return atom -> {
      if (!(atom instanceof Atom.Load load) || !load.address().variesIn(region)) {
        return Poly.of(atom);
      }
      int loop = Poly.of(atom).atoms().stream().mapToInt(Atom::loop).max().orElse(region);
      Atom unknown = new Atom.Unknown(-1 - hidden.size(), loop, false, atom.range());
      return hidden.computeIfAbsent(atom, unused -> Poly.of(unknown));
    };
  }

  private Optional<Bounds> bound(Poly least, Poly greatest) {
    Optional<Poly> low = Optional.of(least);
    Optional<Poly> high = Optional.of(greatest);
    while (low.isPresent() && high.isPresent()) {
      Optional<Atom> innermost =
          Stream.concat(
                  Stream.of(low.get(), high.get()), constraints.stream().flatMap(Condition::values))
              .flatMap(value -> value.atoms().stream())
              .filter(atom -> atom.loop() >= region)
              .max(
                  Comparator.comparingInt(Atom::loop)
                      .thenComparing(atom -> atom instanceof Atom.Unknown)
                      .thenComparing(Atom::key));
      if (innermost.isEmpty()) {
        Condition when = Condition.all(constraints);
        Prover known = prover.assuming(when);
        return Optional.of(
            new Bounds(known.simplify(low.get()), known.simplify(high.get()), when, exact));
      }
      Sweep variable = new Sweep(innermost.get());
      low = variable.extreme(low.get(), false);
      high = variable.extreme(high.get(), true);
    }
    return Optional.empty();
  }

  /** {@code factor * x >= rest} for a lower limit, and {@code factor * x <= rest} for an upper. */
  private record Limit(Poly factor, Poly rest) {
    Poly roundedDown() {
      return factor.isConstant()
          ? Arithmetic.floor(rest, factor.constant())
          : Arithmetic.divide(rest, factor);
    }

    Poly roundedUp() {
      return new Limit(factor, rest.plus(factor).plus(-1)).roundedDown();
    }
  }

  /** One counter or unknown, at the moment of its removal from the constraints. */
  private final class Sweep {
    private final Atom atom;
    private Prover inside;
    private final List<Condition> used = new ArrayList<>();
    private final List<Limit> lower = new ArrayList<>();
    private final List<Limit> upper = new ArrayList<>();
    private final List<Condition> rest = new ArrayList<>();

    Sweep(Atom atom) {
      this.atom = atom;
      this.inside = prover.assuming(Condition.all(constraints));
      if (atom instanceof Atom.Counter) {
        lower.add(new Limit(Poly.ONE, Poly.ZERO));
      } else {
        exact = false;
      }
      constraints.forEach(this::sort);
      // What is proved from here on must hold all the way to the limits that were understood.
      this.inside = prover.assuming(Condition.all(rest)).assuming(Condition.all(used));
      exact &= !upper.isEmpty();
      for (Limit low : lower) {
        for (Limit high : upper) {
          rest.add(Condition.atMost(low.roundedUp().times(high.factor()), high.rest()));
        }
      }
      constraints = Condition.all(rest).conjuncts();
    }

    private void sort(Condition constraint) {
      if (!constraint.mentions(atom::equals)) {
        rest.add(constraint);
      } else if (!(constraint instanceof Condition.Comparison comparison)) {
        exact = false;
      } else if (comparison.relation() == Condition.Relation.UNEQUAL) {
        sortExclusion(comparison);
      } else {
        limit(comparison.value());
        if (comparison.relation() == Condition.Relation.EQUAL) {
          limit(comparison.value().negate());
        }
      }
    }

    /** {@code i != 0} is {@code i > 0} where i is never negative. */
    private void sortExclusion(Condition.Comparison unequal) {
      for (Poly side : List.of(unequal.value(), unequal.value().negate())) {
        if (atom instanceof Atom.Counter && inside.proves(Condition.nonNegative(side))) {
          limit(side.plus(-1));
          return;
        }
      }
      exact = false;
    }

    private void limit(Poly inequality) {
      for (Atom factor : inequality.factors()) {
        // `min(a, b) - i > 0` is two limits, each of which may be linear where the whole isn't.
        Poly weight = inequality.coefficientOf(factor).orElse(Poly.ZERO);
        if (isExtreme(factor)
            && Poly.of(factor).mentions(atom)
            && weight.isConstant()
            && weight.leadingSign()
                == (((Atom.Operation) factor).operator() == Operator.MIN ? 1 : -1)) {
          factor
              .operands()
              .forEach(side -> sort(Condition.nonNegative(inequality.replace(factor, side))));
          return;
        }
      }
      Poly slack =
          inequality.coefficientOf(atom).isPresent()
              ? inequality
              : othersOf(inequality).simplify(inequality);
      Poly factor = slack.coefficientOf(atom).orElse(Poly.ZERO);
      Poly others = slack.replace(atom, Poly.ZERO);
      if (factor.isConstant() && factor.leadingSign() > 0) {
        lower.add(new Limit(factor, others.negate()));
      } else if (!factor.isZero() && inside.proves(Condition.less(factor, Poly.ZERO))) {
        upper.add(new Limit(factor.negate(), others));
        rest.add(Condition.less(factor, Poly.ZERO));
      } else {
        exact = false;
        return;
      }
      used.add(Condition.nonNegative(slack));
    }

    private Prover othersOf(Poly slack) {
      return prover.assuming(
          Condition.all(constraints).select(part -> part.values().noneMatch(slack::equals)));
    }

    private Optional<Poly> end(boolean top) {
      Optional<Poly> stated =
          top
              ? upper.stream().map(Limit::roundedDown).reduce(Arithmetic::min)
              : lower.stream().map(Limit::roundedUp).reduce(Arithmetic::max);
      return stated
          .map(prover.assuming(Condition.all(constraints))::simplify)
          .or(() -> byType(atom, top));
    }

    /** The greatest or least value of a polynomial as the variable runs over its range. */
    Optional<Poly> extreme(Poly value, boolean greatest) {
      if (!value.mentions(atom)) {
        return Optional.of(value);
      }
      Optional<Atom> compound =
          value.factors().stream()
              .filter(factor -> !factor.equals(atom) && Poly.of(factor).mentions(atom))
              .filter(factor -> isExtreme(factor) || direction(factor).isEmpty())
              .findFirst();
      if (compound.isPresent()) {
        return split(value, compound.get(), greatest);
      }
      OptionalInt direction = direction(value);
      if (direction.isPresent()) {
        return end((direction.getAsInt() > 0) == greatest).map(end -> value.replace(atom, end));
      }
      if (value.coefficientOf(atom).isEmpty()) {
        return Optional.empty();
      }
      return combine(
          end(false).map(end -> value.replace(atom, end)),
          end(true).map(end -> value.replace(atom, end)),
          greatest);
    }

    /** Bounds a value by putting what a compound atom in it may be in that atom's place. */
    private Optional<Poly> split(Poly value, Atom compound, boolean greatest) {
      OptionalInt sign =
          value.coefficientOf(compound).map(this::signOf).orElse(OptionalInt.empty());
      if (sign.isEmpty()) {
        return Optional.empty();
      }
      boolean rising = sign.getAsInt() >= 0;
      if (isExtreme(compound)) {
        Atom.Operation operation = (Atom.Operation) compound;
        Poly a = value.replace(compound, operation.left());
        Poly b = value.replace(compound, operation.right());
        boolean isMax = (operation.operator() == Operator.MAX) == rising;
        Optional<Poly> ofA = extreme(a, greatest);
        Optional<Poly> ofB = extreme(b, greatest);
        if (isMax == greatest) {
          return combine(ofA, ofB, isMax);
        }
        // The greatest of a minimum is the minimum of the greatest only if both peak together.
        exact &=
            ofA.isPresent() && ofB.isPresent() && agree(direction(a), direction(b)).isPresent();
        return combine(ofA, ofB, isMax).or(() -> ofA).or(() -> ofB);
      }
      exact = false;
      if (compound instanceof Atom.Choice choice) {
        return combine(
            extreme(value.replace(compound, choice.then()), greatest),
            extreme(value.replace(compound, choice.otherwise()), greatest),
            greatest);
      }
      return envelope(compound, rising == greatest)
          .flatMap(limit -> extreme(value.replace(compound, limit), greatest));
    }

    private Optional<Poly> envelope(Atom compound, boolean top) {
      if (compound instanceof Atom.Operation operation
          && operation.operator() == Operator.REMAINDER
          && inside.proves(Condition.less(Poly.ZERO, operation.right()))) {
        Poly most = operation.right().plus(-1);
        boolean natural = inside.proves(Condition.nonNegative(operation.left()));
        return Optional.of(top ? most : natural ? Poly.ZERO : most.negate());
      }
      return byType(compound, top);
    }

    /** 1 if a value never falls as the variable rises, -1 if it never rises, 0 if both. */
    private OptionalInt direction(Poly value) {
      Poly plain = value;
      OptionalInt direction = OptionalInt.of(0);
      for (Atom factor : value.factors()) {
        if (!factor.equals(atom) && Poly.of(factor).mentions(atom)) {
          Optional<Poly> weight = value.coefficientOf(factor).filter(w -> !w.mentions(atom));
          if (weight.isEmpty()) {
            return OptionalInt.empty();
          }
          direction = agree(direction, times(signOf(weight.get()), direction(factor)));
          plain = plain.minus(weight.get().times(Poly.of(factor)));
        }
      }
      return agree(direction, signOf(plain.replace(atom, Poly.of(atom).plus(1)).minus(plain)));
    }

    private OptionalInt direction(Atom compound) {
      if (!(compound instanceof Atom.Operation operation)) {
        return OptionalInt.empty();
      }
      Poly left = operation.left();
      Poly right = operation.right();
      return switch (operation.operator()) {
        case MIN, MAX -> agree(direction(left), direction(right));
        case FLOOR -> direction(left);
        case DIVIDE ->
            right.mentions(atom) ? OptionalInt.empty() : times(signOf(right), direction(left));
        case SHIFT -> direction(right);
        case REMAINDER -> OptionalInt.empty();
      };
    }

    private OptionalInt signOf(Poly value) {
      if (value.isConstant()) {
        return OptionalInt.of(value.leadingSign());
      }
      if (inside.proves(Condition.nonNegative(value))) {
        return OptionalInt.of(1);
      }
      return inside.provesAtMost(value, Poly.ZERO) ? OptionalInt.of(-1) : OptionalInt.empty();
    }
  }

  private static boolean isExtreme(Atom atom) {
    return atom instanceof Atom.Operation operation
        && (operation.operator() == Operator.MIN || operation.operator() == Operator.MAX);
  }

  private static Optional<Poly> byType(Atom atom, boolean top) {
    BigInteger end = top ? atom.range().high() : atom.range().low();
    return end.bitLength() <= NARROW_BITS ? Optional.of(Poly.of(end)) : Optional.empty();
  }

  private static Optional<Poly> combine(Optional<Poly> a, Optional<Poly> b, boolean max) {
    return a.flatMap(x -> b.map(y -> max ? Arithmetic.max(x, y) : Arithmetic.min(x, y)));
  }

  private static OptionalInt agree(OptionalInt a, OptionalInt b) {
    return a.isEmpty() || b.isEmpty() || a.getAsInt() * b.getAsInt() < 0
        ? OptionalInt.empty()
        : OptionalInt.of(Integer.signum(a.getAsInt() + b.getAsInt()));
  }

  private static OptionalInt times(OptionalInt a, OptionalInt b) {
    return a.isEmpty() || b.isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(a.getAsInt() * b.getAsInt());
  }
}
