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
   * @param wrapped whether it is a {@code std::array}, which takes subscripts but doesn't decay
   */
  record Array(long bytes, CType element, long length, boolean variable, boolean wrapped)
      implements CType {
    /** A built-in array. */
    public Array(long bytes, CType element, long length, boolean variable) {
      this(bytes, element, length, variable, false);
    }
  }

  /** A C++ reference. {@code bytes} is the size of the pointer that holds it. */
  record Reference(long bytes, CType target) implements CType {}

  /**
   * A {@code std::vector} that is three pointers: its begin, its end and the end of its storage.
   */
  record Vector(long bytes, CType element) implements CType {}

  /** A struct or a class. Its members are in {@link Syntax#members}, under {@code key}. */
  record Struct(long bytes, String key) implements CType {}

  /** Anything else: void, a union, a function, a complex number, a SIMD vector. */
  record Other(long bytes) implements CType {}

  /**
   * A named member of a struct or of a non-virtual base, other than a bit-field.
   *
   * @param name for a {@code std::span}, the call that gives the value: {@code data()} or {@code
   *     size()}
   * @param owner the key of the class whose functions may name it; empty if it is public
   * @param captured whether it is a lambda's capture, which that lambda spells by its bare name
   */
  record Member(String name, long offset, CType type, String owner, boolean captured) {
    /** A public member. */
    public Member(String name, long offset, CType type) {
      this(name, offset, type, "", false);
    }
  }
}
