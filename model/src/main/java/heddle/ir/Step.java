package heddle.ir;

/** One index of an address computation: it adds {@code index * stride} bytes. */
public record Step(Kind kind, Operand index, long stride) {
  /** What the index selects. */
  public enum Kind {
    /** The first index: pointer arithmetic. */
    POINTER,
    /** An element inside an array type. */
    ELEMENT,
    /** A member of a struct. The index is its byte offset, as a literal, and the stride is 1. */
    FIELD
  }
}
