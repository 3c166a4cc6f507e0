package heddle.verify;

import heddle.api.Verification.Problem;

/** A problem after which verification can't go on. */
final class Halt extends Exception {
  private static final long serialVersionUID = 1;

  private final Problem.Kind kind;

  Halt(Problem.Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  static Halt unverifiable(String message) {
    return new Halt(Problem.Kind.UNVERIFIABLE, message);
  }

  Problem problem() {
    return new Problem(kind, String.valueOf(getMessage()));
  }
}
