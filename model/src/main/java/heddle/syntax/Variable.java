package heddle.syntax;

/**
 * A declared variable or parameter. All declarations of one variable give equal records.
 *
 * @param id unique in the unit
 * @param offset where it is first declared, or -1 in another file
 */
public record Variable(int id, String name, CType type, Storage storage, int offset) {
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
