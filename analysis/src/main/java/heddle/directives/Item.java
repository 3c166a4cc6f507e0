package heddle.directives;

import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * A variable, a member or a section of one in a clause's list.
 *
 * @param base what stands before the first section: {@code a}, {@code p->d} or {@code rows[i]}
 * @param extents one for each dimension that is given; none for a bare name
 * @param text as it is written, in its own dialect
 */
public record Item(Term base, List<Extent> extents, String text, Range range) {
  /**
   * Some elements of one dimension. Inclusive bounds have been converted, and a subscript is an
   * extent of length 1.
   *
   * @param start 0 if none is written
   * @param length absent if it runs to the end of the declared dimension
   */
  public record Extent(Term start, Optional<Term> length) {}

  /** The variable, if the base is just its name. */
  public Optional<Variable> variable() {
    return base.expanded().variable();
  }

  /** The variable that the base starts with. */
  public Optional<Variable> root() {
    return base.andParts()
        .filter(part -> part.operands().isEmpty())
        .findFirst()
        .flatMap(Term::variable);
  }
}
