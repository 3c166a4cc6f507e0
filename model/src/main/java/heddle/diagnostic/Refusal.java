package heddle.diagnostic;

import java.util.Optional;

/** Abandons the attempt at one loop. The stage that is trying catches it. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final transient Reason reason;
  private final transient Optional<String> witness;

  public Refusal(Reason reason) {
    this(reason, Optional.empty());
  }

  public Refusal(Reason reason, Optional<String> witness) {
    super(reason.message(), null, false, false);
    this.reason = reason;
    this.witness = witness;
  }

  public Reason reason() {
    return reason;
  }

  /** Concrete iterations that show a dependence. */
  public Optional<String> witness() {
    return witness;
  }
}
