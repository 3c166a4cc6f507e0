package heddle.plan;

import com.google.common.collect.Iterables;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.NaturalLoop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.plan.Stacks.Stack;
import heddle.scalars.Sharing;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.SourceLoop;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.List;
import java.util.Optional;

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
      return takesLanes(outer) ? withLanes(stack) : stack;
    }
    for (Optional<Stack> deeper = stacks.deepen(stack);
        deeper.isPresent() && profile.tunes(Tuning.SWAP);
        deeper = stacks.deepen(stack)) {
      stack = deeper.get();
    }
    return withLanes(stacks.withTotals(stack, any -> true));
  }

  /** Whether all that a loop needs is tests before it, and scratch space in the device's memory. */
  private boolean takesLanes(Candidate outer) {
    Remedies remedies = outer.proof().remedies();
    Sharing sharing = outer.proof().sharing();
    return outer.site().source().header().isPresent()
        && sharing.counters().size() == 1
        && sharing.lastValues().isEmpty()
        && remedies.accumulators().isEmpty()
        && remedies.atomics().isEmpty()
        && (outer.cached() || outer.pooled().equals(remedies.scratches()))
        && study.assumptions().untakenExits().isEmpty();
  }

  /** One loop seldom has iterations enough for a device, so parallel loops inside it help out. */
  private Stack withLanes(Stack stack) {
    // On a GPU, Clang 19 loses what a `parallel` inside `teams` writes to a variable-length array.
    boolean miscompiled =
        profile.runtime().equals("omp")
            && stack.outer().site().source().mentions().stream()
                .anyMatch(each -> hasVariableLength(each.type()));
    if (miscompiled || !stack.outer().proof().sharing().reductions().isEmpty()) {
      return stack;
    }
    Stack wider = stack.with(lanesIn(Iterables.getLast(stack.loops()).site().source(), stack));
    return !profile.outlines() || new Solos(study, wider).find().isPresent() ? wider : stack;
  }

  static boolean hasVariableLength(CType type) {
    if (type instanceof CType.Array array) {
      return array.variable() || hasVariableLength(array.element());
    }
    return (type instanceof CType.Pointer pointer && hasVariableLength(pointer.target()))
        || (type instanceof CType.Reference reference && hasVariableLength(reference.target()));
  }

  private List<Candidate> lanesIn(SourceLoop around, Stack stack) {
    return around.children().stream().flatMap(loop -> lanesAt(loop, stack).stream()).toList();
  }

  private List<Candidate> lanesAt(SourceLoop loop, Stack stack) {
    // The rows of a sparse matrix are too short for a team, but not blocks with more work in them.
    boolean blocks = !loop.children().isEmpty() || !stack.outer().pooled().isEmpty();
    Optional<Candidate> own =
        Optional.of(loop)
            .filter(any -> stack.loops().size() == 1 || profile.gpu().orElseThrow().workers())
            .flatMap(inner -> stacks.parallel(inner, blocks))
            .filter(inner -> suitsLanes(inner, stack) && sharesNoLocal(inner, stack.outer()));
    if (own.filter(inner -> !hasTotals(inner) || loop.children().isEmpty()).isPresent()) {
      return List.of(own.orElseThrow());
    }
    // A total over a whole nest is the second choice, as the innermost loop walks along memory.
    List<Candidate> deeper = lanesIn(loop, stack);
    return deeper.isEmpty() && stack.loops().size() == 1 ? own.stream().toList() : deeper;
  }

  private static boolean hasTotals(Candidate inner) {
    return !inner.proof().sharing().reductions().isEmpty() || !inner.proof().remedies().isEmpty();
  }

  private boolean suitsLanes(Candidate inner, Stack stack) {
    if (!profile.tunes(stacks.isRowOfData(inner.loop()) ? Tuning.COLLAPSE : Tuning.SWAP)) {
      return false;
    }
    if (!hasTotals(inner)) {
      Poly trips = inner.loop().count().orElseThrow().trips();
      return stack.loops().size() == 1 && !Condition.atMost(Poly.of(MIN_LANES), trips).isFalse();
    }
    return stacks.totalsOnLanes(inner, stack)
        && (stack.loops().size() == 1
            || streamsBetter(inner.loop(), Iterables.getLast(stack.loops()).loop()));
  }

  /**
   * Whether each array or struct that the kernel makes is either a lane's own or out of its reach.
   * The nest takes those for private, and GCC gives each lane a copy whose changes are lost.
   */
  private boolean sharesNoLocal(Candidate inner, Candidate outer) {
    Body body = study.subject().body();
    Site lane = inner.site();
    return Stacks.localMemoryOf(study, outer)
        .allMatch(
            slot ->
                staysOutside(slot, lane.blocks())
                    || (body.isUsedOnlyIn(slot.id(), lane.blocks())
                        && body.slot(slot.id()).variable().stream()
                            .allMatch(local -> lane.source().range().contains(local.offset()))));
  }

  /** Whether an address is only gone through, and never in a loop. */
  private boolean staysOutside(Instruction address, NaturalLoop loop) {
    Body body = study.subject().body();
    return body.users(address).stream()
        .allMatch(
            use ->
                !loop.contains(body.blockOf(use))
                    && switch (use.opcode()) {
                      case LOAD -> true;
                      case STORE -> !use.operand(0).equals(new Operand.Result(address.id()));
                      case ADDRESS -> staysOutside(use, loop);
                      case CALL -> use.callee().startsWith("llvm.mem");
                      default -> false;
                    });
  }

  /** A collapsed nest has threads enough, so lanes only pay if they read memory in one piece. */
  private boolean streamsBetter(Loop inner, Loop outer) {
    List<Access> accesses = Strides.accessesIn(study.nest(), inner).toList();
    return accesses.stream().noneMatch(access -> Strides.jumps(access, inner))
        && accesses.stream()
            .anyMatch(access -> Strides.jumps(access, outer) && Strides.streams(access, inner));
  }
}
