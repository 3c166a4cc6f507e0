package heddle.memory;

import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * The rows that an array's elements point to, as in {@code double **a} or a vector of vectors.
 *
 * @param holder the array
 * @param field where each of its elements has the pointer, in bytes
 * @param owned whether each row is a vector's, and so shares nothing with another
 */
public record RowTable(Base holder, Poly field, CType type, boolean owned) {
  /** The table that a base would be a row of. */
  public static Optional<RowTable> of(Base base) {
    if (!(base instanceof Base.Loaded row) || !row.address().rows().isEmpty()) {
      return Optional.empty();
    }
    Base holder = row.address().base();
    long size = holder.shape().elementBytes();
    return Optional.of(row.address().bytes())
        .filter(any -> size > 0)
        .map(bytes -> bytes.minus(indexOf(row).times(size)))
        .filter(Poly::isConstant)
        .map(field -> new RowTable(holder, field, row.type(), row.owned()));
  }

  /** Which of its table's rows a base is. */
  public static Poly indexOf(Base.Loaded row) {
    return Arithmetic.floor(
        row.address().bytes(), BigInteger.valueOf(row.address().base().shape().elementBytes()));
  }

  public Base row(Poly index) {
    Poly bytes = index.times(holder.shape().elementBytes()).plus(field);
    return new Base.Loaded(new Address(holder, List.of(), bytes), type, owned);
  }

  public boolean has(Base base) {
    return of(base).equals(Optional.of(this));
  }

  /** A name that only equal tables share. */
  public String key() {
    return holder.key() + "[]+" + field + type;
  }
}
