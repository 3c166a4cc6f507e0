package heddle.loops;

import heddle.symbolic.Address;
import heddle.symbolic.Arithmetic;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;

/** What is known about the result of an instruction. */
sealed interface Value {
  /**
   * An integer whose bits equal {@code poly} modulo 2^bits.
   *
   * @param signed whether {@code poly} is exactly the bits read as a signed number
   * @param unsigned whether {@code poly} is exactly the bits read as an unsigned number
   */
  record Int(Poly poly, int bits, boolean signed, boolean unsigned) implements Value {
    static Int exact(Poly poly, int bits, boolean signed) {
      return new Int(poly, bits, signed, !signed);
    }

    static Int modular(Poly poly, int bits) {
      return new Int(poly, bits, false, false);
    }

    boolean isExact(boolean asSigned) {
      return (asSigned ? signed : unsigned)
          || (signed && poly.range().isNonNegative())
          || Interval.ofBits(bits, asSigned).contains(poly.range());
    }

    /** The number that the bits stand for. */
    Poly read(boolean asSigned) {
      return isExact(asSigned) ? poly : Arithmetic.wrap(poly, bits, asSigned);
    }
  }

  /** A one-bit integer. */
  record Truth(Condition condition) implements Value {}

  /**
   * A pointer.
   *
   * @param level the level of the base's shape that it points at; -1 for a whole array
   */
  record Pointer(Address address, int level, Route route) implements Value {
    static Pointer to(Base base) {
      return new Pointer(Address.of(base), base.shape().array() ? -1 : 0, Route.SUBSCRIPTS);
    }

    Pointer moved(Address to, Route by) {
      return new Pointer(to, level, route.compareTo(by) > 0 ? route : by);
    }
  }

  /** How a pointer was reached, from the most orderly to the least. */
  enum Route {
    /** By subscripts of declared arrays, which stay within their extents. */
    SUBSCRIPTS,
    /** By arithmetic that may leave its row. */
    ARITHMETIC,
    /** In a way that loses track of the offset, such as a cast to another array type. */
    RESHAPING
  }

  /** One of two pointers into different bases, as {@code std::max} returns. */
  record Either(Condition test, Pointer then, Pointer otherwise) implements Value {}

  /** The null pointer. */
  record Null() implements Value {}

  /** A value that can't affect an address: a floating-point number, a vector, an aggregate. */
  record Opaque() implements Value {}
}
