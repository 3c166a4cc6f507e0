package heddle.symbolic;

import heddle.ir.MacroSymbol;
import heddle.syntax.CType;
import heddle.syntax.Variable;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An integer that polynomials treat as a variable. Compound ones are made by {@link Arithmetic},
 * which simplifies them.
 *
 * <p>Loops are numbered in the order in which they are entered. So seen from inside loop n, an atom
 * of a loop below n is fixed, and one of loop n or above changes.
 */
public sealed interface Atom {
  /** A name that only equal atoms share. */
  String key();

  Interval range();

  <R> R accept(Visitor<R> visitor);

  /** The values directly inside it. */
  default List<Poly> operands() {
    return List.of();
  }

  /** The loop whose every iteration gives it anew, or 0. */
  default int loop() {
    return 0;
  }

  /** Rewrites the atoms inside it, and then the result. */
  default Poly map(Function<Atom, Poly> rewrite) {
    return rewrite.apply(this);
  }

  private Poly rewritten(Poly rebuilt, Function<Atom, Poly> rewrite) {
    return rebuilt
        .asAtom()
        .filter(atom -> atom.getClass().equals(getClass()))
        .map(rewrite)
        .orElse(rebuilt);
  }

  /** A case for each kind of atom. */
  interface Visitor<R> {
    R entry(Entry atom);

    R macro(Macro atom);

    R extent(Extent atom);

    R location(Location atom);

    R distance(Distance atom);

    R local(Local atom);

    R counter(Counter atom);

    R unknown(Unknown atom);

    R load(Load atom);

    R operation(Operation atom);

    R choice(Choice atom);

    R wrap(Wrap atom);
  }

  /** The value that an integer variable has when the region starts. */
  record Entry(Variable variable, CType.Integral type) implements Atom {
    @Override
    public String key() {
      return variable.name() + "#" + variable.id();
    }

    @Override
    public Interval range() {
      return Interval.of(type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.entry(this);
    }
  }

  /** An integer macro, at whatever value a build gives it. */
  record Macro(String name, MacroSymbol symbol) implements Atom {
    @Override
    public String key() {
      return symbol.spelling() + "#" + name;
    }

    @Override
    public Interval range() {
      return Interval.of(symbol.type());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.macro(this);
    }
  }

  /** The declared length of a base's dimension, at whatever value a build gives it. */
  record Extent(Base base, int dimension) implements Atom {
    @Override
    public String key() {
      return "extent(" + base.key() + "," + dimension + ")";
    }

    @Override
    public Interval range() {
      return Interval.of(1, 1L << 48);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.extent(this);
    }
  }

  /** The address of a base, as a number. */
  record Location(Base base) implements Atom {
    @Override
    public String key() {
      return "&" + base.key();
    }

    @Override
    public Interval range() {
      return Interval.ofBits(64, false);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.location(this);
    }
  }

  /** How many bytes one base lies above another. */
  record Distance(Base from, Base to) implements Atom {
    @Override
    public String key() {
      return "distance(" + from.key() + "," + to.key() + ")";
    }

    @Override
    public Interval range() {
      return Interval.ofBits(58, true);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.distance(this);
    }
  }

  /** A {@code long long} variable that Heddle declares itself, for a count of elements. */
  record Local(String name) implements Atom {
    @Override
    public String key() {
      return name;
    }

    @Override
    public Interval range() {
      return Interval.ofBits(47, true);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.local(this);
    }
  }

  /**
   * How many iterations a loop has finished. No run lives to see 2^56 of them.
   *
   * @param second marks the other of two iterations that are being compared
   */
  record Counter(int loop, boolean second) implements Atom {
    @Override
    public String key() {
      return "%k" + loop + (second ? "'" : "");
    }

    @Override
    public Interval range() {
      return Interval.of(0, 1L << 56);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.counter(this);
    }
  }

  /** A value of which only the range is known. */
  record Unknown(int id, int loop, boolean second, Interval range) implements Atom {
    @Override
    public String key() {
      return "%u" + id + (second ? "'" : "");
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.unknown(this);
    }
  }

  /** An integer in memory that the region is taken not to write. */
  record Load(Address address, CType.Integral type) implements Atom {
    @Override
    public String key() {
      return (type.signed() ? "i" : "u") + type.bits() + "[" + address.key() + "]";
    }

    @Override
    public Interval range() {
      return Interval.of(type);
    }

    @Override
    public List<Poly> operands() {
      return address.parts();
    }

    @Override
    public Poly map(Function<Atom, Poly> rewrite) {
      return rewrite.apply(new Load(address.map(rewrite), type));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.load(this);
    }
  }

  /** What an {@link Operation} computes. */
  enum Operator {
    MIN,
    MAX,
    /** C's division, which rounds toward zero. */
    DIVIDE,
    /** C's remainder. */
    REMAINDER,
    /** Division by a positive constant, rounded down. */
    FLOOR,
    /** The left operand, 1, shifted left by the right one. */
    SHIFT
  }

  /** An operation that no polynomial expresses. */
  record Operation(Operator operator, Poly left, Poly right) implements Atom {
    @Override
    public String key() {
      return operator.name() + "(" + left + "," + right + ")";
    }

    @Override
    public Interval range() {
      return Arithmetic.range(operator, left.range(), right.range());
    }

    @Override
    public List<Poly> operands() {
      return List.of(left, right);
    }

    @Override
    public Poly map(Function<Atom, Poly> rewrite) {
      Poly rebuilt = Arithmetic.apply(operator, left.map(rewrite), right.map(rewrite));
      return ((Atom) this).rewritten(rebuilt, rewrite);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.operation(this);
    }
  }

  /** {@code test ? then : otherwise}. */
  record Choice(Condition test, Poly then, Poly otherwise) implements Atom {
    @Override
    public String key() {
      return "?(" + test.key() + "," + then + "," + otherwise + ")";
    }

    @Override
    public Interval range() {
      return then.range().union(otherwise.range());
    }

    @Override
    public List<Poly> operands() {
      return Stream.concat(test.values(), Stream.of(then, otherwise)).toList();
    }

    @Override
    public Poly map(Function<Atom, Poly> rewrite) {
      Poly rebuilt =
          Arithmetic.choose(test.map(rewrite), then.map(rewrite), otherwise.map(rewrite));
      return ((Atom) this).rewritten(rebuilt, rewrite);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.choice(this);
    }
  }

  /** A value reduced, modulo a power of two, into the range of an integer type. */
  record Wrap(Poly value, int bits, boolean signed) implements Atom {
    @Override
    public String key() {
      return (signed ? "i" : "u") + bits + "(" + value + ")";
    }

    @Override
    public Interval range() {
      return Interval.ofBits(bits, signed);
    }

    @Override
    public List<Poly> operands() {
      return List.of(value);
    }

    @Override
    public Poly map(Function<Atom, Poly> rewrite) {
      return ((Atom) this).rewritten(Arithmetic.wrap(value.map(rewrite), bits, signed), rewrite);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.wrap(this);
    }
  }
}
