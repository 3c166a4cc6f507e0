package heddle.symbolic;

import static com.google.common.base.Preconditions.checkState;

import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Expression.Prefix;
import heddle.syntax.Syntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Spells symbolic values as C. Sums and products are computed in {@code long long} unless they are
 * known to fit an {@code int}. Whoever evaluates the text must first rule out values too large for
 * that, division by zero, and loads that aren't safe.
 */
public final class Speller {
  /** The type in which arithmetic is spelled. */
  public enum Style {
    /** Exact, in a type wide enough. */
    CODE,
    /** In {@code int}, for one who knows that nothing overflows there. */
    NARROW,
    /** In {@code double}, for estimates. */
    ESTIMATE,
    /** Without casts or suffixes, for people to read. */
    PROSE
  }

  private static final Interval INT = Interval.ofBits(32, true);
  private static final Expression ZERO = Expression.of(0);

  private final Syntax syntax;
  private final Predicate<Condition> known;
  private final Style style;

  /**
   * A speller.
   *
   * @param known says whether a condition surely holds where the text is evaluated
   */
  public Speller(Syntax syntax, Predicate<Condition> known, Style style) {
    this.syntax = syntax;
    this.known = known;
    this.style = style;
  }

  public Expression spell(Condition condition) {
    if (condition.isTrue() || condition.isFalse()) {
      return Expression.of(condition.isTrue() ? 1 : 0);
    }
    if (condition instanceof Condition.All all) {
      return Expression.join("&&", all.parts().stream().map(this::spell).toList());
    }
    if (condition instanceof Condition.Any any) {
      return Expression.join("||", any.parts().stream().map(this::spell).toList());
    }
    Sides sides = Sides.of((Condition.Comparison) condition);
    boolean cast = !sides.areComparable();
    return new Binary(side(sides.left(), cast), sides.operator(), side(sides.right(), cast));
  }

  private Expression withoutBranches(Condition condition) {
    if (condition instanceof Condition.All all) {
      return Expression.join("&", all.parts().stream().map(this::withoutBranches).toList());
    }
    return condition instanceof Condition.Any any
        ? Expression.join("|", any.parts().stream().map(this::withoutBranches).toList())
        : spell(condition);
  }

  private Expression side(Poly value, boolean cast) {
    return cast ? signed(value) : spell(value);
  }

  public Expression spell(Poly value) {
    return value.asAtom().map(this::spell).orElseGet(() -> sum(value, isWide(value)));
  }

  /** The value in a signed type, so that it mixes with others. */
  private Expression signed(Poly value) {
    return isUnsigned(value) && style == Style.CODE ? widened(spell(value)) : spell(value);
  }

  private boolean isWide(Poly value) {
    if (style != Style.CODE || value.isConstant()) {
      return style == Style.ESTIMATE;
    }
    boolean oneStep = value.withoutConstant().asAtom().isPresent();
    return !(oneStep
        && value.factors().stream().noneMatch(atom -> isUnsigned(Poly.of(atom)))
        && (value.factors().stream().anyMatch(Speller::isLong)
            || known.test(Condition.within(value, INT))));
  }

  /** A sum with common factors taken out. If it is wide, no operation in it is done in int. */
  private Expression sum(Poly value, boolean wide) {
    if (value.isConstant()) {
      return number(value.constant(), false);
    }
    List<Summand> summands = new ArrayList<>();
    Poly rest = value;
    for (Optional<Atom> common = commonFactor(rest);
        common.isPresent();
        common = commonFactor(rest)) {
      Poly.Division division = rest.dividedBy(Poly.of(common.get()));
      Expression factor = signed(Poly.of(common.get()));
      summands.add(
          new Summand(new Binary(sum(division.quotient(), wide), "*", factor), false, wide));
      rest = division.remainder();
    }
    rest.terms().forEach((term, factor) -> summands.add(product(term, factor, wide)));
    summands.sort(Comparator.comparing(Summand::negative));
    Summand first = summands.get(0);
    Expression sum = first.magnitude();
    boolean secondIsWide = summands.size() > 1 && summands.get(1).wide();
    if (wide && !first.wide() && (first.negative() || !secondIsWide)) {
      sum = widened(sum);
    }
    sum = first.negative() ? new Prefix("-", sum) : sum;
    for (Summand next : summands.subList(1, summands.size())) {
      sum = new Binary(sum, next.negative() ? "-" : "+", next.magnitude());
    }
    return sum;
  }

  private record Summand(Expression magnitude, boolean negative, boolean wide) {}

  /** The atom in most terms; of two, one that is subtracted, as in {@code (rows - 1) * ld}. */
  private static Optional<Atom> commonFactor(Poly value) {
    Function<Atom, Poly> cofactor = atom -> value.dividedBy(Poly.of(atom)).quotient();
    return value.factors().stream()
        .filter(atom -> cofactor.apply(atom).terms().size() > 1)
        .max(
            Comparator.<Atom>comparingInt(atom -> cofactor.apply(atom).terms().size())
                .thenComparing(atom -> cofactor.apply(atom).constant().signum() <= 0));
  }

  private Summand product(Monomial term, BigInteger factor, boolean wide) {
    List<Expression> factors = new ArrayList<>();
    boolean literal =
        term.degree() == 0 || factor.abs().bitLength() > 1 || (wide && term.degree() > 1);
    if (literal) {
      factors.add(number(factor.abs(), wide));
    }
    term.factors().forEach(atom -> factors.add(signed(Poly.of(atom))));
    boolean widened = style == Style.CODE && !literal && isLongOrCast(term.factors().get(0));
    return new Summand(
        Expression.join("*", factors), factor.signum() < 0, (literal && wide) || widened);
  }

  private static boolean isLongOrCast(Atom atom) {
    return isLong(atom) || isUnsigned(Poly.of(atom));
  }

  private Expression number(BigInteger value, boolean wide) {
    if (style == Style.CODE && value.equals(BigInteger.valueOf(Long.MIN_VALUE))) {
      return new Binary(number(value.add(BigInteger.ONE), true), "-", Expression.of(1));
    }
    if (value.signum() < 0) {
      return new Prefix("-", number(value.negate(), wide));
    }
    String suffix =
        switch (style) {
          case CODE -> value.bitLength() > 63 ? "ULL" : wide ? "LL" : "";
          case ESTIMATE -> wide || value.bitLength() > 31 ? ".0" : "";
          case NARROW, PROSE -> "";
        };
    return Expression.of(value + suffix);
  }

  private Expression widened(Expression value) {
    return new Prefix(style == Style.ESTIMATE ? "(double)" : "(long long)", value);
  }

  /** Whether C would see an unsigned type after promotion. */
  static boolean isUnsigned(Poly value) {
    return value.asAtom().filter(atom -> !isComputed(atom)).stream()
        .anyMatch(atom -> atom.range().isNonNegative() && atom.range().high().bitLength() > 31);
  }

  private static boolean isLong(Atom atom) {
    if (atom instanceof Atom.Operation operation) {
      return operation.operator() == Atom.Operator.MIN || operation.operator() == Atom.Operator.MAX;
    }
    return atom instanceof Atom.Choice || atom.range().low().bitLength() > 32;
  }

  static boolean isComputed(Atom atom) {
    return atom instanceof Atom.Operation || atom instanceof Atom.Choice;
  }

  /** The pointer to a base's first element. */
  public Expression pointerTo(Base base) {
    return places().pointerTo(base);
  }

  /** The scalar at an address. In prose, the element that holds it will do. */
  public Expression place(Address address, long bytes) {
    return places().place(address, bytes);
  }

  private Places places() {
    return new Places(exact(), syntax, exact().style);
  }

  /** Even in an estimate, subscripts and the operands of integer operations are integers. */
  private Speller exact() {
    return style == Style.ESTIMATE ? new Speller(syntax, known, Style.CODE) : this;
  }

  Expression unnamed() {
    checkState(style == Style.PROSE, "a value has no name in the source");
    return Expression.of("?");
  }

  private Expression spell(Atom atom) {
    return atom.accept(new Atoms());
  }

  private final class Atoms implements Atom.Visitor<Expression> {
    @Override
    public Expression entry(Atom.Entry atom) {
      return Expression.of(atom.variable().name());
    }

    @Override
    public Expression macro(Atom.Macro atom) {
      return Expression.of(atom.symbol().spelling());
    }

    @Override
    public Expression extent(Atom.Extent atom) {
      Expression array = places().subscriptable(atom.base());
      for (int i = 0; i < atom.dimension(); i++) {
        array = new Expression.Index(array, ZERO);
      }
      return new Binary(
          new Prefix("sizeof ", array),
          "/",
          new Prefix("sizeof ", new Expression.Index(array, ZERO)));
    }

    @Override
    public Expression location(Atom.Location atom) {
      return pointerTo(atom.base());
    }

    @Override
    public Expression distance(Atom.Distance atom) {
      String cast = style == Style.PROSE ? "(char *)" : "(__INTPTR_TYPE__)";
      return new Binary(
          new Prefix(cast, pointerTo(atom.to())), "-", new Prefix(cast, pointerTo(atom.from())));
    }

    @Override
    public Expression local(Atom.Local atom) {
      return Expression.of(atom.name());
    }

    @Override
    public Expression counter(Atom.Counter atom) {
      return unnamed();
    }

    @Override
    public Expression unknown(Atom.Unknown atom) {
      return unnamed();
    }

    @Override
    public Expression load(Atom.Load atom) {
      return place(atom.address(), atom.type().bytes());
    }

    @Override
    public Expression operation(Atom.Operation atom) {
      Speller exact = exact();
      Expression a = exact.signed(atom.left());
      Expression b = exact.signed(atom.right());
      return switch (atom.operator()) {
        case MIN -> call("min", a, b);
        case MAX -> call("max", a, b);
        case DIVIDE -> new Binary(a, "/", b);
        case REMAINDER -> new Binary(a, "%", b);
        case SHIFT -> new Binary(exact.number(BigInteger.ONE, true), "<<", b);
        case FLOOR ->
            known.test(Condition.nonNegative(atom.left()))
                ? new Binary(a, "/", b)
                : call("floor", a, b);
      };
    }

    /** A function names each operand once, and has no branch, which Clang 19 dies of in a map. */
    private Expression call(String name, Expression... operands) {
      return new Expression.Call(style == Style.PROSE ? name : "heddle_" + name, List.of(operands));
    }

    @Override
    public Expression choice(Atom.Choice atom) {
      Speller exact = exact();
      Expression then = exact.signed(atom.then());
      Expression otherwise = exact.signed(atom.otherwise());
      return style == Style.PROSE
          ? new Expression.Conditional(spell(atom.test()), then, otherwise)
          : call("pick", exact.withoutBranches(atom.test()), then, otherwise);
    }

    @Override
    public Expression wrap(Atom.Wrap atom) {
      String name =
          switch (atom.bits()) {
            case 8 -> "char";
            case 16 -> "short";
            case 32 -> "int";
            default -> "long long";
          };
      return new Prefix(
          "(" + (atom.signed() ? "signed " : "unsigned ") + name + ")",
          exact().spell(atom.value()));
    }
  }
}
