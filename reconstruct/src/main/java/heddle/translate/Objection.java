package heddle.translate;

/** Why a directive can't be carried over as it stands. */
final class Objection extends Exception {
  static final String SKIPPED_CODE =
      "it holds code that this build skips, which may need other clauses";

  private static final long serialVersionUID = 1L;

  private final int offset;
  private final boolean refutes;

  Objection(int offset, String why) {
    this(offset, why, false);
  }

  Objection(int offset, String why, boolean refutes) {
    super(why, null, false, false);
    this.offset = offset;
    this.refutes = refutes;
  }

  int offset() {
    return offset;
  }

  String why() {
    return String.valueOf(getMessage());
  }

  /** Whether the directive is wrong in its own dialect too. */
  boolean refutes() {
    return refutes;
  }
}
