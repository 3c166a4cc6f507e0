package heddle.plan;

import com.google.common.collect.Lists;
import heddle.diagnostic.Refusal;
import heddle.loops.Assumptions;
import heddle.loops.Loop;
import heddle.memory.Access;
import heddle.scalars.Reduction;
import heddle.symbolic.Base;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.CType;
import heddle.syntax.Expression;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Statement;
import heddle.syntax.Variable;
import heddle.verdict.Remedies;
import heddle.verdict.Study;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The places in memory that an innermost loop only adds to, as in {@code c[i][j] += ...}. A local
 * variable stands in for each while the loop runs: a compiler can't know that the guard has ruled
 * out aliases, and a {@code reduction} clause can name only a variable.
 */
record InnerTotals(Candidate loop, List<Remedies.Accumulator> totals) {

  /** The totals of a loop, if it has some and each can be read before it and written after it. */
  static Optional<InnerTotals> of(Study study, Candidate loop) {
    Remedies remedies = loop.proof().remedies();
    List<Remedies.Accumulator> totals =
        remedies.accumulators().stream().map(total -> spelled(study, loop, total)).toList();
    boolean fit =
        !remedies.accumulators().isEmpty()
            && remedies.atomics().isEmpty()
            && remedies.scratches().isEmpty()
            && remedies.inspected().isEmpty()
            && loop.site().source().children().isEmpty()
            && totals.stream().allMatch(total -> isMovable(study, loop, total));
    return Optional.of(new InnerTotals(loop, totals)).filter(any -> fit);
  }

  /** Finds the text of {@code x = x + e}, which has a spelling only as the loop itself sees it. */
  private static Remedies.Accumulator spelled(
      Study study, Candidate loop, Remedies.Accumulator total) {
    if (!total.targets().isEmpty()) {
      return total;
    }
    Study own = new Study(study.subject(), List.of(loop.site()), Assumptions.NONE);
    List<Integer> instructions = Lists.transform(total.accesses(), Access::instruction);
    try {
      for (Remedies.Accumulator same : own.proofOf(loop.site()).remedies().accumulators()) {
        if (Lists.transform(same.accesses(), Access::instruction).equals(instructions)) {
          return new Remedies.Accumulator(
              total.accesses(), total.type(), total.operator(), new Spellings(own).targetsOf(same));
        }
      }
      return total;
    } catch (Refusal unspelled) {
      return total;
    }
  }

  private static boolean isMovable(Study study, Candidate candidate, Remedies.Accumulator total) {
    Loop loop = candidate.loop();
    SourceLoop source = candidate.site().source();
    List<Variable> assigned = new Changes(study, source.range()).assigned();
    Condition running =
        loop.entry()
            .and(loop.count().orElseThrow().stay())
            .and(Condition.nonNegative(Poly.of(loop.counter())));
    return !total.targets().isEmpty()
        && Interludes.hasOwnName(total.cell().base())
        && !textOf(study, total).contains("\n")
        // Its text must mean the same before the loop.
        && Collections.disjoint(
            study.wordsIn(source.range()), List.of("enum", "typedef", "using", "constexpr"))
        // Otherwise the place may be another iteration's, or lie outside its array.
        && study.premises().prover().assuming(running).proves(total.cell().domain())
        && source.updates().stream()
            .filter(update -> total.targets().contains(update.target()))
            .allMatch(update -> Collections.disjoint(update.targetMentions(), assigned))
        // Other text may take the place of a read from an object.
        && study.nest().accesses().stream()
            .filter(
                access -> total.targets().stream().anyMatch(text -> text.contains(access.offset())))
            .allMatch(
                access -> total.accesses().contains(access) || isConstantScalar(study, access));
  }

  private static boolean isConstantScalar(Study study, Access read) {
    return read.base() instanceof Base.Storage storage
        && storage.variable().type() instanceof CType.Integral
        && study.nest().accesses().stream()
            .noneMatch(each -> each.write() && each.base().equals(storage));
  }

  private static String textOf(Study study, Remedies.Accumulator total) {
    return study.subject().unit().source().text(total.targets().get(0));
  }

  /** Puts the variables into a copy, and gives them. The loop must be known to run. */
  List<Reduction> write(Study study, Rewrite.Draft copy) {
    List<Reduction> reductions = new ArrayList<>();
    Range range = loop.site().source().range();
    for (Remedies.Accumulator total : totals) {
      Expression place = Expression.of(textOf(study, total));
      String name = "heddle_total" + (reductions.isEmpty() ? "" : reductions.size() + 1);
      copy.prelude(range, Statement.like(place, name, place));
      copy.postlude(range, Statement.assign(place, Expression.of(name)));
      total.targets().forEach(target -> copy.replace(target, name));
      Variable standIn = new Variable(-1, name, total.type(), Variable.Storage.AUTOMATIC, -1);
      reductions.add(new Reduction(standIn, total.operator()));
    }
    return reductions;
  }
}
