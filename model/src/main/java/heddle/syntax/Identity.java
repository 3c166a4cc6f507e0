package heddle.syntax;

import java.util.List;
import java.util.Optional;

/**
 * What tells one meaning of a function's text from the others that it has in a template or a
 * header.
 *
 * @param tests constant expressions, valid in its body, that all hold in this instance only
 * @param declarations the declarations in the same header that it relies on
 * @param inherited the folded values that reach it only through its template arguments, and that
 *     {@code tests} therefore make needless
 * @param obstacle why nothing can tell this meaning from others, as a clause; empty if all is well
 */
public record Identity(
    List<Expression> tests,
    List<Range> declarations,
    List<SourceFunction.Folded> inherited,
    String obstacle) {
  /** Of text that has one meaning. */
  public static final Identity PLAIN = new Identity(List.of(), List.of(), List.of(), "");

  public static Identity lacking(String obstacle) {
    return new Identity(List.of(), List.of(), List.of(), obstacle);
  }

  /** The same, though something that the tests don't cover may differ. */
  public Identity despite(String other) {
    return new Identity(tests, declarations, inherited, other);
  }

  /** The test for this instance, unless the text is no template's. */
  public Optional<Expression> test() {
    return tests.isEmpty() ? Optional.empty() : Optional.of(Expression.join("&&", tests));
  }
}
