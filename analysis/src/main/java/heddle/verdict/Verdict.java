package heddle.verdict;

import heddle.diagnostic.Reason;
import heddle.syntax.Expression;
import java.util.List;
import java.util.Optional;

/** What the analysis concluded about one loop. The same for every target. */
public sealed interface Verdict {
  /** Its iterations may run in any order, and at once, whenever the guard's tests all hold. */
  record Parallel(List<Expression> guard, Proof proof) implements Verdict {}

  /** Its iterations depend on each other. */
  record Serial(Reason reason, Optional<String> witness) implements Verdict {}

  /** Something in it is beyond the analysis. */
  record Unknown(Reason reason) implements Verdict {}
}
