package heddle.plan;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.loops.Induction;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each thread, or on a device each iteration, its own part of one allocation under a scratch
 * array's name. The last iteration works in the array itself, and so leaves there what the serial
 * loop would.
 */
final class Pools {
  /** Keeps the parts of two threads out of one cache line. */
  private static final int PADDING = 64;

  private static final BigInteger MAX_DEVICE_BYTES = BigInteger.ONE.shiftLeft(30);
  private static final Expression ZERO = Expression.of(0);

  private final Study study;
  private final Candidate candidate;
  private final Enforcement tests;
  private final Allocations allocations;
  private final Rewrite.Draft copy;

  /** One array's allocation, and the length of each part of it. */
  private record Pool(Remedies.Scratch scratch, Expression start, Expression length) {
    /** Declares the array's name anew, for one iteration. */
    Statement rebind(Expression isLast, Expression original, Expression part) {
      Expression own = new Binary(start, "+", new Binary(length, "*", part));
      return Statement.like(
          start, scratch.variable().name(), new Expression.Conditional(isLast, original, own));
    }
  }

  Pools(
      Study study,
      Candidate candidate,
      Enforcement tests,
      Allocations allocations,
      Rewrite.Draft copy) {
    this.allocations = allocations;
    this.study = study;
    this.candidate = candidate;
    this.tests = tests;
    this.copy = copy;
  }

  void forThreads(List<Remedies.Scratch> scratches) throws Refusal {
    if (scratches.isEmpty()) {
      return;
    }
    Expression isLast = isLastIteration();
    for (Pool pool :
        allocate(scratches, new Expression.Call("heddle_threads", List.of()), PADDING)) {
      Base base = pool.scratch().base();
      Expression original =
          copy.declare(
              Statement.like(
                  pool.start(),
                  study.identifierFor(base) + "_shared",
                  tests.guard().pointerTo(base)));
      copy.prelude(
          candidate.site().source().body().orElseThrow(),
          pool.rebind(isLast, original, new Expression.Call("heddle_thread", List.of())));
    }
  }

  /**
   * The host never touches these pools, which only reserve addresses for the device's.
   *
   * @param pointers says by which name the device knows each array itself
   * @return what each iteration starts with
   */
  List<Statement> forDevice(
      List<Remedies.Scratch> scratches,
      Pointers pointers,
      List<Transfer> transfers,
      boolean transposed)
      throws Refusal {
    if (scratches.isEmpty()) {
      return List.of();
    }
    Poly turns = candidate.normalization().orElseThrow().turns(candidate.loop());
    for (Remedies.Scratch scratch : scratches) {
      tests
          .guard()
          .limitProduct(
              List.of(turns, boundsOf(scratch).high().plus(1)),
              MAX_DEVICE_BYTES.divide(
                  BigInteger.valueOf(Math.max(1, scratch.base().shape().levels().get(0).bytes()))));
    }
    List<Statement> first = new ArrayList<>();
    for (Pool pool : allocate(scratches, tests.guard().spell(turns), 0)) {
      Expression whole = new Binary(pool.length(), "*", Normalization.TURNS);
      transfers.add(Transfer.of(pool.start(), whole, Transfer.Direction.NEITHER));
      Expression original = pointers.to(pool.scratch().base());
      first.add(
          transposed && isOnlySubscripted(pool.scratch())
              ? Statement.call(
                  "HEDDLE_COLUMN",
                  Expression.of(pool.scratch().variable().name()),
                  Recount.IS_LAST,
                  original,
                  pool.start(),
                  Normalization.TURN,
                  Normalization.TURNS)
              : pool.rebind(Recount.IS_LAST, original, Normalization.TURN));
    }
    return first;
  }

  private boolean isOnlySubscripted(Remedies.Scratch scratch) {
    return scratch.base().shape().rank() == 1
        && candidate.site().source().subscripted().contains(scratch.variable());
  }

  private List<Pool> allocate(List<Remedies.Scratch> scratches, Expression parts, int padding)
      throws Refusal {
    Guard guard = tests.guard();
    List<Pool> pools = new ArrayList<>();
    for (Remedies.Scratch scratch : scratches) {
      Bounds bounds = boundsOf(scratch);
      guard.require(bounds.when().and(Condition.nonNegative(bounds.low())));
      String name = study.identifierFor(scratch.base());
      Expression start = Expression.of(name + "_pool");
      Expression first =
          new Expression.Prefix("&", new Expression.Index(guard.pointerTo(scratch.base()), ZERO));
      Expression length = Expression.of(guard.declare(name + "_length"));
      guard.declare(Statement.like(first, start.print(), ZERO));
      Expression bytes =
          Expression.join("*", List.of(new Expression.Prefix("sizeof *", start), length, parts));
      allocations.set(length, guard.spell(bounds.high().plus(1L + padding)));
      allocations.add(start, "__builtin_malloc", bytes);
      pools.add(new Pool(scratch, start, length));
    }
    return pools;
  }

  private Expression isLastIteration() throws Refusal {
    Variable variable = candidate.header().counter();
    Induction counter = candidate.inductionOf(variable, study.subject().body());
    Poly trips = candidate.loop().count().orElseThrow().trips();
    Expression last =
        tests.guard().spell(counter.first().plus(counter.step().times(trips.plus(-1))));
    Expression value = new Expression.Prefix("(long long)", Expression.of(variable.name()));
    return new Binary(value, "==", copy.constant("heddle_last", last));
  }

  /** The scratch array's bounds, if a pointer of the same name can stand in for it in the body. */
  private Bounds boundsOf(Remedies.Scratch scratch) throws Refusal {
    SourceLoop source = candidate.site().source();
    Variable variable = scratch.variable();
    boolean standsIn =
        source.body().isPresent()
            && candidate.spares(variable.name(), study)
            && !source.measured().contains(variable)
            && !variable.name().contains("::")
            && !source.is(SourceLoop.Trait.HAS_EXTERN);
    Footprint footprint = tests.footprints().of(scratch.base());
    return footprint
        .bounds()
        .or(footprint::whole)
        .filter(bounds -> standsIn)
        .orElseThrow(() -> new Refusal(Cause.SHARED_SCRATCH.at(-1, variable.name())));
  }
}
