package heddle.generator;

import java.util.List;

/**
 * A line of marked C, or lines around more statements. Any statement can be dropped from a function
 * without breaking its compilation: what declares a name also encloses its uses.
 *
 * @param opening the line itself, or the lines before the body
 * @param closing the lines after the body
 */
record Statement(Kind kind, List<String> opening, List<Statement> body, List<String> closing) {
  enum Kind {
    LINE,
    /** Its body means something without it. */
    BRANCH,
    SCOPE,
    LOOP
  }

  static Statement line(String text) {
    return new Statement(Kind.LINE, List.of(text), List.of(), List.of());
  }

  static Statement branch(String condition, List<Statement> body) {
    return new Statement(Kind.BRANCH, List.of("if (" + condition + ") {"), body, List.of("}"));
  }

  /** A block that starts with a declaration. */
  static Statement scope(String declaration, List<Statement> body) {
    return new Statement(Kind.SCOPE, List.of("{", "  " + declaration), body, List.of("}"));
  }

  static Statement loop(String head, List<Statement> body, String... closing) {
    return new Statement(Kind.LOOP, List.of(head), body, List.of(closing));
  }

  Statement withBody(List<Statement> other) {
    return new Statement(kind, opening, other, closing);
  }

  Statement withOpening(List<String> other) {
    return new Statement(kind, other, body, closing);
  }

  int innerLoops() {
    return body.stream()
        .mapToInt(inner -> inner.innerLoops() + (inner.kind == Kind.LOOP ? 1 : 0))
        .sum();
  }
}
