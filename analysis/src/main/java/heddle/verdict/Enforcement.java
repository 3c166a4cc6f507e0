package heddle.verdict;

import static java.util.Objects.requireNonNull;

import heddle.diagnostic.Cause;
import heddle.diagnostic.Refusal;
import heddle.ir.MacroSymbol;
import heddle.ir.Routine;
import heddle.loops.Site;
import heddle.memory.Access;
import heddle.memory.Bounds;
import heddle.memory.Footprint;
import heddle.memory.Footprints;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Turns proofs into the tests of a guard: conditions first, and then the tests of data. */
public final class Enforcement {
  /** The deep copy that {@link #stage} fills. */
  public static final Expression STAGE = Expression.of("&heddle_stage");

  /** The operations that a scan spends on each range. */
  private static final int SCAN_COST = 3;

  private final Study study;
  private final Guard guard;
  private final List<Proof> proofs;
  private final Map<Base, Bounds> scanned = new HashMap<>();
  private final List<Proof.Overlap> overlaps;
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
    this.overlaps = overlaps;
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

  /** The bounds of the object that a variable is or refers to, if the region stays inside it. */
  public Optional<Bounds> wholeOf(Base base) {
    Footprint footprint = footprints().of(base);
    if (!isReferred(base)) {
      return footprint.whole();
    }
    boolean array = base.shape().array();
    Poly last = array ? Poly.of(new Atom.Extent(base, 0)).plus(-1) : Poly.ZERO;
    boolean inside =
        array
            ? ((CType.Reference) ((Base.Pointee) base).variable().type()).target().bytes() > 0
            : footprint
                .bounds()
                .filter(own -> own.low().isZero() && own.high().isZero())
                .isPresent();
    return Optional.of(new Bounds(Poly.ZERO, last, Condition.always(), true)).filter(any -> inside);
  }

  /** Whether all of a base is transferred, and not just what the region surely touches. */
  public boolean isMappedWhole(Base base) throws Refusal {
    return wholeOf(base).equals(Optional.of(boundsOf(base)));
  }

  private static boolean isReferred(Base base) {
    return base instanceof Base.Pointee pointee
        && pointee.variable().type() instanceof CType.Reference;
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
    study.identities().witnesses().forEach(caller -> pins.addAll(caller.folded()));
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
      proof.sharing().mustBeFinite().forEach(each -> requireFinite(Expression.of(each.name())));
      for (Remedies.Accumulator accumulator : proof.remedies().accumulators()) {
        Expression start = guard.place(accumulator.cell().address(), accumulator.cell().bytes());
        if (accumulator.needsFiniteStart()) {
          requireFinite(start);
        }
      }
    }
    separateWhileAny(
        overlap ->
            outerBounds(overlap.first()).isPresent() && outerBounds(overlap.second()).isPresent());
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
      overheads.addAll(RisingLists.test(proof, study, guard));
      overheads.addAll(new Census(study, guard, basis).inspect(proof, overlaps));
    }
  }

  /** Adds a scan, after the tests of data. */
  public void add(EntryScan scan) throws Refusal {
    overheads.addAll(scan.addTo(guard));
  }

  private void requireFinite(Expression value) {
    guard.add(new Binary(new Binary(value, "*", Expression.of(0)), "==", Expression.of(0)));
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
    // No section can be taken of these.
    if (mapped.contains(base)
        && !(base instanceof Base.Loaded)
        && (isReferred(base) || base.shape().wrapped())) {
      return wholeOf(base);
    }
    boolean single = base instanceof Base.Storage && !base.shape().array();
    return footprint
        .bounds()
        .filter(
            bounds ->
                !mapped.contains(base)
                    || (bounds.exact() && !single && !bounds.leaveTheArray(base)))
        .or(footprint::whole)
        .or(() -> Optional.ofNullable(scanned.get(base)));
  }

  private Refusal unmappable(Base base) {
    int place = footprints().of(base).accesses().get(0).offset();
    return new Refusal(
        base.isFixedIn(study.nest().id())
            ? Cause.INEXACT_TRANSFER.at(place, study.nameOf(base))
            : Cause.NOT_ON_DEVICE.at(place, "a pointer that is stored in memory"));
  }

  private boolean canBound(Base base) {
    return outerBounds(base).isPresent() || visitsOf(base).isPresent();
  }

  /** Bounds around all of a base that is touched or transferred, if they take no further scan. */
  private Optional<Bounds> outerBounds(Base base) {
    return knownBounds(base).or(() -> footprints().of(base).bounds());
  }

  private void separate(Proof.Overlap overlap) throws Refusal {
    List<Expression> arguments = new ArrayList<>();
    for (Base base : List.of(overlap.first(), overlap.second())) {
      Optional<Bounds> known = outerBounds(base);
      Bounds bounds = known.isPresent() ? known.get() : scan(base);
      arguments.add(guard.pointerTo(base));
      arguments.add(guard.subscript(bounds.low(), bounds.exact()));
      arguments.add(guard.subscript(bounds.high().plus(1), bounds.exact()));
    }
    Expression apart = new Expression.Call("HEDDLE_APART", arguments);
    Expression same =
        new Expression.Call("HEDDLE_SAME", List.of(arguments.get(0), arguments.get(3)));
    guard.add(overlap.orSame() ? new Binary(same, "||", apart) : apart);
  }

  /**
   * Tests that no section which may be empty points into another. Clang's run-time library would
   * release that other one in its place, and lose what the device wrote.
   */
  public void keepEmptySectionsOutside(List<Base> bases) throws Refusal {
    for (Base base : bases) {
      for (Base other : bases) {
        Bounds range = boundsOf(other);
        if (!base.equals(other)
            && !guard.prover().assuming(isFilled(range)).proves(isFilled(boundsOf(base)))) {
          guard.add(
              new Expression.Call(
                  "HEDDLE_APART",
                  List.of(
                      guard.pointerTo(base),
                      Expression.of(0),
                      Expression.of(1),
                      guard.pointerTo(other),
                      guard.subscript(range.low(), range.exact()),
                      guard.subscript(range.high().plus(1), range.exact()))));
        }
      }
    }
  }

  private Condition isFilled(Bounds bounds) {
    return scanned.containsValue(bounds)
        ? Condition.atMost(bounds.low(), bounds.high())
        : bounds.when();
  }

  /** The visits of a base's accesses, if nothing that they follow could yet be overwritten. */
  private Optional<List<Replay.Visit>> visitsOf(Base base) {
    boolean exact = mapped.contains(base);
    Replay replay = new Replay(study, basis);
    List<Access> accesses = accessesOf(base);
    List<Replay.Visit> visits =
        accesses.stream().flatMap(access -> replay.visit(access, 0, exact).stream()).toList();
    Set<Base> followed = replay.followed(visits);
    boolean settled =
        untested.stream()
            .noneMatch(
                overlap ->
                    maySteer(overlap.first(), overlap.second(), followed)
                        || maySteer(overlap.second(), overlap.first(), followed));
    return visits.size() == accesses.size() && base.isFixedIn(study.nest().id()) && settled
        ? Optional.of(visits.stream().map(Replay.Visit::withoutRepeats).toList())
        : Optional.empty();
  }

  /** Whether one base may overwrite what a scan follows in another: never a fraction. */
  private boolean maySteer(Base writer, Base base, Set<Base> followed) {
    return followed.contains(base)
        && study.mayClobber(
            accessesOf(writer),
            accessesOf(base).stream().filter(each -> !each.readsFraction()).toList());
  }

  private List<Access> accessesOf(Base base) {
    return footprints().of(base).accesses();
  }

  /** Finds a base's bounds by going through its subscripts before the region. */
  private Bounds scan(Base base) throws Refusal {
    Optional<List<Replay.Visit>> visits = visitsOf(base);
    if (visits.isEmpty() || (mapped.contains(base) && isReferred(base))) {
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

  /** Lists, for a deep copy, all that the region touches of some bases. It must come last. */
  public void stage(List<Base> bases) throws Refusal {
    overheads.addAll(new Census(study, guard, basis).stage(bases));
  }
}
