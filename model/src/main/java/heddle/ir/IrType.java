package heddle.ir;

/** As much of an LLVM type as the analysis tells apart. {@code bits} is 0 for VOID and OTHER. */
public record IrType(Kind kind, int bits) {
  /** Vectors and aggregates are OTHER. */
  public enum Kind {
    VOID,
    INTEGER,
    FLOAT,
    POINTER,
    OTHER
  }

  public boolean isInteger() {
    return kind == Kind.INTEGER;
  }

  public boolean isFloat() {
    return kind == Kind.FLOAT;
  }

  public boolean isPointer() {
    return kind == Kind.POINTER;
  }
}
