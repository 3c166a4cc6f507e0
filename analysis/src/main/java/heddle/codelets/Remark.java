package heddle.codelets;

import heddle.directives.Hmpp;
import heddle.races.Fault;
import heddle.races.Flaw;
import java.util.List;
import java.util.Optional;

/**
 * A warning about a directive.
 *
 * @param fault present if the directive is surely wrong
 */
public record Remark(Hmpp directive, String text, Optional<Fault> fault) {
  static Remark doubt(Hmpp directive, String text) {
    return new Remark(directive, text, Optional.empty());
  }

  /** {@code evidence} is a clause, and {@code outcome} says what a translation does about it. */
  static Remark fault(
      Hmpp directive, Flaw flaw, String name, int offset, String evidence, String outcome) {
    List<Integer> places = List.of(offset < 0 ? directive.start() : offset);
    return new Remark(
        directive,
        outcome.isEmpty() ? evidence : evidence + "; " + outcome,
        Optional.of(new Fault(flaw, name, places, Optional.of(evidence), Optional.empty())));
  }

  /** Whether the file can't be translated. */
  public boolean isError() {
    return fault.filter(found -> found.flaw() == Flaw.MISSING_CODELET).isPresent();
  }
}
