package heddle.affine;

import heddle.symbolic.Base;
import heddle.symbolic.Poly;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;

/**
 * A temporary of which each iteration of some axes gets its own, so that they needn't take turns.
 *
 * @param axes the innermost is the loop whose iterations each set it before they read it
 * @param scratch present if it is an array. The last iteration works in the array itself
 */
public record Expansion(Variable variable, List<Axis> axes, Optional<Base> scratch) {
  /** More would take memory in proportion to the time, and outer loops rarely need them. */
  private static final int MAX_AXES = 2;

  static Expansion over(Variable variable, List<Axis> around, Optional<Base> scratch) {
    return new Expansion(variable, innermostOf(around), scratch);
  }

  /** As many of some axes as an expansion may have. */
  static List<Axis> innermostOf(List<Axis> around) {
    return List.copyOf(around.subList(Math.max(0, around.size() - MAX_AXES), around.size()));
  }

  /** The text in which it stands for its variable. */
  public Range scope() {
    return axes.get(axes.size() - 1).site().source().range();
  }

  /** Its name among the touches. */
  public String array() {
    return variable.name() + "#" + variable.id() + "@" + scope().start();
  }

  List<Optional<Poly>> subscripts() {
    return axes.stream().map(axis -> Optional.of(Poly.of(axis.atom()))).toList();
  }
}
