package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Term;
import heddle.emit.Pragma;
import heddle.syntax.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A loop whose iterations are shared out, with the clauses that this takes.
 *
 * @param depth how many perfectly nested loops form its iteration space
 * @param lanes the loops inside it that the lanes of each of its units share
 */
record Spread(Mark mark, Level level, int depth, Ownership ownership, List<Spread> lanes) {
  /** What shares out the iterations. */
  enum Level {
    /** Teams, gangs, or the host's threads. */
    UNITS,
    LANES,
    BOTH
  }

  Range range() {
    return mark.loop().range();
  }

  /** The most units that the user allows. */
  Optional<Term> units() {
    return mark.clauses(Clause.Key.PROC)
        .findFirst()
        .map(proc -> proc.arguments().get(1).minus(proc.arguments().get(0)).plus(1))
        .or(() -> mark.argument(Clause.Key.GANG))
        .or(() -> mark.argument(Clause.Key.NUM_GANGS));
  }

  /** The width that it or one of its lanes asks for. */
  Optional<Term> width() {
    return mark.argument(Clause.Key.VECTOR)
        .or(() -> mark.argument(Clause.Key.VECTOR_LENGTH))
        .or(() -> lanes.stream().flatMap(lane -> lane.width().stream()).findFirst());
  }

  /** The clauses that OpenMP and OpenACC spell alike. */
  List<String> clauses() {
    List<String> clauses =
        new ArrayList<>(depth > 1 ? List.of("collapse(" + depth + ")") : List.of());
    clauses.addAll(Pragma.clause("private", ownership.privates()));
    ownership
        .reductions()
        .asMap()
        .forEach(
            (operator, names) ->
                clauses.addAll(Pragma.clause("reduction", operator + " : ", List.copyOf(names))));
    return clauses;
  }
}
