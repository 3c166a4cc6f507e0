package heddle.races;

/** Abandons a proof. Its message says why, as a clause. */
final class Doubt extends Exception {
  private static final long serialVersionUID = 1;

  Doubt(String why) {
    super(why, null, false, false);
  }

  String why() {
    return String.valueOf(getMessage());
  }
}
