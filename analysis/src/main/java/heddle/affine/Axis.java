package heddle.affine;

import heddle.loops.Site;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Variable;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose iterations may be rearranged. All its values are affine.
 *
 * @param id that of its loop in the nest
 * @param atom names an iteration: by the counter's value if the step is 1 or -1, else by its number
 * @param value the counter's
 * @param order rises from each iteration to the next
 * @param bounds holds of just the iterations that run, given those of the axes around it
 * @param low with {@code length}, a range in parameters alone that holds every value of the atom
 */
public record Axis(
    int id, Site site, Atom atom, Poly value, Poly order, Condition bounds, Poly low, Poly length) {

  public Variable counter() {
    return site.source().header().orElseThrow().counter();
  }

  /** Whether its bounds depend on parameters alone. */
  public boolean isRectangular() {
    return bounds.atoms().noneMatch(other -> Coordinates.varies(other) && !other.equals(atom));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Axis axis && id == axis.id;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
