package heddle.affine;

import com.google.common.collect.Iterables;
import heddle.symbolic.Atom;
import heddle.symbolic.Condition;
import heddle.syntax.Outline;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A statement, or a few that share a temporary, whose instances move as one.
 *
 * @param number rises with its place in the text
 * @param axes the loops around it, outermost first
 * @param domain holds of the instances that run
 * @param share a guess at how much of its axes the domain takes
 * @param unread the variables that it has to itself and never reads
 * @param operations an estimate for one instance
 * @param straight whether it has no call, loop or wide type that would keep it off vector lanes
 */
public record Step(
    int number,
    List<Axis> axes,
    List<Outline.Part> parts,
    Condition domain,
    double share,
    List<Touch> touches,
    List<Variable> unread,
    double operations,
    boolean straight) {

  Step with(int place, Condition instances, double part) {
    return new Step(place, axes, parts, instances, part, touches, unread, operations, straight);
  }

  public Range range() {
    return new Range(parts.get(0).range().start(), Iterables.getLast(parts).range().end());
  }

  public List<Atom> counters() {
    return axes.stream().map(Axis::atom).toList();
  }

  /** Present if all that it writes is a total, which it reads for nothing else. */
  public Optional<Outline.Accumulation> accumulation() {
    return parts.get(0).accumulation().filter(any -> touches.stream().anyMatch(Touch::total));
  }

  public boolean writes(String array) {
    return touches.stream().anyMatch(touch -> touch.write() && touch.array().equals(array));
  }

  /** How many of their outermost axes the two have in common. */
  public int depthWith(Step other) {
    int depth = 0;
    while (depth < Math.min(axes.size(), other.axes.size())
        && axes.get(depth).equals(other.axes.get(depth))) {
      depth++;
    }
    return depth;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Step step && number == step.number;
  }

  @Override
  public int hashCode() {
    return number;
  }
}
