package heddle.translate;

import com.google.common.collect.Iterables;
import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Construct.Kind;
import heddle.symbolic.Base;
import heddle.syntax.CType;
import heddle.syntax.Range;
import heddle.syntax.Variable;
import heddle.verdict.Finding;
import heddle.verdict.Remedies;
import heddle.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the arrays and structs of which each iteration needs a copy, though its loop doesn't say
 * so.
 */
final class Copies {
  private Copies() {}

  static List<Variable> besidesStated(Mark mark, Finding finding, Facts facts, Uses uses)
      throws Objection {
    Range range = mark.loop().range();
    List<Variable> copies = new ArrayList<>();
    List<Remedies.Scratch> scratches =
        finding.verdict() instanceof Verdict.Parallel parallel
            ? parallel.proof().remedies().scratches()
            : List.of();
    for (Variable variable : uses.outerNamedIn(range)) {
      boolean memory =
          !Uses.isNumber(variable)
              || (!uses.outerAssignedIn(range).contains(variable)
                  && facts.setsByAddress(variable, range, uses));
      boolean setFirst =
          scratches.stream().anyMatch(scratch -> scratch.variable().equals(variable));
      if (isPrivateFurtherIn(variable, mark, uses)
          || (memory && isOfEachThread(variable, mark, setFirst, facts, uses))) {
        copies.add(variable);
      }
    }
    for (Remedies.Scratch scratch : scratches) {
      Variable variable = scratch.variable();
      boolean stated =
          scratch.base() instanceof Base.Storage
              && (mark.lists(Clause.Key.PRIVATE, variable) || copies.contains(variable));
      if (!stated && (scratch.live() || !scratch.fitsStack())) {
        throw new Objection(mark.offset(), "its iterations share `" + variable.name() + "`");
      }
      copies.add(variable);
    }
    return copies;
  }

  /** An inner construct may lose its directive, and its clauses with it. */
  private static boolean isPrivateFurtherIn(Variable variable, Mark mark, Uses uses)
      throws Objection {
    List<Range> owners =
        Iterables.getLast(mark.path())
            .andDescendants()
            .filter(inner -> mark.loop().range().contains(inner.directive()))
            .filter(
                inner ->
                    inner.items(Clause.Key.PRIVATE).stream()
                        .anyMatch(item -> Marks.names(item, variable)))
            .map(Construct::extent)
            .toList();
    if (owners.isEmpty()
        || mark.lists(Clause.Key.PRIVATE, variable)
        || uses.outerAssignedIn(mark.loop().range()).contains(variable)) {
      return false;
    }
    if (uses.codeIn(mark.loop().range())
        .filter(step -> uses.namedBy(step).anyMatch(variable::equals))
        .anyMatch(step -> owners.stream().noneMatch(text -> text.contains(step.offset())))) {
      throw new Objection(
          mark.offset(), "`" + variable.name() + "` is private in only a part of it");
    }
    return true;
  }

  /**
   * Each thread of a block has its own of what the block declares. Once the block runs only once,
   * the iterations would share it.
   *
   * @param setFirst whether each iteration is proved to set what it reads of the variable
   */
  private static boolean isOfEachThread(
      Variable variable, Mark mark, boolean setFirst, Facts facts, Uses uses) throws Objection {
    for (Construct block : mark.path()) {
      Range text = block.statement().orElseThrow();
      boolean replicated =
          !block.isLoop() && Stream.of(Kind.THREADS, Kind.TEAMS, Kind.GANGS).anyMatch(block::is);
      boolean own =
          (text.contains(variable.offset()) && variable.storage() == Variable.Storage.AUTOMATIC)
              || Stream.of(Clause.Key.PRIVATE, Clause.Key.FIRSTPRIVATE)
                  .flatMap(key -> block.items(key).stream())
                  .anyMatch(item -> Marks.names(item, variable));
      if (!replicated || !own) {
        continue;
      }
      boolean prepared =
          uses.codeIn(text)
              .filter(step -> uses.namedBy(step).anyMatch(variable::equals))
              .anyMatch(
                  step ->
                      block
                          .andDescendants()
                          .filter(Construct::isLoop)
                          .noneMatch(loop -> loop.extent().contains(step.offset())));
      boolean temporary =
          setFirst || mark.privatizes(variable) || variable.type() instanceof CType.Pointer;
      if (prepared || (!temporary && outlivesTheLoop(variable, mark, text, facts, uses))) {
        throw new Objection(
            mark.offset(), "each thread has its own `" + variable.name() + "` around it");
      }
      return !(variable.type() instanceof CType.Pointer);
    }
    return false;
  }

  /** Whether another loop of a block, or another round of this one, may find values in it. */
  private static boolean outlivesTheLoop(
      Variable variable, Mark mark, Range block, Facts facts, Uses uses) {
    Range loop = mark.loop().range();
    return facts.loopsIn(block).stream().noneMatch(outermost -> outermost.range().equals(loop))
        || uses.codeIn(block)
            .anyMatch(
                step ->
                    !loop.contains(step.offset()) && uses.namedBy(step).anyMatch(variable::equals));
  }
}
