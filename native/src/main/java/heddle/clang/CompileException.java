package heddle.clang;

/** The input doesn't compile. The message holds Clang's diagnostics. */
public final class CompileException extends Exception {
  private static final long serialVersionUID = 1;

  public CompileException(String diagnostics) {
    super(diagnostics);
  }
}
