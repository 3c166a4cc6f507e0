package heddle.simulation;

/** Ends a run that has used its budget, or met what is undefined or not modelled. */
final class Halt extends RuntimeException {
  private static final long serialVersionUID = 1;

  Halt(String why) {
    super(why, null, false, false);
  }
}
