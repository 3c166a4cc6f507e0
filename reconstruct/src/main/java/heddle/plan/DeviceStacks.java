package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.SourceLoop;
import heddle.verdict.Proof;
import heddle.verdict.Study;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the loops of a kernel that a device's teams and their threads share. */
final class DeviceStacks {
  /** Fewer iterations than this leave most of a warp idle. */
  private static final int MIN_LANES = 16;

  private final Study study;
  private final Profile profile;
  private final Stacks stacks;

  DeviceStacks(Study study, Profile profile, boolean copyable) {
    this.study = study;
    this.profile = profile;
    this.stacks = new Stacks(study, profile, copyable);
  }

  Stack of(Candidate outer) {
    Stack stack = Stacks.of(outer);
    if (!stacks.isPlain(outer)) {
      return stack;
    }
    for (Optional<Stack> deeper = stacks.deepen(stack);
        deeper.isPresent();
        deeper = stacks.deepen(stack)) {
      stack = deeper.get();
    }
    return withLanes(stacks.withTotals(stack, any -> true));
  }

  /** One loop seldom has iterations enough for a device, so parallel loops inside it help out. */
  private Stack withLanes(Stack stack) {
    // On a GPU, Clang 19 loses what a `parallel` inside `teams` writes to a variable-length array.
    boolean miscompiled =
        profile.runtime().equals("omp")
            && stack.outer().site().source().mentions().stream()
                .anyMatch(each -> hasVariableLength(each.type()));
    return miscompiled
            || stacks.hasLocalMemory(stack.outer())
            || !stack.outer().proof().sharing().reductions().isEmpty()
        ? stack
        : stack.with(lanesIn(Iterables.getLast(stack.loops()).site().source(), stack).toList());
  }

  static boolean hasVariableLength(CType type) {
    if (type instanceof CType.Array array) {
      return array.variable() || hasVariableLength(array.element());
    }
    return (type instanceof CType.Pointer pointer && hasVariableLength(pointer.target()))
        || (type instanceof CType.Reference reference && hasVariableLength(reference.target()));
  }

  private Stream<Candidate> lanesIn(SourceLoop around, Stack stack) {
    return around.children().stream()
        .flatMap(
            loop ->
                Optional.of(loop)
                    .filter(
                        any -> stack.loops().size() == 1 || profile.gpu().orElseThrow().workers())
                    .flatMap(stacks::parallel)
                    .filter(inner -> suitsLanes(inner, stack))
                    .map(Stream::of)
                    .orElseGet(() -> lanesIn(loop, stack)));
  }

  private boolean suitsLanes(Candidate inner, Stack stack) {
    Proof proof = inner.proof();
    if (proof.sharing().reductions().isEmpty() && proof.remedies().isEmpty()) {
      Poly trips = inner.loop().count().orElseThrow().trips();
      return stack.loops().size() == 1 && !Condition.atMost(Poly.of(MIN_LANES), trips).isFalse();
    }
    return stacks.totalsOnLanes(inner, stack)
        && (stack.loops().size() == 1
            || streamsBetter(inner.loop(), Iterables.getLast(stack.loops()).loop()));
  }

  /** A collapsed nest has threads enough, so lanes only pay if they read memory in one piece. */
  private boolean streamsBetter(Loop inner, Loop outer) {
    List<Access> accesses = Strides.accessesIn(study.nest(), inner).toList();
    return accesses.stream().noneMatch(access -> Strides.jumps(access, inner))
        && accesses.stream()
            .anyMatch(access -> Strides.jumps(access, outer) && Strides.streams(access, inner));
  }
}
