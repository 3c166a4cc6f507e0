package heddle.verdict;

import static java.util.Objects.requireNonNull;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.MacroSymbol;
import heddle.ir.Routine;
import heddle.loops.Loop;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
import heddle.scalars.Reduction;
import heddle.symbolic.Address;
import heddle.symbolic.Atom;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Expression.Binary;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.SourceText;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns proofs into the tests of a guard: conditions first, and then the tests of data. */
public final class Enforcement {
  private static final Expression LOG = Expression.of("&heddle_log");

  /** The operations that a scan spends on each range, and an inspector with its sort. */
  private static final int SCAN_COST = 3;

  private static final int INSPECTION_COST = 60;

  private final Study study;
  private final Guard guard;
  private final List<Proof> proofs;
  private final Map<Base, Bounds> scanned = new HashMap<>();
  private final List<Proof.Overlap> untested = new ArrayList<>();
  private final List<Overhead> overheads = new ArrayList<>();
  private final Set<Base> mapped = new HashSet<>();
  private final Condition basis;

  /** Serial work before the region: some operations in each iteration of some of its loops. */
  public record Overhead(List<Integer> loops, int operations) {}

  /**
   * Starts a guard with the conditions of some proofs.
   *
   * @param overlaps the pairs of bases to tell apart
   * @param alsoNeeded what the plan needs beside
   */
  public Enforcement(
      Study study, List<Proof> proofs, List<Proof.Overlap> overlaps, Condition alsoNeeded)
      throws Refusal {
    this.study = study;
    this.guard = new Guard(study);
    this.proofs = proofs;
    untested.addAll(overlaps);
    pinMacros();
    boolean plain =
        overlaps.isEmpty() && proofs.stream().allMatch(proof -> proof.remedies().isEmpty());
    Condition running = plain ? Condition.always() : study.premises().loopsRun();
    guard.require(
        running
            .and(alsoNeeded)
            .and(Condition.all(proofs.stream().map(Proof::condition).toList()))
            .and(Condition.all(proofs.stream().map(proof -> proof.sharing().start()).toList())));
    basis = guard.established();
  }

  public Guard guard() {
    return guard;
  }

  public Footprints footprints() {
    return study.footprints(basis);
  }

  /** Takes only such bounds for some bases as surely lie inside their allocations. */
  public void keepWithinAllocations(List<Base> bases) {
    mapped.addAll(bases);
  }

  /** The bounds that the guard tests a base by. Finding them may take a scan. */
  public Bounds boundsOf(Base base) throws Refusal {
    Optional<Bounds> known = knownBounds(base);
    return known.isPresent() ? known.get() : scan(base);
  }

  /** The work that the tests so far do. */
  public List<Overhead> overheads() {
    return List.copyOf(overheads);
  }

  private void pinMacros() throws Refusal {
    List<SourceFunction.Folded> pins = new ArrayList<>();
    study.subject().function().folded().stream()
        .filter(use -> !use.spelling().isEmpty() || study.range().contains(use.offset()))
        .forEach(pins::add);
    for (Routine callee : study.nest().callees()) {
      callee.source().ifPresent(source -> pins.addAll(source.folded()));
    }
    for (Atom.Macro macro : study.nest().macros()) {
      MacroSymbol symbol = macro.symbol();
      pins.add(new SourceFunction.Folded(-1, symbol.spelling(), symbol.value(), symbol.scope()));
    }
    for (SourceFunction.Folded pin : pins) {
      if (pin.spelling().isEmpty() || !pin.scope().contains(study.range().start())) {
        throw new Refusal(Cause.FOLDED_MACRO.at(pin.offset()));
      }
      guard.add(new Binary(Expression.of(pin.spelling()), "==", guard.spell(Poly.of(pin.value()))));
    }
  }

  /** Adds the tests of data. They cost the most, so they come last. */
  public void testData() throws Refusal {
    for (Proof proof : proofs) {
      for (Reduction reduction : proof.sharing().reductions()) {
        if (reduction.needsFiniteStart()) {
          Expression start = Expression.of(reduction.variable().name());
          guard.add(new Binary(new Binary(start, "*", Expression.of(0)), "==", Expression.of(0)));
        }
      }
      for (Remedies.Accumulator accumulator : proof.remedies().accumulators()) {
        guard.place(accumulator.cell().address(), accumulator.cell().bytes());
      }
    }
    separateWhileAny(
        overlap ->
            knownBounds(overlap.first()).isPresent() && knownBounds(overlap.second()).isPresent());
    testExits();
    separateWhileAny(overlap -> canBound(overlap.first()) && canBound(overlap.second()));
    if (!untested.isEmpty()) {
      Proof.Overlap overlap = untested.get(0);
      Base loose = canBound(overlap.first()) ? overlap.second() : overlap.first();
      throw mapped.contains(loose)
          ? unmappable(loose)
          : new Refusal(
              Cause.MAY_OVERLAP.at(
                  footprints().of(loose).unbounded().get(0).offset(),
                  study.nameOf(overlap.first()),
                  study.nameOf(overlap.second())));
    }
    for (Proof proof : proofs) {
      inspect(proof);
    }
  }

  private void separateWhileAny(Predicate<Proof.Overlap> ready) throws Refusal {
    for (int i = 0; i < untested.size(); i++) {
      if (ready.test(untested.get(i))) {
        separate(untested.get(i));
        untested.remove(i);
        i = -1;
      }
    }
  }

  private Optional<Bounds> knownBounds(Base base) {
    Footprint footprint = footprints().of(base);
    boolean single = base instanceof Base.Storage && !base.shape().array();
    return footprint
        .bounds()
        .filter(
            bounds ->
                !mapped.contains(base)
                    || (bounds.exact() && !single && !leavesItsArray(base, bounds)))
        .or(footprint::whole)
        .or(() -> Optional.ofNullable(scanned.get(base)));
  }

  /**
   * The loop is undefined if it runs, but compilers reject such a section even if it never does.
   */
  private static boolean leavesItsArray(Base base, Bounds bounds) {
    if (!(base instanceof Base.Storage storage
        && storage.variable().type() instanceof CType.Array array)) {
      return false;
    }
    Poly low = bounds.low().withPresentMacros();
    Poly high = bounds.high().withPresentMacros();
    return (low.isConstant() && low.leadingSign() < 0)
        || (array.length() >= 0
            && Stream.of(low, high, high.minus(low))
                .anyMatch(end -> end.isConstant() && end.plus(-array.length()).leadingSign() >= 0));
  }

  private Refusal unmappable(Base base) {
    int place = footprints().of(base).accesses().get(0).offset();
    return new Refusal(
        base instanceof Base.Pointee
            ? Cause.INEXACT_TRANSFER.at(place, study.nameOf(base))
            : Cause.NOT_ON_DEVICE.at(place, "a pointer that is stored in memory"));
  }

  private boolean canBound(Base base) {
    return knownBounds(base).isPresent() || visitsOf(base).isPresent();
  }

  private void separate(Proof.Overlap overlap) throws Refusal {
    List<Expression> arguments = new ArrayList<>();
    for (Base base : List.of(overlap.first(), overlap.second())) {
      Bounds bounds = boundsOf(base);
      arguments.add(guard.pointerTo(base));
      arguments.add(guard.subscript(bounds.low(), bounds.exact()));
      arguments.add(guard.subscript(bounds.high().plus(1), bounds.exact()));
    }
    Expression apart = new Expression.Call("HEDDLE_APART", arguments);
    Expression same =
        new Expression.Call("HEDDLE_SAME", List.of(arguments.get(0), arguments.get(3)));
    guard.add(overlap.orSame() ? new Binary(same, "||", apart) : apart);
  }

  /** The visits of a base's accesses, if nothing that they follow could yet be overwritten. */
  private Optional<List<Replay.Visit>> visitsOf(Base base) {
    boolean exact = mapped.contains(base);
    Replay replay = new Replay(study, basis);
    List<Access> accesses = footprints().of(base).accesses();
    List<Replay.Visit> visits =
        accesses.stream().flatMap(access -> replay.visit(access, 0, exact).stream()).toList();
    Set<Base> followed = replay.followed(visits);
    boolean settled =
        untested.stream()
            .filter(overlap -> isWritten(overlap.first()) || isWritten(overlap.second()))
            .noneMatch(
                overlap ->
                    followed.contains(overlap.first()) || followed.contains(overlap.second()));
    return visits.size() == accesses.size() && base.isFixedIn(study.nest().id()) && settled
        ? Optional.of(visits)
        : Optional.empty();
  }

  private boolean isWritten(Base base) {
    return footprints().of(base).isWritten();
  }

  /** Finds a base's bounds by going through its subscripts before the region. */
  private Bounds scan(Base base) throws Refusal {
    Optional<List<Replay.Visit>> visits = visitsOf(base);
    if (visits.isEmpty()) {
      throw unmappable(base);
    }
    Poly from = guard.declare(study.identifierFor(base) + "_from");
    Poly to = guard.declare(study.identifierFor(base) + "_to");
    guard.run(
        new Replay(study, basis)
            .write(
                visits.get(),
                guard,
                (visit, speller, named) ->
                    Statement.call(
                        "heddle_widen",
                        Expression.of("&" + from),
                        Expression.of("&" + to),
                        speller.spell(visit.low().map(named)),
                        speller.spell(visit.high().plus(1).map(named)))));
    visits.get().stream()
        .map(visit -> new Overhead(visit.loops(), SCAN_COST))
        .distinct()
        .forEach(overheads::add);
    boolean allExact = visits.get().stream().allMatch(Replay.Visit::exact);
    scanned.put(base, new Bounds(from, to.plus(-1), Condition.always(), allExact));
    return requireNonNull(scanned.get(base));
  }

  /** Runs the loop's own header over its own tests, which stops where the loop would. */
  private void testExits() throws Refusal {
    List<SourceLoop.ExitTest> exits = study.assumptions().untakenExits();
    if (exits.isEmpty()) {
      return;
    }
    if (!untested.isEmpty()) {
      throw new Refusal(Cause.EARLY_EXIT.at(exits.get(0).statement().start()));
    }
    SourceText source = study.subject().unit().source();
    Site site = study.sites().get(0);
    List<Expression> tests =
        exits.stream()
            .map(exit -> Expression.of("(" + source.text(exit.condition()) + ")"))
            .toList();
    Expression any =
        tests.size() == 1
            ? Expression.of(source.text(exits.get(0).condition()))
            : Expression.join("||", tests);
    List<Statement> stop =
        List.of(
            Statement.assign(Guard.FLAG, Expression.of(0)),
            new Statement.Simple(Expression.of("break")));
    String header = source.text(site.source().header().orElseThrow().range()).strip();
    guard.run(List.of(new Statement.Control(header, List.of(Statement.when(any, stop)))));
    guard.describe(Expression.of("!(" + any.print() + ") in every iteration"));
    overheads.add(new Overhead(List.of(study.loopAt(site).id()), SCAN_COST));
  }

  /** Lists the bytes that each iteration touches, and tests that no other iteration writes them. */
  private void inspect(Proof proof) throws Refusal {
    List<Base> bases = proof.remedies().inspected();
    if (bases.isEmpty()) {
      return;
    }
    Refusal impossible = new Refusal(proof.remedies().ifUninspected().orElseThrow());
    Loop loop = proof.loop();
    Replay replay = new Replay(study, basis);
    List<Replay.Visit> visits = new ArrayList<>();
    for (Access access : study.nest().accesses()) {
      if (bases.contains(access.base())) {
        visits.add(
            replay
                .visit(access, 1, false)
                .filter(v -> v.loops().contains(loop.id()))
                .orElseThrow(() -> impossible));
      }
    }
    if (!loop.around().isEmpty() || !Collections.disjoint(replay.followed(visits), bases)) {
      throw impossible;
    }
    Set<Base> steering = study.frozenBases();
    guard.declare(
        new Statement.Declaration(
            "struct heddle_log", "heddle_log", Expression.of("{0, 0, 0, 0}")));
    guard.run(
        replay.write(
            visits,
            guard,
            (visit, speller, named) -> {
              Base base = Address.of(visit.access().base()).map(named).base();
              Function<Poly, Expression> at =
                  index ->
                      new Expression.Call(
                          "HEDDLE_AT",
                          List.of(speller.pointerTo(base), speller.spell(index.map(named))));
              // What decides where the loop goes must not be written even by its own iteration.
              boolean shared = !visit.access().write() && steering.contains(visit.access().base());
              return Statement.call(
                  "heddle_touch",
                  LOG,
                  shared ? Expression.of(-1) : speller.spell(named.apply(loop.counter())),
                  Expression.of(visit.access().write() ? 1 : 0),
                  at.apply(visit.low()),
                  at.apply(visit.high().plus(1)));
            }));
    guard.add(new Expression.Call("heddle_disjoint", List.of(LOG)));
    visits.forEach(visit -> overheads.add(new Overhead(visit.loops(), INSPECTION_COST)));
  }
}
