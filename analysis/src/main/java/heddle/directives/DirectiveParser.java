package heddle.directives;

import heddle.directives.Construct.Kind;
import heddle.directives.Construct.Subject;
import heddle.directives.Grammar.Shape;
import heddle.syntax.Directive;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Parses one directive by the grammar of its dialect. */
final class DirectiveParser {
  private final Cursor in;
  private final Notation notation;
  private final List<String> name = new ArrayList<>();
  private final List<Kind> kinds = new ArrayList<>();
  private final List<Clause> clauses = new ArrayList<>();

  /** A directive that is not yet tied to any code. */
  record Parsed(String name, List<Kind> kinds, List<Clause> clauses, Subject subject) {}

  DirectiveParser(Directive line, Notation notation) {
    this.in = new Cursor(line.tokens());
    this.notation = notation;
  }

  Parsed parse() throws Malformed {
    name.add(in.word("a dialect"));
    if (notation == Notation.HMPP) {
      return new Parsed(name.get(0), List.of(Kind.UNSUPPORTED), List.of(), Subject.NONE);
    }
    if (notation == Notation.API) {
      return portable();
    }
    Grammar.Head head = Grammar.of(notation).head(in).orElseThrow(this::unknownDirective);
    add(head);
    if (kinds.contains(Kind.UNSUPPORTED)) {
      return new Parsed(
          String.join(" ", name),
          List.of(Kind.UNSUPPORTED),
          List.of(),
          head.governs() ? Subject.STATEMENT : Subject.NONE);
    }
    if (in.sees("(") || kinds.contains(Kind.THREADPRIVATE) || kinds.contains(Kind.CACHE)) {
      operand();
    }
    while (!in.isDone()) {
      if (!in.accept(",")) {
        clause();
      }
    }
    return parsed();
  }

  /**
   * Directives and clauses of {@code api} come in any order, and some clauses imply a directive.
   */
  private Parsed portable() throws Malformed {
    while (!in.isDone()) {
      Optional<Grammar.Head> head = Grammar.of(notation).head(in);
      if (head.isPresent()) {
        add(head.get());
      } else if (!in.accept(",")) {
        clause();
      }
    }
    for (Clause clause : clauses) {
      if (List.of(Clause.Key.GANG, Clause.Key.VECTOR, Clause.Key.SEQUENTIAL)
          .contains(clause.key())) {
        add(new Grammar.Head(List.of(clause.name()), List.of(Kind.LOOP), true));
      }
    }
    if (kinds.isEmpty()) {
      if (clauses.isEmpty()) {
        throw in.expected("a directive");
      }
      // A line of clauses alone adds them to the other directives of its statement.
      name.add(clauses.get(0).name());
    }
    if (kinds.size() > 1 && !List.of(Kind.DATA, Kind.KERNELS, Kind.LOOP).containsAll(kinds)) {
      throw new Malformed(
          in.rangeFrom(1),
          "'" + String.join(" ", name) + "' joins directives that can't share a line");
    }
    kinds.sort(Comparator.comparingInt(List.of(Kind.DATA, Kind.KERNELS, Kind.LOOP)::indexOf));
    return parsed();
  }

  private void add(Grammar.Head head) {
    name.addAll(head.words());
    head.kinds().stream().filter(kind -> !kinds.contains(kind)).forEach(kinds::add);
  }

  private Parsed parsed() throws Malformed {
    for (Clause clause : clauses) {
      if (clause.key() == Clause.Key.SEQUENTIAL
          && notation != Notation.PGI
          && clauses.stream()
              .anyMatch(
                  other ->
                      List.of(Clause.Key.GANG, Clause.Key.WORKER, Clause.Key.VECTOR)
                          .contains(other.key()))) {
        throw new Malformed(
            clause.range(), "a loop can't be both '" + clause.name() + "' and parallel");
      }
      if (clause.key() == Clause.Key.COLLAPSE
          && clause
              .arguments()
              .get(0)
              .constant()
              .filter(n -> n.signum() > 0 && n.bitLength() < 31)
              .isEmpty()) {
        throw new Malformed(
            clause.arguments().get(0).range(), "'collapse' needs a positive constant");
      }
    }
    Subject subject =
        kinds.stream().map(Kind::subject).max(Comparator.naturalOrder()).orElse(Subject.STATEMENT);
    return new Parsed(String.join(" ", name), List.copyOf(kinds), List.copyOf(clauses), subject);
  }

  /** The parentheses right after a directive's name. */
  private void operand() throws Malformed {
    int start = in.position() - 1;
    ClauseParser parser = new ClauseParser(in, notation);
    clauses.add(
        switch (kinds.get(0)) {
          case CRITICAL -> parser.parse(start, Clause.Key.NAME, Shape.WORDS);
          case CACHE -> parser.parse(start, Clause.Key.CACHE, Shape.ITEMS);
          case WAIT -> parser.parse(start, Clause.Key.WAIT, Shape.TERMS);
          case THREADPRIVATE, FLUSH, ROUTINE, DECLARE ->
              parser.parse(start, Clause.Key.LIST, Shape.ITEMS);
          default -> throw in.expected("a clause");
        });
  }

  private void clause() throws Malformed {
    int start = in.position();
    String word = in.word("a clause");
    Optional<Grammar.Rule> rule = Grammar.of(notation).rule(word, kinds);
    if (rule.isEmpty()) {
      throw new Malformed(
          in.rangeFrom(start),
          Grammar.of(notation).rules().containsKey(word)
              ? "'" + String.join(" ", name) + "' takes no '" + word + "' clause"
              : notation.title() + " has no clause '" + word + "'");
    }
    clauses.add(new ClauseParser(in, notation).parse(start, rule.get().key(), rule.get().shape()));
  }

  private Malformed unknownDirective() {
    return in.seesWord()
        ? new Malformed(
            in.get(in.position()).range(),
            notation.title() + " has no directive '" + in.peek(0) + "'")
        : in.expected("a directive");
  }
}
