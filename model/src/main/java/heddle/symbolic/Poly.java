package heddle.symbolic;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A polynomial with integer coefficients over {@link Atom}s. Nothing in it wraps or overflows. */
public final class Poly {
  public static final Poly ZERO = of(0);
  public static final Poly ONE = of(1);

  private final SortedMap<Monomial, BigInteger> terms;

  // Computed when first asked for. Two threads would compute the same immutable values.
  private @Nullable String key;
  private @Nullable Interval range;
  private @Nullable ImmutableSet<Atom> atoms;

  private Poly(SortedMap<Monomial, BigInteger> terms) {
    terms.values().removeIf(coefficient -> coefficient.signum() == 0);
    this.terms = Collections.unmodifiableSortedMap(terms);
  }

  public static Poly of(long value) {
    return of(BigInteger.valueOf(value));
  }

  public static Poly of(BigInteger value) {
    return of(value, Monomial.ONE);
  }

  public static Poly of(Atom atom) {
    return of(BigInteger.ONE, new Monomial(List.of(atom)));
  }

  public static Poly of(BigInteger coefficient, Monomial monomial) {
    SortedMap<Monomial, BigInteger> terms = new TreeMap<>();
    terms.put(monomial, coefficient);
    return new Poly(terms);
  }

  /** The terms, highest degree first. No coefficient is zero. */
  public SortedMap<Monomial, BigInteger> terms() {
    return terms;
  }

  public Poly plus(Poly other) {
    if (isZero() || other.isZero()) {
      return isZero() ? other : this;
    }
    SortedMap<Monomial, BigInteger> sum = new TreeMap<>(terms);
    other.terms.forEach((monomial, factor) -> sum.merge(monomial, factor, BigInteger::add));
    return new Poly(sum);
  }

  public Poly plus(long value) {
    return plus(of(value));
  }

  public Poly minus(Poly other) {
    return plus(other.negate());
  }

  public Poly negate() {
    return withCoefficients(BigInteger::negate);
  }

  public Poly times(long factor) {
    return times(BigInteger.valueOf(factor));
  }

  public Poly times(BigInteger factor) {
    return withCoefficients(factor::multiply);
  }

  public Poly times(Poly other) {
    if (isConstant() && constant().equals(BigInteger.ONE)) {
      return other;
    }
    SortedMap<Monomial, BigInteger> product = new TreeMap<>();
    terms.forEach(
        (left, a) ->
            other.terms.forEach(
                (right, b) -> product.merge(left.times(right), a.multiply(b), BigInteger::add)));
    return new Poly(product);
  }

  public Poly withCoefficients(UnaryOperator<BigInteger> change) {
    SortedMap<Monomial, BigInteger> changed = new TreeMap<>(terms);
    changed.replaceAll((monomial, coefficient) -> change.apply(coefficient));
    return new Poly(changed);
  }

  /** The sum of the terms that pass a test. */
  public Poly select(BiPredicate<Monomial, BigInteger> test) {
    SortedMap<Monomial, BigInteger> kept = new TreeMap<>(terms);
    kept.entrySet().removeIf(term -> !test.test(term.getKey(), term.getValue()));
    return new Poly(kept);
  }

  public int degree() {
    return terms.isEmpty() ? 0 : terms.firstKey().degree();
  }

  public boolean isConstant() {
    return degree() == 0;
  }

  public boolean isZero() {
    return terms.isEmpty();
  }

  /** The constant term. */
  public BigInteger constant() {
    return terms.getOrDefault(Monomial.ONE, BigInteger.ZERO);
  }

  public Poly withoutConstant() {
    return select((monomial, coefficient) -> monomial.degree() > 0);
  }

  /** The greatest common divisor of the coefficients, the constant term aside; 0 for a constant. */
  public BigInteger content() {
    BigInteger content = BigInteger.ZERO;
    for (Map.Entry<Monomial, BigInteger> term : terms.entrySet()) {
      if (term.getKey().degree() > 0 && !content.equals(BigInteger.ONE)) {
        content = content.gcd(term.getValue());
      }
    }
    return content;
  }

  /** The sign of the first coefficient. */
  public int leadingSign() {
    return terms.values().stream().findFirst().orElse(BigInteger.ZERO).signum();
  }

  /** The atom that this is, if it is nothing more. */
  public Optional<Atom> asAtom() {
    return terms.size() == 1 && degree() == 1 && terms.containsValue(BigInteger.ONE)
        ? Optional.of(terms.firstKey().factors().get(0))
        : Optional.empty();
  }

  /** The factor c of {@code c * atom + rest}, if neither c nor the rest mentions the atom. */
  public Optional<Poly> coefficientOf(Atom atom) {
    if (!mentions(atom)) {
      return Optional.of(ZERO);
    }
    Poly factor = dividedBy(of(atom)).quotient();
    return factor.mentions(atom) || minus(factor.times(of(atom))).mentions(atom)
        ? Optional.empty()
        : Optional.of(factor);
  }

  /** The outcome of a division: the dividend is {@code quotient * divisor + remainder}. */
  public record Division(Poly quotient, Poly remainder) {}

  /** Divides out every term that the divisor's first term divides. */
  public Division dividedBy(Poly divisor) {
    Monomial lead = divisor.terms.firstKey();
    BigInteger leadFactor = requireNonNull(divisor.terms.get(lead));
    Poly quotient = ZERO;
    Poly remainder = this;
    for (int round = 0; round <= degree(); round++) {
      SortedMap<Monomial, BigInteger> part = new TreeMap<>();
      remainder.terms.forEach(
          (monomial, factor) -> {
            if (factor.remainder(leadFactor).signum() == 0) {
              monomial.dividedBy(lead).ifPresent(rest -> part.put(rest, factor.divide(leadFactor)));
            }
          });
      if (part.isEmpty()) {
        break;
      }
      Poly found = new Poly(part);
      quotient = quotient.plus(found);
      remainder = remainder.minus(found.times(divisor));
    }
    return new Division(quotient, remainder);
  }

  /** The atoms that are factors of its terms. */
  public ImmutableSet<Atom> factors() {
    return terms.keySet().stream()
        .flatMap(monomial -> monomial.factors().stream())
        .collect(ImmutableSet.toImmutableSet());
  }

  /** Every atom in it, at any depth, each after those inside it. */
  public ImmutableSet<Atom> atoms() {
    ImmutableSet<Atom> known = atoms;
    if (known == null) {
      known = collect();
      atoms = known;
    }
    return known;
  }

  public boolean mentions(Atom atom) {
    return atoms().contains(atom);
  }

  public boolean mentions(Predicate<Atom> test) {
    return atoms().stream().anyMatch(test);
  }

  /** Whether it may change while the loop with this number runs. */
  public boolean variesIn(int loop) {
    return mentions(atom -> atom.loop() >= loop);
  }

  public Poly replace(Atom atom, Poly value) {
    return mentions(atom) ? map(other -> other.equals(atom) ? value : of(other)) : this;
  }

  /** The value in this build. */
  public Poly withPresentMacros() {
    return map(atom -> atom instanceof Atom.Macro macro ? of(macro.symbol().value()) : of(atom));
  }

  /** Rewrites every atom, from the inside out. */
  public Poly map(Function<Atom, Poly> rewrite) {
    Poly sum = ZERO;
    for (Map.Entry<Monomial, BigInteger> term : terms.entrySet()) {
      Poly product = of(term.getValue());
      for (Atom atom : term.getKey().factors()) {
        product = product.times(atom.map(rewrite));
      }
      sum = sum.plus(product);
    }
    return sum;
  }

  /** What the types of its atoms allow. */
  public Interval range() {
    Interval known = range;
    if (known == null) {
      known = bound();
      range = known;
    }
    return known;
  }

  private Interval bound() {
    return terms.entrySet().stream()
        .map(term -> term.getKey().range().times(Interval.of(term.getValue())))
        .reduce(Interval.of(0, 0), Interval::plus);
  }

  private ImmutableSet<Atom> collect() {
    ImmutableSet.Builder<Atom> all = ImmutableSet.builder();
    for (Atom atom : factors()) {
      atom.operands().forEach(operand -> all.addAll(operand.atoms()));
      all.add(atom);
    }
    return all.build();
  }

  private String spell() {
    StringJoiner text = new StringJoiner(" + ").setEmptyValue("0");
    terms.forEach(
        (monomial, factor) ->
            text.add(
                monomial.degree() == 0
                    ? factor.toString()
                    : (factor.equals(BigInteger.ONE) ? "" : factor + "*") + monomial));
    return text.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Poly poly && toString().equals(poly.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    String known = key;
    if (known == null) {
      known = spell();
      key = known;
    }
    return known;
  }
}
