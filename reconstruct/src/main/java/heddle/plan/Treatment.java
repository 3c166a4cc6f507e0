package heddle.plan;

import com.google.common.collect.ImmutableMap;
import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.directives.Conditionals;
import heddle.ir.Opcode;
import heddle.loops.Body;
import heddle.loops.Induction;
import heddle.loops.NaturalLoop;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprints;
import heddle.scalars.Reduction;
import heddle.scalars.Sharing;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Interval;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Enforcement;
import heddle.verdict.Guard;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Carries out a proof's sharing and remedies for one loop, as clauses and changes to its copy. */
final class Treatment {
  /** Keeps the copies of two threads out of one cache line. */
  private static final int PADDING = 64;

  private static final Expression ZERO = Expression.of(0);

  private final Study study;
  private final Candidate candidate;
  private final Guard guard;
  private final List<Variable> privates;
  private final List<Variable> lastValues;
  private final List<Reduction> reductions;
  private final Map<Variable, BigInteger> linears = new LinkedHashMap<>();
  private final Map<Range, String> replacements = new LinkedHashMap<>();
  private final List<Statement> before = new ArrayList<>();
  private final List<Statement> after = new ArrayList<>();
  private final List<Statement> prelude = new ArrayList<>();

  /** It may add to the guard, and what it adds must be the last thing that can fail. */
  Treatment(Study study, Candidate candidate, Enforcement tests) throws Refusal {
    this.study = study;
    this.candidate = candidate;
    this.guard = tests.guard();
    Sharing sharing = candidate.proof().sharing();
    this.privates = new ArrayList<>(sharing.privates());
    this.lastValues = new ArrayList<>(sharing.lastValues());
    this.reductions = new ArrayList<>(sharing.reductions());
    for (Map.Entry<Variable, Poly> counter : sharing.counters().entrySet()) {
      if (candidate
          .canonical()
          .filter(header -> header.counter().equals(counter.getKey()))
          .isEmpty()) {
        linears.put(counter.getKey(), stepOf(counter.getKey(), counter.getValue()));
        lastValues.remove(counter.getKey());
      }
    }
    for (SourceLoop.ExitTest exit : study.assumptions().untakenExits()) {
      if (candidate.site().equals(study.sites().get(0))) {
        replacements.put(exit.statement(), "{ /* the guard has ruled out this exit */ }");
      }
    }
    Remedies remedies = candidate.proof().remedies();
    for (Remedies.Accumulator accumulator : remedies.accumulators()) {
      accumulate(accumulator);
    }
    for (Remedies.Scratch scratch : remedies.scratches()) {
      if (scratch.fitsStack()) {
        (scratch.live() ? lastValues : privates).add(scratch.variable());
      }
    }
    pool(
        remedies.scratches().stream().filter(scratch -> !scratch.fitsStack()).toList(),
        tests.footprints());
    if (candidate.normalization().isPresent()) {
      Normalization normalization = candidate.normalization().get();
      Expression turns = guard.spell(normalization.turns(candidate.loop()));
      normalization.apply(
          candidate.site().source().range(),
          turns,
          testHasEffects(normalization),
          replacements,
          before,
          after);
    }
  }

  private boolean testHasEffects(Normalization normalization) {
    Body body = study.subject().body();
    NaturalLoop loop = candidate.site().blocks();
    int test = body.flow().testOf(loop);
    return body.instructions(loop)
        .filter(
            store ->
                store.opcode() == Opcode.STORE && !normalization.body().contains(store.offset()))
        .map(body::blockOf)
        .anyMatch(block -> block == test || !body.flow().dominates(test, block));
  }

  Rewrite rewrite() {
    return new Rewrite(
        ImmutableMap.copyOf(replacements),
        List.copyOf(before),
        List.copyOf(after),
        prelude.isEmpty()
            ? ImmutableMap.of()
            : ImmutableMap.of(
                candidate.site().source().body().orElseThrow(), List.copyOf(prelude)));
  }

  /**
   * The loop as a kernel.
   *
   * @param inner the counters of the loops that are collapsed into it
   */
  Kernel kernel(List<Variable> inner, boolean uneven, List<Transfer> data, List<Kernel> lanes) {
    return new Kernel(
        candidate.site().source().range(),
        1 + inner.size(),
        privates.stream().filter(variable -> !inner.contains(variable)).toList(),
        List.copyOf(lastValues),
        ImmutableMap.copyOf(linears),
        List.copyOf(reductions),
        candidate.proof().remedies().atomics().stream()
            .map(update -> update.text().statement().start())
            .toList(),
        uneven,
        data,
        lanes);
  }

  /** A second counter's step, in elements if it is a pointer. */
  private static BigInteger stepOf(Variable variable, Poly step) throws Refusal {
    long unit = 1;
    boolean plain = variable.type() instanceof CType.Integral type && type.bits() >= 32;
    if (variable.type() instanceof CType.Pointer pointer) {
      unit = Math.max(1, pointer.target().bytes());
      plain =
          pointer.target() instanceof CType.Integral || pointer.target() instanceof CType.Floating;
    }
    Poly.Division elements = step.dividedBy(Poly.of(unit));
    if (!plain
        || variable.opaque()
        || !step.isConstant()
        || step.isZero()
        || !elements.remainder().isZero()
        || !Interval.ofBits(16, true).contains(step.range())) {
      throw new Refusal(Cause.NOT_CANONICAL.at(-1));
    }
    return elements.quotient().constant();
  }

  /** A clause can name only a variable, so any other place gets one to stand in for it. */
  private void accumulate(Remedies.Accumulator accumulator) throws Refusal {
    Access cell = accumulator.cell();
    if (cell.base() instanceof Base.Storage storage
        && storage.variable().type().equals(accumulator.type())
        && !storage.variable().opaque()
        && !candidate.site().source().measured().contains(storage.variable())
        && accumulator.updates().stream()
            .map(update -> study.subject().unit().source().text(update.text().target()))
            .allMatch(storage.variable().name()::equals)) {
      reductions.add(new Reduction(storage.variable(), accumulator.operator()));
      return;
    }
    Expression place = guard.place(cell.address(), cell.bytes());
    // The place is spelled again after the loop.
    if (!Collections.disjoint(Conditionals.wordsOf(place.print()), namesThatChange())) {
      throw new Refusal(Cause.NOT_CANONICAL.at(cell.offset()));
    }
    String name = "heddle_total" + (before.isEmpty() ? "" : String.valueOf(before.size() + 1));
    before.add(Statement.like(place, name, place));
    after.add(Statement.assign(place, Expression.of(name)));
    accumulator.updates().forEach(update -> replacements.put(update.text().target(), name));
    Variable standIn =
        new Variable(-before.size(), name, accumulator.type(), Variable.Storage.AUTOMATIC, -1);
    reductions.add(new Reduction(standIn, accumulator.operator()));
  }

  /** The names that the loop's statement assigns or declares. */
  private List<String> namesThatChange() {
    Body body = study.subject().body();
    Range range = candidate.site().source().range();
    Stream<Variable> assigned =
        body.instructions().stream()
            .filter(
                store ->
                    store.opcode() == Opcode.STORE
                        && body.registerOf(store) >= 0
                        && range.contains(store.offset()))
            .flatMap(store -> body.slot(body.registerOf(store)).variable().stream());
    Range header =
        new Range(
            range.start(), candidate.site().source().body().map(Range::start).orElse(range.end()));
    Stream<Variable> declared =
        study.subject().function().locals().stream()
            .filter(local -> header.contains(local.offset()));
    return Stream.concat(assigned.filter(local -> !range.contains(local.offset())), declared)
        .map(Variable::name)
        .toList();
  }

  /**
   * Gives each thread its own part of one allocation, under the array's own name. The last
   * iteration works in the array itself, and so leaves there what the serial loop would.
   */
  private void pool(List<Remedies.Scratch> scratches, Footprints footprints) throws Refusal {
    if (scratches.isEmpty()) {
      return;
    }
    Expression isLast = isLastIteration();
    List<Statement> allocations = new ArrayList<>();
    List<Statement> releases = new ArrayList<>();
    List<Expression> pools = new ArrayList<>();
    for (Remedies.Scratch scratch : scratches) {
      Bounds bounds = checkedBounds(scratch, footprints);
      guard.require(bounds.when().and(Condition.nonNegative(bounds.low())));
      String name = study.identifierFor(scratch.base());
      Expression pool = Expression.of(name + "_pool");
      Expression array = guard.pointerTo(scratch.base());
      Expression first = new Expression.Prefix("&", new Expression.Index(array, ZERO));
      Expression length = Expression.of(guard.declare(name + "_length"));
      guard.declare(Statement.like(first, pool.print(), ZERO));
      Expression bytes =
          Expression.join(
              "*",
              List.of(
                  new Expression.Prefix("sizeof *", pool),
                  length,
                  new Expression.Call("heddle_threads", List.of())));
      allocations.add(Statement.assign(length, guard.spell(bounds.high().plus(1 + PADDING))));
      allocations.add(
          Statement.assign(
              pool,
              new Expression.Prefix(
                  "(__typeof__(" + pool.print() + "))",
                  new Expression.Call("__builtin_malloc", List.of(bytes)))));
      releases.add(Statement.call("__builtin_free", pool));
      pools.add(pool);
      before.add(Statement.like(pool, name + "_shared", array));
      Expression own =
          new Binary(
              pool, "+", new Binary(length, "*", new Expression.Call("heddle_thread", List.of())));
      prelude.add(
          Statement.like(
              pool,
              scratch.variable().name(),
              new Expression.Conditional(isLast, Expression.of(name + "_shared"), own)));
    }
    allocations.add(
        new Statement.Assignment(
            Guard.FLAG,
            pools.stream().<Expression>map(pool -> new Binary(pool, "!=", ZERO)).toList()));
    if (pools.size() > 1) {
      allocations.add(Statement.when(new Expression.Prefix("!", Guard.FLAG), releases));
    }
    guard.run(allocations);
    after.addAll(releases);
  }

  private Expression isLastIteration() throws Refusal {
    Induction counter =
        Candidate.inductionOf(
            candidate.header().counter(), candidate.loop(), study.subject().body());
    Poly trips = candidate.loop().count().orElseThrow().trips();
    Expression last = guard.spell(counter.first().plus(counter.step().times(trips.plus(-1))));
    before.add(new Statement.Declaration("const long long", "heddle_last", last));
    Expression value =
        new Expression.Prefix("(long long)", Expression.of(candidate.header().counter().name()));
    return new Binary(value, "==", Expression.of("heddle_last"));
  }

  /** The scratch array's bounds, if a pointer of the same name can stand in for it in the body. */
  private Bounds checkedBounds(Remedies.Scratch scratch, Footprints footprints) throws Refusal {
    SourceLoop source = candidate.site().source();
    Variable variable = scratch.variable();
    boolean standsIn =
        source.body().isPresent()
            && !namesThatChange().contains(variable.name())
            && !source.measured().contains(variable)
            && !variable.name().contains("::")
            && !study.wordsIn(source.range()).contains("extern");
    return footprints
        .of(scratch.base())
        .bounds()
        .filter(bounds -> standsIn)
        .orElseThrow(() -> new Refusal(Cause.SHARED_SCRATCH.at(-1, variable.name())));
  }
}
