package heddle.solver;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Monomial;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.Map;

/** A decision procedure for integer arithmetic. It treats every atom as a free variable. */
public interface Solver {
  /** The same formula and budget of steps always get the same answer. */
  Answer solve(Condition formula, int steps);

  /** What a solver found. */
  sealed interface Answer {}

  /** The formula holds for these values. */
  record Example(ImmutableMap<Atom, BigInteger> values) implements Answer {
    /** The value of a polynomial, with 0 for each atom that the formula left free. */
    public BigInteger valueOf(Poly poly) {
      BigInteger sum = BigInteger.ZERO;
      for (Map.Entry<Monomial, BigInteger> term : poly.terms().entrySet()) {
        sum =
            sum.add(
                term.getKey().factors().stream()
                    .map(atom -> requireNonNull(values.getOrDefault(atom, BigInteger.ZERO)))
                    .reduce(term.getValue(), BigInteger::multiply));
      }
      return sum;
    }
  }

  /** The formula never holds. */
  record Impossible() implements Answer {}

  /** The solver ran out of steps. */
  record Undecided() implements Answer {}
}
