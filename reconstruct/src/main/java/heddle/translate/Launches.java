package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.directives.Notation;
import heddle.directives.Term;
import heddle.ir.Instruction;
import heddle.ir.Opcode;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Cuts the code of one compute construct into launches.
 *
 * <p>Each outermost parallel loop is a launch of its own, and the host runs the code between them.
 * Where that code touches data that a device may hold, one thread of the device runs it instead;
 * and if it isn't made of whole statements, one team runs the entire construct.
 */
record Launches(
    Construct construct, Family family, Marks marks, Facts facts, Aim aim, Draft draft) {
  /**
   * Spells the construct.
   *
   * @param held what the constructs around it keep on the device
   * @param own its own data clauses
   */
  List<Launch> plan(List<Move> held, List<Move> own, Setting outer) throws Objection {
    Range text = construct.statement().orElseThrow();
    Spreads spreads = new Spreads(family, marks, facts, aim, draft);
    List<SourceLoop> loops = facts.loopsIn(text);
    List<Spread> wide = spreads.outermost(loops, true);
    Setting setting =
        outer.within(
            construct
                .andDescendants()
                .filter(
                    each ->
                        !each.isLoop()
                            || each.statement().equals(construct.statement())
                            || wide.stream()
                                .anyMatch(
                                    spread -> each.statement().equals(Optional.of(spread.range()))))
                .toList());
    checkCondition(setting, wide);
    if (aim == Aim.THREADS) {
      return wide.stream()
          .map(
              loop ->
                  new Launch(
                      loop.range(),
                      Optional.of(loop),
                      loop.lanes(),
                      List.of(),
                      List.of(),
                      setting,
                      Optional.empty()))
          .toList();
    }
    if (facts.skipsCodeIn(text)) {
      throw new Objection(construct.directive().start(), Objection.SKIPPED_CODE);
    }
    boolean inherited = family.findsData(construct, facts);
    boolean lent = family.mayFindData(construct, facts);
    if (lent && aim == Aim.PGI) {
      throw new Objection(
          construct.directive().start(),
          "in PGI's dialect data doesn't stay on a device across a call");
    }
    Needs needs = new Needs(construct, held, inherited, facts, aim);
    if (wide.size() == 1 && wide.get(0).range().equals(text)) {
      return List.of(
          needs.launch(text, Optional.of(wide.get(0)), wide.get(0).lanes(), own, setting));
    }
    boolean resident = lent || !held.isEmpty() || !own.isEmpty();
    if (aim.infers() && (resident || construct.is(Kind.KERNELS))) {
      List<Spread> all =
          wide.stream()
              .flatMap(loop -> Stream.concat(Stream.of(loop), loop.lanes().stream()))
              .toList();
      return List.of(needs.launch(text, Optional.empty(), all, own, setting));
    }
    List<Move> around = Stream.concat(own.stream(), held.stream()).toList();
    Optional<List<Range>> stretches =
        resident ? stretches(text, wide, around) : Optional.of(List.of());
    if (stretches.isEmpty()) {
      List<Spread> lanes =
          setting.condition().isPresent() ? List.of() : spreads.outermost(loops, false);
      if (!wide.isEmpty()) {
        draft.slowDown(
            construct.directive().start(),
            "one team runs all of it, as the code between its loops touches the device's data");
      }
      return List.of(needs.launch(text, Optional.empty(), lanes, own, setting));
    }
    if (!own.isEmpty()) {
      draft.put(
          construct.directive().start(), List.of(aim.wording().data(Kind.DATA, own, setting)));
    }
    Needs inside = new Needs(construct, around, inherited, facts, aim);
    List<Launch> launches = new ArrayList<>();
    for (Spread loop : wide) {
      launches.add(
          inside.launch(loop.range(), Optional.of(loop), loop.lanes(), List.of(), setting));
    }
    for (Range stretch : stretches.get()) {
      launches.add(inside.launch(stretch, Optional.empty(), List.of(), List.of(), setting));
    }
    launches.sort(Comparator.comparingInt(launch -> launch.range().start()));
    return launches;
  }

  /** Each launch tests the condition again, and a false one must restore the serial loop. */
  private void checkCondition(Setting setting, List<Spread> wide) throws Objection {
    if (setting.condition().isEmpty()) {
      return;
    }
    int offset = construct.directive().start();
    List<Construct> conditional =
        construct.andDescendants().filter(each -> each.has(Clause.Key.IF)).toList();
    if (aim == Aim.API
        || (aim != Aim.THREADS
            && (construct.notation() == Notation.OPENMP
                && (Family.isHost(construct)
                    || conditional.size() > 1
                    || !construct.has(Clause.Key.IF)
                    || construct.clauses().stream()
                        .anyMatch(
                            clause ->
                                clause.key() == Clause.Key.IF
                                    && clause.words().contains("parallel")))))) {
      throw new Objection(offset, aim.notation().title() + " can't express its `if` clause");
    }
    Range text = construct.statement().orElseThrow();
    if (wide.stream().allMatch(loop -> loop.range().equals(text))) {
      return;
    }
    List<Variable> assigned = facts.usesAt(offset).outerAssignedIn(text);
    if (conditional.stream()
        .flatMap(each -> each.argument(Clause.Key.IF).stream())
        .flatMap(Term::andParts)
        .anyMatch(
            part ->
                part.variable().filter(assigned::contains).isPresent()
                    || part.form() == Term.Form.INDEX
                    || (part.form() == Term.Form.CALL && !part.symbol().startsWith("HEDDLE_")))) {
      throw new Objection(offset, "its `if` clause may change between its loops");
    }
  }

  /**
   * The statements between the loops that must run on the device; absent if it is not just some.
   */
  private Optional<List<Range>> stretches(Range text, List<Spread> wide, List<Move> held)
      throws Objection {
    Uses uses = facts.usesAt(text.start());
    List<Range> candidates =
        facts.loopsIn(text).stream()
            .flatMap(SourceLoop::andDescendants)
            .flatMap(
                loop ->
                    Stream.concat(
                        loop.neighbours().stream(),
                        Stream.of(loop).filter(Launches::isClosed).map(SourceLoop::range)))
            .filter(text::contains)
            .filter(range -> wide.stream().noneMatch(loop -> loop.range().overlaps(range)))
            .sorted(Comparator.comparingInt(range -> range.start() - range.end()))
            .toList();
    Set<Range> stretches = new LinkedHashSet<>();
    for (Instruction step : uses.codeIn(text).toList()) {
      if (wide.stream().noneMatch(loop -> loop.range().contains(step.offset()))
          && needsDevice(step, uses, held)) {
        Optional<Range> around =
            candidates.stream().filter(range -> range.contains(step.offset())).findFirst();
        if (around.isEmpty()) {
          return Optional.empty();
        }
        stretches.add(around.get());
      }
    }
    return Optional.of(List.copyOf(stretches));
  }

  private static boolean isClosed(SourceLoop loop) {
    return loop.is(SourceLoop.Trait.DELIMITED)
        && !loop.is(SourceLoop.Trait.HAS_EXIT)
        && !loop.is(SourceLoop.Trait.HAS_LABEL);
  }

  private boolean needsDevice(Instruction step, Uses uses, List<Move> held) {
    if (step.opcode() != Opcode.LOAD && step.opcode() != Opcode.STORE) {
      return facts.isImpureCall(step);
    }
    return uses.targetOf(step)
        .map(
            variable ->
                Uses.isNumber(variable)
                    && held.stream().anyMatch(move -> move.startsWith(variable)))
        .orElse(uses.body().registerOf(step) < 0);
  }
}
