package heddle.plan;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import heddle.calls.Library;
import heddle.diagnostic.Refusal;
import heddle.ir.Detail;
import heddle.ir.Instruction;
import heddle.ir.IrType;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.plan.Stacks.Stack;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.syntax.Expression;
import heddle.syntax.SourceLoop;
import heddle.verdict.Proof;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses the loops of a kernel that the host's threads and vector lanes share. */
final class ThreadStacks {
  /** Fewer iterations than this can't be dealt out evenly to the threads of a large host. */
  private static final BigInteger MIN_SHARES = BigInteger.valueOf(16);

  /**
   * The builds that vectorize a loop with calls of {@code <math.h>}. In others Clang warns of the
   * directive, and GCC only gets slower.
   */
  static final Expression VECTOR_MATH =
      Expression.join(
          "&&",
          List.of(Expression.of("defined __clang__"), Expression.of("defined __NO_MATH_ERRNO__")));

  private static final ImmutableSet<String> VECTOR_FUNCTIONS =
      ImmutableSet.of(
          "cos", "exp", "exp2", "fabs", "log", "log10", "log2", "maxnum", "minnum", "pow", "sin",
          "sqrt");

  private final Study study;
  private final Profile profile;
  private final Stacks stacks;
  private final boolean copyable;

  ThreadStacks(Study study, Profile profile, boolean copyable) {
    this.study = study;
    this.profile = profile;
    this.stacks = new Stacks(study, profile, copyable);
    this.copyable = copyable;
  }

  /** Whether a loop with no parallel one around it may have vector lanes. */
  boolean isLoneSum(Candidate loop) {
    return copyable && isVectorSum(loop.site().source()) && !stacks.hasLocalMemory(loop);
  }

  /** The same for the builds that {@link #VECTOR_MATH} picks. */
  boolean isLoneSumWithMath(Candidate loop) {
    Site site = loop.site();
    return copyable
        && site.source().children().isEmpty()
        && Strides.accessesIn(study.nest(), loop.loop())
            .noneMatch(access -> Strides.jumps(access, loop.loop()))
        && study
            .subject()
            .body()
            .instructions(site.blocks())
            .allMatch(step -> hasVectorForm(step, site))
        && isFloatingSum(site)
        && !stacks.hasLocalMemory(loop);
  }

  /** The arms of a {@code ?:} may only do arithmetic, since every lane takes both. */
  private boolean hasVectorForm(Instruction step, Site site) {
    Body body = study.subject().body();
    boolean always =
        site.blocks().latches().stream()
            .allMatch(latch -> body.flow().dominates(body.blockOf(step), latch));
    return step.type().bits() <= Long.SIZE
        && step.type().kind() != IrType.Kind.OTHER
        && switch (step.opcode()) {
          case CALL ->
              study.subject().unit().symbols().containsKey(step.callee())
                  || (always
                      && step.callee().startsWith("llvm.")
                      && VECTOR_FUNCTIONS.contains(Library.plainName(step.callee())));
          case LOAD -> always || body.registerOf(step) >= 0;
          case STORE -> always && body.registerOf(step) >= 0;
          case SDIV, UDIV, SREM, UREM, SWITCH, JUMP -> false;
          default -> true;
        };
  }

  /** Collapses loops while they are too short to share evenly, and finds sums for vector lanes. */
  Stack of(Candidate outer) {
    Stack stack = Stacks.of(outer);
    Sharing sharing = outer.proof().sharing();
    if (!copyable
        || !stacks.isPlain(outer)
        || outer.site().source().header().isEmpty()
        || sharing.counters().size() > 1
        || !sharing.picks().isEmpty()
        || !sharing.lastValues().isEmpty()) {
      return stack;
    }
    Trips trips = new Trips(study);
    BigInteger shares = trips.typicalTrips(outer.loop());
    while (shares.compareTo(MIN_SHARES) < 0) {
      Optional<Stack> deeper = stacks.deepen(stack);
      if (deeper.isEmpty()) {
        break;
      }
      stack = deeper.get();
      shares = shares.multiply(trips.typicalTrips(Iterables.getLast(stack.loops()).loop()));
    }
    return stacks.hasLocalMemory(outer)
        ? stack
        : withSums(stacks.withTotals(stack, this::isVectorSum));
  }

  private Stack withSums(Stack stack) {
    List<Candidate> lanes =
        Stacks.insideOf(stack).stream()
            .filter(loop -> isVectorSum(loop) && !stacks.followsADirective(loop))
            .flatMap(loop -> stacks.parallel(loop).stream())
            .filter(inner -> stacks.totalsOnLanes(inner, stack))
            .toList();
    return stack.with(lanes);
  }

  /**
   * Whether a loop streams through memory and sums floating-point numbers. Compilers vectorize any
   * other such loop unasked, but may not reorder this one.
   */
  private boolean isVectorSum(SourceLoop source) {
    Optional<Site> site = study.subject().siteOf(source).filter(any -> source.children().isEmpty());
    Optional<Loop> loop = site.flatMap(study.nest()::loopAt);
    return loop.isPresent()
        && new Costs(study, profile).isVectorizable(loop.get())
        && isStraight(site.orElseThrow())
        && isFloatingSum(site.orElseThrow());
  }

  private boolean isFloatingSum(Site site) {
    try {
      Proof proof = study.proofOf(site);
      Sharing sharing = proof.sharing();
      return (proof.remedies().reordersFloats()
              || sharing.reductions().stream().anyMatch(Reduction::isFloating))
          && Stream.concat(
                  sharing.reductions().stream().map(Reduction::operator),
                  proof.remedies().accumulators().stream().map(Remedies.Accumulator::operator))
              .allMatch(Set.of(Reduction.Operator.SUM, Reduction.Operator.PRODUCT)::contains);
    } catch (Refusal serial) {
      return false;
    }
  }

  /** Clang warns of a {@code simd} loop that it can't vectorize, as with branches or wide types. */
  private boolean isStraight(Site site) {
    Body body = study.subject().body();
    List<Instruction> code = body.instructions(site.blocks()).toList();
    // Only the loop's own test takes a condition.
    long choices =
        code.stream()
            .filter(step -> step.detail() instanceof Detail.Targets && !step.operands().isEmpty())
            .count();
    return choices == 1
        && code.stream()
            .noneMatch(step -> step.opcode() == Opcode.SELECT || step.type().bits() > Long.SIZE);
  }
}
