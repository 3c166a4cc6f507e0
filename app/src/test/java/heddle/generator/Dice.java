package heddle.generator;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** The random choices behind one function, and the shapes that they gave it. */
final class Dice {
  private final SplittableRandom random;
  private final Set<Shape> shapes = EnumSet.noneOf(Shape.class);

  Dice(long seed, int function) {
    random = new SplittableRandom(new SplittableRandom(seed).nextLong() + function);
  }

  int below(int limit) {
    return random.nextInt(limit);
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  String oneOf(String... choices) {
    return oneOf(List.of(choices));
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Notes a shape, and gives back the code that has it. */
  @CanIgnoreReturnValue
  <T> T as(Shape shape, T code) {
    note(shape);
    return code;
  }

  void note(Shape shape) {
    shapes.add(shape);
  }

  ImmutableSet<Shape> shapes() {
    return Sets.immutableEnumSet(shapes);
  }
}
