package heddle.symbolic;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A product of atoms. Monomials are ordered by falling degree, and then by name. */
public final class Monomial implements Comparable<Monomial> {
  public static final Monomial ONE = new Monomial(List.of());

  private final List<Atom> factors;
  private final String key;
  private @Nullable Interval range;

  Monomial(List<Atom> factors) {
    this.factors =
        factors.size() < 2
            ? factors
            : factors.stream().sorted(Comparator.comparing(Atom::key)).toList();
    this.key =
        factors.size() == 1
            ? factors.get(0).key()
            : this.factors.stream().map(Atom::key).collect(joining("*"));
  }

  public List<Atom> factors() {
    return factors;
  }

  public int degree() {
    return factors.size();
  }

  Monomial times(Monomial other) {
    if (degree() == 0 || other.degree() == 0) {
      return degree() == 0 ? other : this;
    }
    return new Monomial(Stream.concat(factors.stream(), other.factors.stream()).toList());
  }

  /** The quotient, if the divisor divides this. */
  public Optional<Monomial> dividedBy(Monomial divisor) {
    if (divisor.degree() == 0 || divisor.degree() > degree()) {
      return divisor.degree() == 0 ? Optional.of(this) : Optional.empty();
    }
    List<Atom> rest = new ArrayList<>(factors);
    return divisor.factors.stream().allMatch(rest::remove)
        ? Optional.of(new Monomial(List.copyOf(rest)))
        : Optional.empty();
  }

  public Interval range() {
    Interval known = range;
    if (known == null) {
      known = factors.stream().map(Atom::range).reduce(Interval::times).orElse(Interval.of(1, 1));
      range = known;
    }
    return known;
  }

  @Override
  public int compareTo(Monomial other) {
    return degree() != other.degree() ? other.degree() - degree() : key.compareTo(other.key);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Monomial monomial && key.equals(monomial.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  @Override
  public String toString() {
    return key;
  }
}
