package heddle.clang;

/** The input doesn't compile. The message holds Clang's diagnostics. */
public final class CompileException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean pastALimit;

  public CompileException(String diagnostics) {
    this(diagnostics, false);
  }

  CompileException(String diagnostics, boolean pastALimit) {
    super(diagnostics);
    this.pastALimit = pastALimit;
  }

  /** Whether the code may be right, but is nested more deeply than Heddle reads. */
  public boolean isPastALimit() {
    return pastALimit;
  }
}
