package heddle.translate;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import heddle.diagnostic.Cause;
import heddle.directives.Clause;
import heddle.ir.Opcode;
import heddle.loops.NaturalLoop;
import heddle.scalars.Reduction;
import heddle.scalars.Reductions;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Finding;
import heddle.verdict.Remedies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who owns the variables that a parallel loop changes. The user's clauses come first, and the rest
 * is inferred, since the dialects have different defaults.
 *
 * @param reductions the items for each operator
 * @param results the scalars whose new values are needed after the loop
 */
record Ownership(
    List<Variable> privates, ListMultimap<String, String> reductions, List<Variable> results) {
  /**
   * Classifies a loop's variables.
   *
   * @param counters those of the loop and the loops that collapse into it
   * @param atomics the statements in it that are atomic
   */
  static Ownership of(
      Mark mark, Finding finding, List<Variable> counters, List<Range> atomics, Uses uses, Aim aim)
      throws Objection {
    Range range = mark.loop().range();
    Ownership found =
        new Ownership(
            new ArrayList<>(),
            MultimapBuilder.linkedHashKeys().arrayListValues().build(),
            new ArrayList<>());
    List<Variable> assigned = uses.outerAssignedIn(range);
    for (Variable variable : uses.outerNamedIn(range)) {
      Optional<String> operator = reductionOf(variable, mark, finding, atomics, uses, aim);
      if (operator.isPresent()) {
        found.reductions.put(operator.get(), variable.name());
        found.results.add(variable);
      } else if (assigned.contains(variable)) {
        found.addAssigned(variable, mark, finding, counters, atomics, uses);
      } else if (isPrivateMemory(variable, mark)) {
        found.privates.add(variable);
      }
    }
    // The dialects that infer have no `collapse`.
    found.privates.removeAll(aim.infers() ? counters.subList(0, 1) : counters);
    return found;
  }

  private static boolean isPrivateMemory(Variable variable, Mark mark) throws Objection {
    boolean sectioned =
        Stream.concat(mark.items(Clause.Key.PRIVATE), mark.items(Clause.Key.FIRSTPRIVATE))
            .anyMatch(item -> Marks.names(item, variable) && !item.extents().isEmpty());
    boolean object = !Uses.isScalar(variable);
    if ((sectioned && !object)
        || (object
            && (mark.lists(Clause.Key.FIRSTPRIVATE, variable)
                || mark.lists(Clause.Key.LASTPRIVATE, variable)))) {
      throw new Objection(
          mark.offset(), "the target has no clause for such a copy of `" + variable.name() + "`");
    }
    // What only a block around the loop makes private may be set or read in that block.
    return mark.privatizes(variable)
        || (object && mark.isPortable() && mark.lists(Clause.Key.PRIVATE, variable));
  }

  private static Optional<String> reductionOf(
      Variable variable, Mark mark, Finding finding, List<Range> atomics, Uses uses, Aim aim)
      throws Objection {
    NaturalLoop blocks = finding.site().blocks();
    Optional<Reduction.Operator> seen =
        Optional.of(variable)
            .filter(
                each ->
                    uses.outerAssignedIn(mark.loop().range()).contains(each)
                        && !isAtomic(each, mark.loop().range(), atomics, uses))
            .filter(
                each ->
                    uses.body()
                        .instructions(blocks)
                        .filter(step -> uses.namedBy(step).anyMatch(each::equals))
                        .allMatch(step -> uses.touches(step, each)))
            .flatMap(
                each ->
                    Reductions.operatorOf(
                        uses.body(), blocks, step -> uses.touches(step, each), each.type()));
    Optional<Clause> stated =
        mark.clauses(Clause.Key.REDUCTION)
            .filter(clause -> clause.items().stream().anyMatch(item -> Marks.names(item, variable)))
            .findFirst();
    if (stated.isEmpty()) {
      if (seen.isPresent()
          && variable.type() instanceof CType.Floating
          && finding.study().subject().exactFloat()) {
        throw new Objection(mark.offset(), Cause.FLOAT_ORDER.at(-1, variable.name()).message());
      }
      return seen.map(Reduction.Operator::spelling);
    }
    boolean onStacks =
        aim == Aim.THREADS
            && variable.type() instanceof CType.Array
            && variable.type().bytes() > 0
            && variable.type().bytes() <= Remedies.Scratch.MAX_STACK_BYTES
            && stated.get().items().stream().allMatch(item -> item.extents().isEmpty());
    if (!(Uses.isNumber(variable) || onStacks) || (aim.infers() && seen.isEmpty())) {
      throw new Objection(
          mark.offset(), "the reduction of `" + variable.name() + "` can't be carried over");
    }
    String operator = Iterables.getLast(stated.get().words()).replace('-', '+');
    return Optional.of(
        seen.map(Reduction.Operator::spelling).filter(own -> "+*".contains(own)).orElse(operator));
  }

  private void addAssigned(
      Variable variable,
      Mark mark,
      Finding finding,
      List<Variable> counters,
      List<Range> atomics,
      Uses uses)
      throws Objection {
    Range range = mark.loop().range();
    boolean counts =
        mark.loop()
            .header()
            .filter(header -> header.counter().name().equals(variable.name()))
            .isPresent();
    boolean onlySet =
        uses.codeIn(range)
            .noneMatch(
                step ->
                    step.opcode() != Opcode.STORE && uses.namedBy(step).anyMatch(variable::equals));
    boolean stated =
        mark.privatizes(variable)
            || (mark.lists(Clause.Key.PRIVATE, variable)
                && (mark.isPortable() || !crossesTheLoopsEdge(variable, mark, finding, uses)));
    boolean needed =
        uses.isReadAfter(variable, range, any -> true)
            || (variable.storage() != Variable.Storage.AUTOMATIC
                && (mark.lists(Clause.Key.LASTPRIVATE, variable)
                    || (!counts && !isInnerCounter(variable, mark))));
    if (isAtomic(variable, range, atomics, uses)
        || (onlySet
            && needed
            && !stated
            && new Stores(variable, range, uses).agreeInAnyOrder(counters))) {
      results.add(variable);
    } else if (!stated && !counts && uses.isCarried(variable, finding.site().blocks())) {
      boolean meant =
          mark.lists(Clause.Key.FIRSTPRIVATE, variable) || mark.lists(Clause.Key.LINEAR, variable);
      throw new Objection(
          mark.offset(),
          Cause.CARRIED_SCALAR.at(-1, variable.name()).message(),
          !meant
              && finding.reason().filter(why -> why.cause() == Cause.CARRIED_SCALAR).isPresent());
    } else if (needed && !stated) {
      throw new Objection(
          mark.offset(), "the last value of `" + variable.name() + "` may be used after it");
    } else {
      privates.add(variable);
    }
  }

  /** Whether the rest of the block hands the loop a value in a scalar, or takes one from it. */
  private static boolean crossesTheLoopsEdge(
      Variable variable, Mark mark, Finding finding, Uses uses) {
    Range loop = mark.loop().range();
    Range block = mark.path().get(0).extent();
    return uses.isReadAfter(variable, loop, step -> block.contains(step.offset()))
        || (uses.isCarried(variable, finding.site().blocks())
            && uses.codeIn(block)
                .anyMatch(step -> !loop.contains(step.offset()) && uses.touches(step, variable)));
  }

  private static boolean isInnerCounter(Variable variable, Mark mark) {
    return mark.loop()
        .andDescendants()
        .flatMap(loop -> loop.header().stream())
        .anyMatch(header -> header.counter().name().equals(variable.name()));
  }

  /**
   * Whether a loop only updates a scalar atomically. A capture also assigns a temporary, which is
   * not read there; and a scalar that each iteration resets is shared just by its lanes.
   */
  private static boolean isAtomic(Variable variable, Range loop, List<Range> atomics, Uses uses) {
    return uses.codeIn(loop)
            .filter(step -> step.opcode() == Opcode.STORE && uses.touches(step, variable))
            .allMatch(store -> atomics.stream().anyMatch(text -> text.contains(store.offset())))
        && atomics.stream()
            .anyMatch(
                text ->
                    uses.outerAssignedIn(text).contains(variable)
                        && uses.codeIn(text)
                            .anyMatch(
                                step ->
                                    step.opcode() == Opcode.LOAD && uses.touches(step, variable)));
  }

  Ownership withPrivates(List<Variable> more) {
    return new Ownership(
        Stream.concat(privates.stream(), more.stream()).distinct().toList(), reductions, results);
  }
}
