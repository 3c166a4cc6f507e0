package heddle.symbolic;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import heddle.syntax.CType;
import heddle.syntax.Syntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The scalar that an address names, as C would write it: {@code base[s]...[t]} and then members.
 *
 * @param path what follows the subscripts: members, and subscripts of member arrays
 */
public record Selection(List<Poly> subscripts, List<Selector> path, CType type) {
  /** The length of a vector: a {@code size_t}, of which memory can fill only so many bits. */
  private static final CType SIZE = new CType.Integral(8, 46, false);

  /** Whether it ends in a vector's accessor of this name. */
  public boolean endsIn(String accessor) {
    return !path.isEmpty() && Iterables.getLast(path).equals(new Accessor(accessor));
  }

  /** One step into a struct. */
  public sealed interface Selector {}

  /** {@code .name}. */
  public record Member(CType.Member member) implements Selector {}

  /** {@code .data()} or {@code .size()} of a vector, which stand for its first two pointers. */
  public record Accessor(String name) implements Selector {}

  /** {@code [index]}. */
  public record Element(Poly index) implements Selector {}

  /** Finds the scalar of the given size at an address, if the declared types put one there. */
  public static Optional<Selection> at(Address address, long bytes, Syntax syntax) {
    Shape shape = address.base().shape();
    Poly.Division split = split(address.bytes(), shape.elementBytes());
    List<Poly> subscripts = new ArrayList<>(address.rows());
    subscripts.add(split.quotient());
    List<Selector> path = new ArrayList<>();
    CType type = shape.element();
    Poly rest = split.remainder();
    while (type instanceof CType.Struct || type instanceof CType.Array) {
      if (type instanceof CType.Array array) {
        split = split(rest, Math.max(1, array.element().bytes()));
        path.add(new Element(split.quotient()));
        type = array.element();
        rest = split.remainder();
        continue;
      }
      long offset = rest.constant().longValue();
      Optional<CType.Member> member =
          requireNonNull(syntax.members().getOrDefault(((CType.Struct) type).key(), List.of()))
              .stream()
              .filter(m -> m.offset() <= offset && offset < m.offset() + m.type().bytes())
              .findFirst();
      if (member.isEmpty()) {
        return Optional.empty();
      }
      path.add(new Member(member.get()));
      type = member.get().type();
      rest = rest.plus(-member.get().offset());
    }
    if (type instanceof CType.Vector vector && (rest.isZero() || rest.equals(Poly.of(bytes)))) {
      path.add(new Accessor(rest.isZero() ? "data" : "size"));
      type = rest.isZero() ? new CType.Pointer(vector.bytes() / 3, vector.element()) : SIZE;
      rest = Poly.ZERO;
    }
    return rest.isZero() && type.bytes() == bytes
        ? Optional.of(new Selection(List.copyOf(subscripts), List.copyOf(path), type))
        : Optional.empty();
  }

  private static Poly.Division split(Poly offset, long stride) {
    Poly whole =
        offset
            .withoutConstant()
            .dividedBy(Poly.of(stride))
            .quotient()
            .plus(Poly.of(Arithmetic.floor(offset.constant(), BigInteger.valueOf(stride))));
    return new Poly.Division(whole, offset.minus(whole.times(stride)));
  }
}
