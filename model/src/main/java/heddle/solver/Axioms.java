package heddle.solver;

import heddle.symbolic.Arithmetic;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import java.math.BigInteger;
import java.util.List;

/** What compound atoms mean, as conditions, so that a solver can treat every atom as a variable. */
final class Axioms {
  private Axioms() {}

  /** The range of an atom. {@link Condition#within} would fold this to true. */
  static List<Condition> rangeOf(Atom atom) {
    Poly self = Poly.of(atom);
    return List.of(
        atLeastZero(self.minus(Poly.of(atom.range().low()))),
        atLeastZero(Poly.of(atom.range().high()).minus(self)));
  }

  static Condition meaningOf(Atom atom) {
    Poly self = Poly.of(atom);
    if (atom instanceof Atom.Choice choice) {
      return choice
          .test()
          .and(Condition.equal(self, choice.then()))
          .or(choice.test().not().and(Condition.equal(self, choice.otherwise())));
    }
    if (atom instanceof Atom.Wrap wrap) {
      BigInteger modulus = BigInteger.ONE.shiftLeft(wrap.bits());
      Poly turns = Arithmetic.floor(wrap.value().minus(Poly.of(wrap.range().low())), modulus);
      return Condition.equal(self, wrap.value().minus(turns.times(modulus)));
    }
    if (!(atom instanceof Atom.Operation operation)) {
      return Condition.always();
    }
    Poly a = operation.left();
    Poly b = operation.right();
    Condition isEither = Condition.equal(self, a).or(Condition.equal(self, b));
    return switch (operation.operator()) {
      case MIN -> Condition.atMost(self, a).and(Condition.atMost(self, b)).and(isEither);
      case MAX -> Condition.atMost(a, self).and(Condition.atMost(b, self)).and(isEither);
      case FLOOR -> below(a.minus(self.times(b)), b);
      case DIVIDE -> isRemainder(a.minus(self.times(b)), a, b);
      case SHIFT -> Condition.less(Poly.ZERO, self);
      case REMAINDER ->
          Condition.all(
              List.of(
                  isRemainder(self, a, b),
                  // The first two periods are linear, and settle rotations without the product.
                  below(a, b).not().or(Condition.equal(self, a)),
                  below(a.minus(b), b).not().or(Condition.equal(self, a.minus(b))),
                  Condition.zero(b)
                      .or(Condition.equal(self, a.minus(b.times(Arithmetic.divide(a, b)))))));
    };
  }

  private static Condition isRemainder(Poly rest, Poly a, Poly b) {
    Condition up = Condition.nonNegative(a);
    return Condition.any(
        List.of(
            up.and(below(rest, b)),
            up.not().and(below(rest.negate(), b)),
            up.and(below(rest, b.negate())),
            up.not().and(below(rest.negate(), b.negate())),
            Condition.zero(b)));
  }

  private static Condition below(Poly value, Poly limit) {
    return Condition.less(Poly.ZERO, limit)
        .and(Condition.nonNegative(value))
        .and(Condition.less(value, limit));
  }

  private static Condition atLeastZero(Poly value) {
    return new Condition.Comparison(value, Condition.Relation.AT_LEAST);
  }
}
