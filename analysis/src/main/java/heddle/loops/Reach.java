package heddle.loops;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import heddle.symbolic.Condition;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The ways in which control reaches a point, as arms of earlier forks. When all the arms of a fork
 * meet again they cancel, so the code after an {@code if} has the condition of the code before it.
 */
final class Reach {
  static final Reach ALWAYS = new Reach(ImmutableSet.of(), Condition.always());

  private static final int MAX_CONDITION_LENGTH = 1500;

  private record Arm(Fork fork, int index) {
    Condition condition() {
      return fork.parent.condition.and(fork.tests.get(index));
    }
  }

  private static final class Fork {
    final Reach parent;
    final List<Condition> tests;

    Fork(Reach parent, List<Condition> tests) {
      this.parent = parent;
      this.tests = tests;
    }

    List<Arm> arms() {
      return IntStream.range(0, tests.size()).mapToObj(index -> new Arm(this, index)).toList();
    }
  }

  private final ImmutableSet<Arm> arms;
  private final Condition condition;

  private Reach(ImmutableSet<Arm> arms, Condition condition) {
    this.arms = arms;
    this.condition = condition;
  }

  /** Holds exactly when control gets here. What isn't understood appears as an unknown. */
  Condition condition() {
    return condition;
  }

  /** One reach for each test. Exactly one of the tests must hold. */
  List<Reach> fork(List<Condition> tests) {
    return new Fork(this, tests)
        .arms().stream().map(arm -> new Reach(ImmutableSet.of(arm), arm.condition())).toList();
  }

  Reach where(Condition test) {
    return fork(List.of(test, test.not())).get(0);
  }

  static Reach join(List<Reach> ways, Supplier<Condition> unknown) {
    Set<Arm> arms = new LinkedHashSet<>();
    ways.forEach(way -> arms.addAll(way.arms));
    while (true) {
      Optional<Fork> whole =
          arms.stream().map(Arm::fork).filter(fork -> arms.containsAll(fork.arms())).findFirst();
      if (whole.isEmpty()) {
        break;
      }
      whole.get().arms().forEach(arms::remove);
      if (arms.isEmpty()) {
        return whole.get().parent;
      }
      arms.addAll(whole.get().parent.arms);
    }
    List<Condition> each = arms.stream().map(Arm::condition).toList();
    Condition common = shared(each);
    Condition rest = Condition.any(each.stream().map(way -> way.without(common)).toList());
    return new Reach(
        ImmutableSet.copyOf(arms),
        common.and(rest.key().length() > MAX_CONDITION_LENGTH ? unknown.get() : rest));
  }

  /** For each of some ways, the part of its condition that not all of them have. */
  static List<Condition> differences(List<Reach> ways) {
    Condition common = shared(Lists.transform(ways, Reach::condition));
    return ways.stream().map(way -> way.condition.without(common)).toList();
  }

  private static Condition shared(List<Condition> conditions) {
    Set<Condition> common = new LinkedHashSet<>(conditions.get(0).conjuncts());
    conditions.stream()
        .skip(1)
        .forEach(other -> common.retainAll(new HashSet<>(other.conjuncts())));
    return Condition.all(common);
  }
}
