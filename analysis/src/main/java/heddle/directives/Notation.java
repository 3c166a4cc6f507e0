package heddle.directives;

/** A dialect of directives. */
public enum Notation {
  OPENMP("OpenMP"),
  OPENACC("OpenACC"),
  PGI("PGI Accelerator"),
  API("#pragma api"),
  /** In the tree its directives are unsupported. {@link HmppParser} reads them. */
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
