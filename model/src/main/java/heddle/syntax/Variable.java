package heddle.syntax;

/**
 * A declared variable or parameter. All declarations of one variable give equal records.
 *
 * @param id unique in the unit
 * @param name in C++, a global's is fully qualified
 * @param offset where it is first declared, or -1 in another file
 * @param opaque whether its name can't be written as a value of {@code type}: it is an iterator, a
 *     C++ enumeration or static member, a hidden variable of a range-based loop, or the pointer to
 *     a lambda's closure
 * @param register whether it is declared {@code register}, so that C forbids taking its address
 * @param defined whether this unit surely defines it, and doesn't just declare it {@code extern}
 */
public record Variable(
    int id,
    String name,
    CType type,
    Storage storage,
    int offset,
    boolean opaque,
    boolean register,
    boolean defined) {

  /** A variable that has an address, and that this unit defines. */
  public Variable(int id, String name, CType type, Storage storage, int offset, boolean opaque) {
    this(id, name, type, storage, offset, opaque, false, true);
  }

  /** A variable that its name spells. */
  public Variable(int id, String name, CType type, Storage storage, int offset) {
    this(id, name, type, storage, offset, false);
  }

  /** Where a variable lives. */
  public enum Storage {
    /** A parameter or an automatic variable. */
    AUTOMATIC,
    /** A {@code static} variable inside a function. */
    STATIC_LOCAL,
    /** A variable outside any function. */
    GLOBAL
  }
}
