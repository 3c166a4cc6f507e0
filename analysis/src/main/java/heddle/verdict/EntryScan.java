package heddle.verdict;

import heddle.diagnostic.Refusal;
import heddle.loops.Loop;
import heddle.memory.Bounds;
import heddle.symbolic.Condition;
import heddle.symbolic.Poly;
import heddle.syntax.Expression.Binary;
import heddle.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A scan that some inequalities on data hold each time that a region enters an inner loop. */
public final class EntryScan {
  private static final int COST = 3;

  private final Study study;

  /** The bounds of each are a value that must not be negative. */
  private final List<Replay.Visit> visits;

  private EntryScan(Study study, List<Replay.Visit> visits) {
    this.study = study;
    this.visits = visits;
  }

  /** The test of a claim, if the region surely loads all that it takes. */
  public static Optional<EntryScan> of(Study study, Loop loop, Condition claim) {
    Replay replay = new Replay(study, Condition.always());
    List<Replay.Visit> visits = new ArrayList<>();
    for (Condition part : claim.conjuncts()) {
      Optional<Replay.Visit> visit =
          part.slack()
              .flatMap(slack -> replay.visit(loop, new Bounds(slack, slack, loop.entry(), false)));
      if (visit.isEmpty()) {
        return Optional.empty();
      }
      visits.add(visit.get());
    }
    return Optional.of(new EntryScan(study, visits));
  }

  /** The guard must have shown already that the region overwrites none of the data. */
  List<Enforcement.Overhead> addTo(Guard guard) throws Refusal {
    guard.run(
        new Replay(study, Condition.always())
            .write(
                visits,
                guard,
                (visit, speller, named) -> {
                  Poly slack = visit.low().map(named);
                  return Statement.assign(
                      Guard.FLAG,
                      new Binary(Guard.FLAG, "&", speller.spell(Condition.nonNegative(slack))));
                }));
    return visits.stream().map(visit -> new Enforcement.Overhead(visit.loops(), COST)).toList();
  }
}
