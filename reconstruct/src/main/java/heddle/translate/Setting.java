package heddle.translate;

import heddle.directives.Clause;
import heddle.directives.Construct;
import heddle.directives.Term;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a construct says of where and whether it runs.
 *
 * @param condition under which it runs in parallel, or on the device
 */
record Setting(Optional<String> condition, Optional<String> device) {
  static final Setting NONE = new Setting(Optional.empty(), Optional.empty());

  /** That of some nested constructs, inside one with this setting. Only the device is inherited. */
  Setting within(List<Construct> constructs) {
    List<Term> tests =
        constructs.stream()
            .flatMap(each -> each.clauses().stream())
            .filter(clause -> clause.key() == Clause.Key.IF)
            .map(clause -> clause.arguments().get(0))
            .toList();
    Optional<String> condition =
        tests.stream()
            .map(test -> tests.size() == 1 ? test.text() : "(" + test.text() + ")")
            .reduce((left, right) -> left + " && " + right);
    return new Setting(
        condition,
        constructs.stream()
            .flatMap(each -> each.argument(Clause.Key.DEVICE).stream())
            .map(Term::text)
            .findFirst()
            .or(() -> device));
  }

  /** Its {@code if} clause, and with {@code numbered} its {@code device} clause. */
  List<String> clauses(boolean numbered) {
    return Stream.concat(
            device.filter(any -> numbered).map(number -> "device(" + number + ")").stream(),
            condition.map(test -> "if (" + test + ")").stream())
        .toList();
  }
}
