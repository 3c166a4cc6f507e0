package heddle.directives;

/** A dialect of directives. */
public enum Notation {
  OPENMP("OpenMP"),
  OPENACC("OpenACC"),
  PGI("PGI Accelerator"),
  API("#pragma api"),
  /** All its directives are unsupported. */
  HMPP("HMPP");

  private final String title;

  Notation(String title) {
    this.title = title;
  }

  /** Its name in a message. */
  public String title() {
    return title;
  }

  /** Whether a section gives its last element rather than its length. */
  public boolean isInclusive() {
    return this == PGI || this == API;
  }
}
