package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Notation;
import heddle.memory.Access;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.SourceFunction;
import heddle.syntax.SourceLoop;
import heddle.syntax.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the data clauses of one launch. The dialects differ in what they do with a variable that no
 * clause names, so every one that matters is named.
 *
 * @param construct the one that the launch comes from
 * @param held what the constructs around the launch keep on the device, the innermost first
 * @param inherited whether a caller may have put more there
 */
record Needs(Construct construct, List<Move> held, boolean inherited, Facts facts, Aim aim) {
  /** Whether a section means the same all through the function that states it. */
  static boolean isStable(Move move, Construct at, Facts facts) throws Objection {
    Uses uses = facts.usesAt(at.directive().start());
    int stated =
        move.extents().isEmpty()
            ? at.directive().start()
            : move.extents().get(0).start().range().start();
    Range text =
        new Range(Math.min(stated, at.directive().start()), endOfLoopsAround(at, stated, facts));
    List<Variable> changing = uses.outerAssignedIn(text);
    List<Variable> hiding =
        facts.functionAt(text.start()).stream()
            .flatMap(function -> function.locals().stream())
            .filter(local -> text.contains(local.offset()))
            .toList();
    return Stream.concat(
            move.bounds(),
            move.root().filter(root -> root.type() instanceof CType.Pointer).stream())
        .noneMatch(
            each ->
                Stream.concat(changing.stream(), hiding.stream())
                    .anyMatch(other -> other.name().equals(each.name())));
  }

  /** What a loop assigns after a construct comes before it in the next iteration. */
  private static int endOfLoopsAround(Construct at, int stated, Facts facts) {
    return facts.functionAt(stated).stream()
        .flatMap(function -> function.loops().stream())
        .flatMap(SourceLoop::andDescendants)
        .map(SourceLoop::range)
        .filter(loop -> loop.start() > stated && loop.contains(at.directive()))
        .mapToInt(Range::end)
        .max()
        .orElse(at.extent().end());
  }

  /** A launch with its clauses, of which {@code own} are those that the user put on it. */
  Launch launch(
      Range range, Optional<Spread> loop, List<Spread> inner, List<Move> own, Setting setting)
      throws Objection {
    Uses uses = facts.usesAt(range.start());
    List<Variable> privates = loop.map(spread -> spread.ownership().privates()).orElse(List.of());
    List<Variable> results =
        loop.isPresent() ? loop.get().ownership().results() : resultsOf(range, uses);
    List<Variable> assigned = uses.outerAssignedIn(range);
    List<Move> moves = new ArrayList<>();
    for (Move move : own) {
      if (move.root()
              .filter(
                  root -> Uses.isNumber(root) && assigned.contains(root) && !results.contains(root))
              .isEmpty()
          && privates.stream().noneMatch(move::startsWith)) {
        moves.add(results.stream().anyMatch(move::startsWith) ? move.as(Clause.Key.COPY) : move);
      }
    }
    List<Variable> values = new ArrayList<>();
    for (Variable variable : uses.outerNamedIn(range)) {
      if (privates.contains(variable) || own.stream().anyMatch(move -> move.startsWith(variable))) {
        continue;
      }
      boolean isHeld = held.stream().anyMatch(move -> move.startsWith(variable));
      if (!Uses.isNumber(variable)) {
        if (!aim.infers() && !assigned.contains(variable)) {
          moves.addAll(movesOf(variable, range));
        }
      } else if (results.contains(variable)
          || (isHeld && !isByValue(variable) && !assigned.contains(variable))) {
        moves.addAll(aim.infers() ? List.of() : List.of(Move.whole(Clause.Key.COPY, variable)));
      } else if (isHeld && !assigned.contains(variable)) {
        values.add(variable);
      }
    }
    if (aim.infers() && !values.isEmpty()) {
      throw new Objection(
          range.start(),
          "it takes `" + values.get(0).name() + "` from the host while the device holds a copy");
    }
    checkPointers(range, own, privates, uses);
    return new Launch(range, loop, inner, moves, values, setting, Optional.empty());
  }

  /** OpenMP passes a scalar by value even if the device holds it. */
  private boolean isByValue(Variable variable) {
    return (construct.notation() == Notation.OPENMP
            && !construct.has(Clause.Key.DEFAULTMAP)
            && !Family.isHost(construct))
        || construct.items(Clause.Key.FIRSTPRIVATE).stream()
            .anyMatch(item -> Marks.names(item, variable));
  }

  private List<Variable> resultsOf(Range range, Uses uses) {
    List<Variable> assigned = uses.outerAssignedIn(range);
    return uses.outerNamedIn(range).stream()
        .filter(
            each ->
                assigned.contains(each)
                    || (Uses.isNumber(each) && facts.setsByAddress(each, range, uses)))
        .filter(
            each ->
                each.storage() != Variable.Storage.AUTOMATIC
                    || uses.isReadAfter(each, range, any -> true)
                    || held.stream().anyMatch(move -> move.startsWith(each)))
        .toList();
  }

  private List<Move> movesOf(Variable variable, Range range) throws Objection {
    List<Move> outer = held.stream().filter(move -> move.startsWith(variable)).toList();
    if (!outer.isEmpty()) {
      Move move = outer.get(0);
      if (isStable(move, construct, facts)) {
        return move.isMember()
            ? List.of()
            : List.of(move.key() == Clause.Key.DEVICE_POINTER ? move : move.as(Clause.Key.PRESENT));
      }
      if (variable.type() instanceof CType.Pointer
          && move.extents().stream()
              .allMatch(extent -> extent.start().constant().equals(Optional.of(BigInteger.ZERO)))) {
        return List.of();
      }
      throw new Objection(
          range.start(),
          "the section of `" + variable.name() + "` changes while a device holds it");
    }
    boolean whole =
        !variable.opaque()
            && (variable.type() instanceof CType.Struct
                || (variable.type() instanceof CType.Array array
                    && (array.length() >= 0 || array.variable())));
    if (inherited && (whole || variable.type() instanceof CType.Pointer)) {
      return List.of();
    }
    if (!whole) {
      throw new Objection(
          range.start(), "no clause says how much of `" + variable.name() + "` it needs");
    }
    return List.of(
        Move.whole(isOnlyRead(variable, range) ? Clause.Key.COPY_IN : Clause.Key.COPY, variable));
  }

  private boolean isOnlyRead(Variable variable, Range range) {
    return facts.isConstant(variable)
        || facts.loopsIn(range).stream()
            .filter(loop -> loop.range().equals(range))
            .flatMap(loop -> facts.findingOf(loop).stream())
            .map(finding -> finding.study().nest())
            .anyMatch(
                nest ->
                    nest.obstacles().isEmpty()
                        && nest.accesses().stream()
                            .filter(Access::write)
                            .allMatch(
                                write ->
                                    write.base() instanceof Base.Storage other
                                        && !other.variable().equals(variable)));
  }

  /** An address means nothing in the other memory. */
  private void checkPointers(Range range, List<Move> own, List<Variable> privates, Uses uses)
      throws Objection {
    if (aim.infers()) {
      return;
    }
    for (Variable variable : uses.outerAssignedIn(range)) {
      if (!Uses.isNumber(variable) && !privates.contains(variable)) {
        throw new Objection(range.start(), "it changes the pointer `" + variable.name() + "`");
      }
    }
    boolean follows =
        uses.followsStoredPointers(range)
            || facts.reachedFrom(range).stream()
                .anyMatch(
                    callee ->
                        facts
                            .usesOf(callee)
                            .followsStoredPointers(
                                callee
                                    .source()
                                    .map(SourceFunction::range)
                                    .filter(text -> text.start() >= 0)
                                    .orElse(new Range(-1, Integer.MAX_VALUE))));
    if (follows
        && !inherited
        && Stream.concat(own.stream(), held.stream()).noneMatch(Move::isMember)) {
      throw new Objection(range.start(), "it follows pointers that no clause moves to the device");
    }
  }
}
