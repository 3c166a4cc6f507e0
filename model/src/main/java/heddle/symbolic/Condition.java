package heddle.symbolic;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A formula over polynomials, with its negations pushed down to the comparisons. */
public sealed interface Condition {

  /** How a {@link Comparison} holds its value against zero. */
  enum Relation {
    AT_LEAST,
    EQUAL,
    UNEQUAL
  }

  /** {@code value >= 0}, {@code value == 0} or {@code value != 0}, in lowest terms. */
  record Comparison(Poly value, Relation relation) implements Condition {
    @Override
    public Condition not() {
      return switch (relation) {
        case AT_LEAST -> less(value, Poly.ZERO);
        case EQUAL -> new Comparison(value, Relation.UNEQUAL);
        case UNEQUAL -> new Comparison(value, Relation.EQUAL);
      };
    }

    @Override
    public Condition mapValues(UnaryOperator<Poly> change) {
      Poly changed = change.apply(value);
      return switch (relation) {
        case AT_LEAST -> nonNegative(changed);
        case EQUAL -> zero(changed);
        case UNEQUAL -> zero(changed).not();
      };
    }

    @Override
    public Stream<Poly> values() {
      return Stream.of(value);
    }

    @Override
    public String key() {
      return value + " " + relation + " 0";
    }

    // These two run more often than any other code, and a record's own are slow until optimized.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Comparison same
          && relation == same.relation
          && value.equals(same.value);
    }

    @Override
    public int hashCode() {
      return value.hashCode();
    }
  }

  /** A conjunction. */
  record All(List<Condition> parts) implements Condition {
    @Override
    public Condition not() {
      return any(Lists.transform(parts, Condition::not));
    }

    @Override
    public Condition mapValues(UnaryOperator<Poly> change) {
      return all(parts.stream().map(part -> part.mapValues(change)).toList());
    }

    @Override
    public Stream<Poly> values() {
      return parts.stream().flatMap(Condition::values);
    }

    @Override
    public String key() {
      return parts.stream().map(Condition::key).collect(joining(",", "all(", ")"));
    }
  }

  /** A disjunction. */
  record Any(List<Condition> parts) implements Condition {
    @Override
    public Condition not() {
      return all(Lists.transform(parts, Condition::not));
    }

    @Override
    public Condition mapValues(UnaryOperator<Poly> change) {
      return any(parts.stream().map(part -> part.mapValues(change)).toList());
    }

    @Override
    public Stream<Poly> values() {
      return parts.stream().flatMap(Condition::values);
    }

    @Override
    public String key() {
      return parts.stream().map(Condition::key).collect(joining(",", "any(", ")"));
    }
  }

  Condition not();

  Condition mapValues(UnaryOperator<Poly> change);

  /** The polynomials that it compares with zero. */
  Stream<Poly> values();

  /** A name that only equal conditions share. */
  String key();

  default Condition map(Function<Atom, Poly> rewrite) {
    return mapValues(value -> value.map(rewrite));
  }

  default boolean isTrue() {
    return this instanceof All all && all.parts().isEmpty();
  }

  default boolean isFalse() {
    return this instanceof Any any && any.parts().isEmpty();
  }

  default Condition and(Condition other) {
    return all(List.of(this, other));
  }

  default Condition or(Condition other) {
    return any(List.of(this, other));
  }

  default List<Condition> conjuncts() {
    return this instanceof All all ? all.parts() : List.of(this);
  }

  /** The conjunction of the conjuncts that pass a test. */
  default Condition select(Predicate<Condition> test) {
    return all(conjuncts().stream().filter(test).toList());
  }

  /** The conjuncts that another condition doesn't have. */
  default Condition without(Condition other) {
    Set<Condition> known = new HashSet<>(other.conjuncts());
    return select(part -> !known.contains(part));
  }

  default Stream<Atom> atoms() {
    return values().flatMap(value -> value.atoms().stream()).distinct();
  }

  default boolean mentions(Predicate<Atom> test) {
    return values().anyMatch(value -> value.mentions(test));
  }

  default boolean variesIn(int loop) {
    return values().anyMatch(value -> value.variesIn(loop));
  }

  /** The p of {@code p >= 0}, if this is such an inequality. */
  default Optional<Poly> slack() {
    return this instanceof Comparison comparison && comparison.relation() == Relation.AT_LEAST
        ? Optional.of(comparison.value())
        : Optional.empty();
  }

  static Condition always() {
    return new All(List.of());
  }

  static Condition never() {
    return new Any(List.of());
  }

  static Condition nonNegative(Poly value) {
    if (value.range().isNonNegative() || value.range().high().signum() < 0) {
      return value.range().isNonNegative() ? always() : never();
    }
    BigInteger content = value.content();
    return new Comparison(
        content.equals(BigInteger.ONE)
            ? value
            : value.withCoefficients(coefficient -> Arithmetic.floor(coefficient, content)),
        Relation.AT_LEAST);
  }

  static Condition zero(Poly value) {
    if (value.isConstant()) {
      return value.isZero() ? always() : never();
    }
    BigInteger content = value.content();
    if (!value.range().contains(Interval.of(0, 0))
        || value.constant().remainder(content).signum() != 0) {
      return never();
    }
    if (value.asAtom().orElse(null) instanceof Atom.Choice choice
        && choice.then().isConstant()
        && choice.otherwise().isZero()) {
      return choice.test().not();
    }
    BigInteger divisor = value.leadingSign() < 0 ? content.negate() : content;
    return new Comparison(value.withCoefficients(factor -> factor.divide(divisor)), Relation.EQUAL);
  }

  static Condition atMost(Poly a, Poly b) {
    return nonNegative(b.minus(a));
  }

  static Condition less(Poly a, Poly b) {
    return nonNegative(b.minus(a).plus(-1));
  }

  static Condition equal(Poly a, Poly b) {
    return zero(a.minus(b));
  }

  static Condition within(Poly value, Interval range) {
    return atMost(Poly.of(range.low()), value).and(atMost(value, Poly.of(range.high())));
  }

  static Condition all(Collection<Condition> parts) {
    Set<Condition> flat = new LinkedHashSet<>();
    for (Condition part : parts) {
      if (part.isFalse()) {
        return part;
      }
      flat.addAll(part.conjuncts());
    }
    return flat.size() == 1 ? flat.iterator().next() : new All(List.copyOf(flat));
  }

  static Condition any(Collection<Condition> parts) {
    List<Condition> flat =
        parts.stream()
            .flatMap(part -> part instanceof Any any ? any.parts().stream() : Stream.of(part))
            .distinct()
            .toList();
    if (flat.contains(always())) {
      return always();
    }
    return flat.size() == 1 ? flat.get(0) : new Any(flat);
  }
}
