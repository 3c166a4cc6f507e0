package heddle.translate;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import heddle.diagnostic.Cause;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Notation;
import heddle.ir.Routine;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import heddle.verdict.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides which marked loops keep a directive, and at which level. The user's word stands unless
 * the analysis refutes it, or the target can't say what the loop needs.
 */
final class Spreads {
  private final Family family;
  private final Marks marks;
  private final Facts facts;
  private final Aim aim;
  private final Draft draft;

  Spreads(Family family, Marks marks, Facts facts, Aim aim, Draft draft) {
    this.family = family;
    this.marks = marks;
    this.facts = facts;
    this.aim = aim;
    this.draft = draft;
  }

  /** The outermost of some loops that can be shared out, with their lanes if {@code wide}. */
  List<Spread> outermost(List<SourceLoop> loops, boolean wide) {
    List<Spread> found = new ArrayList<>();
    for (SourceLoop loop : loops) {
      Optional<Mark> mark = marks.of(loop).filter(marks::isCandidate);
      Optional<Spread> spread =
          mark.filter(this::suitsRespelling).flatMap(each -> attempt(each, wide));
      if (spread.isPresent()) {
        found.add(spread.get());
      } else if (aim == Aim.THREADS
          && wide
          && mark.isPresent()
          && facts.kernels().anyMatch(loop.range()::equals)) {
        draft.offer(loop);
      } else {
        found.addAll(outermost(loop.children(), wide));
      }
    }
    return found;
  }

  /**
   * On threads the planner can guard an unmarked loop, and some targets look for those themselves.
   */
  private boolean suitsRespelling(Mark mark) {
    return mark.claim() != Mark.Claim.IF_PROVED || (aim != Aim.THREADS && !aim.infers());
  }

  private Optional<Spread> attempt(Mark mark, boolean wide) {
    try {
      boolean simd =
          aim == Aim.THREADS && (!wide || mark.claim() == Mark.Claim.LOCKSTEP || isApiVector(mark));
      if (simd && !suitsSimd(mark)) {
        return Optional.empty();
      }
      Spread lone =
          spread(
              mark,
              wide && !simd && !(aim.infers() && isApiVector(mark))
                  ? Spread.Level.BOTH
                  : Spread.Level.LANES);
      // Compilers vectorize any other loop unasked, and Clang warns when it is told to and can't.
      if (simd && lone.ownership().reductions().isEmpty() && mark.claim() != Mark.Claim.LOCKSTEP) {
        return Optional.empty();
      }
      return Optional.of(lone.level() == Spread.Level.BOTH ? withLanes(lone) : lone);
    } catch (Objection objection) {
      if (mark.claim() != Mark.Claim.IF_PROVED
          || facts.findingOf(mark.loop()).filter(own -> own.reason().isEmpty()).isPresent()) {
        draft.refuse(mark, objection);
      }
      return Optional.empty();
    }
  }

  private static boolean isApiVector(Mark mark) {
    return mark.claim() == Mark.Claim.LANES
        && mark.own().filter(own -> own.notation() == Notation.API).isPresent();
  }

  private boolean suitsSimd(Mark mark) {
    return mark.asksForVector()
        && mark.loop().children().isEmpty()
        && governed(mark, Kind.ATOMIC).isEmpty();
  }

  private Spread withLanes(Spread outer) throws Objection {
    SourceLoop last = outer.mark().loop();
    for (int i = 1; i < outer.depth(); i++) {
      last = last.children().get(0);
    }
    // On a GPU, Clang 19 loses what a `parallel` inside `teams` writes to a variable-length array.
    boolean narrow =
        (aim == Aim.OPENMP_DEVICE
                && outer.mark().loop().mentions().stream()
                    .anyMatch(each -> hasVariableLength(each.type())))
            || (aim.notation() == Notation.OPENMP
                && outer.mark().clauses(Clause.Key.IF).findAny().isPresent())
            || (aim != Aim.THREADS && !aim.infers() && !outer.ownership().reductions().isEmpty());
    List<Spread> lanes = narrow ? List.of() : lanesAmong(last.children());
    if (aim.infers() && outer.depth() > 1) {
      Mark second =
          new Mark(outer.mark().loop().children().get(0), Mark.Claim.LANES, outer.mark().path());
      List<Spread> own = lanes.isEmpty() ? attempt(second, false).stream().toList() : lanes;
      return with(outer, 1, own);
    }
    return with(outer, outer.depth(), lanes);
  }

  private static Spread with(Spread outer, int depth, List<Spread> lanes) {
    return new Spread(
        outer.mark(),
        lanes.isEmpty() ? Spread.Level.BOTH : Spread.Level.UNITS,
        depth,
        outer.ownership(),
        lanes);
  }

  private static boolean hasVariableLength(CType type) {
    return type instanceof CType.Array array
        ? array.variable() || hasVariableLength(array.element())
        : type instanceof CType.Pointer pointer && hasVariableLength(pointer.target());
  }

  /** Of three levels the middle one gives way. */
  private List<Spread> lanesAmong(List<SourceLoop> loops) {
    List<Spread> lanes = new ArrayList<>();
    for (SourceLoop loop : loops) {
      marks
          .of(loop)
          .filter(mark -> mark.own().isPresent() && mark.claim() != Mark.Claim.SEQUENTIAL)
          .filter(mark -> mark.clauses(Clause.Key.IF).findAny().isEmpty())
          .filter(
              mark ->
                  mark.asksForVector()
                      || marks.inside(loop).noneMatch(inner -> inner.claim() == Mark.Claim.LANES))
          .flatMap(mark -> attempt(mark, false))
          .ifPresentOrElse(lanes::add, () -> lanes.addAll(lanesAmong(loop.children())));
    }
    return lanes;
  }

  private Spread spread(Mark mark, Spread.Level level) throws Objection {
    SourceLoop loop = mark.loop();
    Finding finding = checked(mark, loop);
    Uses uses = new Uses(facts.unit(), finding.study().subject().body());
    List<Variable> counters =
        new ArrayList<>(List.of(finding.site().source().header().orElseThrow().counter()));
    int depth = mark.own().map(Construct::depth).orElse(1);
    for (SourceLoop inner = loop; counters.size() < depth && collapses(mark, inner, counters); ) {
      inner = inner.children().get(0);
      counters.add(
          facts.findingOf(inner).orElseThrow().site().source().header().orElseThrow().counter());
    }
    List<Range> atomics = governed(mark, Kind.ATOMIC);
    Ownership ownership = Ownership.of(mark, finding, counters, atomics, uses, aim);
    ownership = ownership.withPrivates(Copies.besidesStated(mark, finding, facts, uses));
    checkAddresses(mark, ownership, uses);
    checkOwners(mark, level, ownership, counters);
    remarkOnInferred(mark, ownership);
    return new Spread(mark, level, counters.size(), ownership, List.of());
  }

  /** The dialects differ in who owns a scalar that no clause names. */
  private void checkAddresses(Mark mark, Ownership ownership, Uses uses) throws Objection {
    Range range = mark.loop().range();
    for (Variable variable : uses.outerNamedIn(range)) {
      if (!ownership.privates().contains(variable)
          && !ownership.results().contains(variable)
          && facts.setsByAddress(variable, range, uses)) {
        throw new Objection(
            mark.offset(), "it may change `" + variable.name() + "` through its address");
      }
    }
  }

  private void checkOwners(
      Mark mark, Spread.Level level, Ownership ownership, List<Variable> counters)
      throws Objection {
    for (Routine callee : facts.reachedFrom(mark.loop().range())) {
      Uses uses = facts.usesOf(callee);
      for (Variable own : Iterables.concat(ownership.privates(), counters)) {
        if (own.storage() != Variable.Storage.AUTOMATIC
            && uses.body().instructions().stream().flatMap(uses::namedBy).anyMatch(own::equals)) {
          throw new Objection(
              mark.offset(),
              "a function that it calls wouldn't see its copy of `" + own.name() + "`");
        }
      }
    }
    // GCC gives each lane a copy of a gang's scalars, and only a reduction brings one back.
    if (aim == Aim.OPENACC
        && level == Spread.Level.LANES
        && ownership.results().size() > ownership.reductions().size()) {
      throw new Objection(mark.offset(), "its lanes set a scalar that is needed afterwards");
    }
  }

  private void remarkOnInferred(Mark mark, Ownership ownership) {
    if (mark.isStated() && !mark.isPortable()) {
      ownership.reductions().values().stream()
          .filter(
              total ->
                  mark.items(Clause.Key.REDUCTION).noneMatch(item -> item.text().equals(total)))
          .forEach(
              total ->
                  draft.remark(
                      mark.offset(),
                      "no clause says that `" + total + "` is a reduction, so Heddle infers it"));
    }
  }

  private boolean collapses(Mark mark, SourceLoop outer, List<Variable> counters) {
    if (!outer.is(SourceLoop.Trait.ONLY_LOOPS) || outer.children().size() != 1) {
      return false;
    }
    SourceLoop inner = outer.children().get(0);
    try {
      return Collections.disjoint(
          checked(mark, inner).site().source().header().orElseThrow().operands(), counters);
    } catch (Objection objection) {
      draft.remark(mark.offset(), "fewer loops are collapsed: " + objection.why());
      return false;
    }
  }

  private Finding checked(Mark mark, SourceLoop loop) throws Objection {
    Finding finding =
        facts
            .findingOf(loop)
            .orElseThrow(() -> new Objection(mark.offset(), "Heddle couldn't analyse it"));
    if (finding
            .site()
            .source()
            .header()
            .filter(header -> aim != Aim.OPENACC || !header.inequality())
            .isEmpty()
        || loop.is(SourceLoop.Trait.HAS_EXIT)
        || (mark.own().isEmpty() && !loop.is(SourceLoop.Trait.DELIMITED))) {
      throw new Objection(mark.offset(), Cause.NOT_CANONICAL.at(-1).message());
    }
    for (Kind kind :
        aim.infers()
            ? List.of(Kind.CRITICAL, Kind.ORDERED, Kind.ATOMIC)
            : List.of(Kind.CRITICAL, Kind.ORDERED)) {
      if (!governed(mark, kind).isEmpty()) {
        throw new Objection(
            mark.offset(), "the target has no `" + Ascii.toLowerCase(kind.name()) + "`");
      }
    }
    Stream<Range> callees =
        mark.isStated()
            ? Stream.empty()
            : facts.reachedFrom(loop.range()).stream()
                .flatMap(callee -> callee.source().stream())
                .map(SourceFunction::range);
    if (Stream.concat(Stream.of(loop.range()), callees).anyMatch(facts::skipsCodeIn)) {
      throw new Objection(mark.offset(), Objection.SKIPPED_CODE);
    }
    new Trust(mark, marks, finding, governed(mark, Kind.ATOMIC), aim).check();
    return finding;
  }

  /** The statements under directives of one kind that a loop runs, or for a callee's the loop. */
  private List<Range> governed(Mark mark, Kind kind) {
    Range range = mark.loop().range();
    return family
        .all()
        .filter(each -> each.is(kind))
        .map(each -> each.statement().orElseThrow())
        .filter(text -> range.contains(text) || facts.reaches(range, text.start()))
        .toList();
  }
}
