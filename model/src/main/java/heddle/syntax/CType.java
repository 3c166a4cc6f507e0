package heddle.syntax;

/** A C type, with typedefs and qualifiers resolved. */
public sealed interface CType {
  /** The size in bytes, or -1 if it isn't a constant. */
  long bytes();

  /** An integer, a character or an enumeration. {@code _Bool} has 1 bit and 1 byte. */
  record Integral(long bytes, int bits, boolean signed) implements CType {}

  /** A real floating-point type. */
  record Floating(long bytes) implements CType {}

  /** A pointer, or a parameter that is declared as an array. */
  record Pointer(long bytes, CType target) implements CType {}

  /**
   * An array.
   *
   * @param length the number of elements, or -1 if it is variable or not given
   * @param variable whether this dimension's length is set at run time
   */
  record Array(long bytes, CType element, long length, boolean variable) implements CType {}

  /** A struct or a class. Its members are in {@link Syntax#members}, under {@code key}. */
  record Struct(long bytes, String key) implements CType {}

  /** Anything else: void, a union, a function, a complex number, a vector, a C++ reference. */
  record Other(long bytes) implements CType {}

  /** A public, named member of a struct that isn't a bit-field. */
  record Member(String name, long offset, CType type) {}
}
