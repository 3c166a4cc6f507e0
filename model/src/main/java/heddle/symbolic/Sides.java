package heddle.symbolic;

/** A comparison as people write it, with no negative terms and no 1 added to either side. */
public record Sides(Poly left, String operator, Poly right) {
  public static Sides of(Condition.Comparison comparison) {
    Poly variable = comparison.value().withoutConstant();
    Poly above = variable.select((term, factor) -> factor.signum() > 0);
    Poly below = above.minus(variable);
    Poly constant = Poly.of(comparison.value().constant());
    boolean strict =
        comparison.relation() == Condition.Relation.AT_LEAST && constant.leadingSign() < 0;
    Poly added = strict ? constant.plus(1) : constant;
    String operator =
        switch (comparison.relation()) {
          case AT_LEAST -> (above.isZero() ? "<" : ">") + (strict ? "" : "=");
          case EQUAL -> "==";
          case UNEQUAL -> "!=";
        };
    if (comparison.relation() == Condition.Relation.AT_LEAST
        && hasCounter(below)
        && !hasCounter(above)) {
      return new Sides(below, strict ? "<" : "<=", above.plus(added));
    }
    return above.isZero()
        ? new Sides(below, operator, added)
        : new Sides(above, operator, below.minus(added));
  }

  /** Whether C compares the two as they stand, with no conversion that changes a value. */
  public boolean areComparable() {
    return isSimple(left)
        && (right.isConstant()
            ? right.leadingSign() >= 0 || !Speller.isUnsigned(left)
            : isSimple(right) && Speller.isUnsigned(left) == Speller.isUnsigned(right));
  }

  private static boolean hasCounter(Poly side) {
    return side.factors().stream().anyMatch(atom -> atom instanceof Atom.Local);
  }

  private static boolean isSimple(Poly value) {
    return value.asAtom().filter(atom -> !Speller.isComputed(atom)).isPresent();
  }
}
