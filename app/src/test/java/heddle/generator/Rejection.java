package heddle.generator;

/** A fault that costs a whole batch, so that only halving the batch finds its function. */
final class Rejection extends Exception {
  private final Fault.Kind kind;

  Rejection(Fault.Kind kind, String detail) {
    super(detail);
    this.kind = kind;
  }

  Fault of(Specimen specimen) {
    return new Fault(kind, specimen, getMessage());
  }
}
