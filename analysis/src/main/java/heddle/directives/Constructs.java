package heddle.directives;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import heddle.directives.Construct.Kind;
import heddle.directives.Construct.Subject;
import heddle.syntax.Directive;
import heddle.syntax.Lexeme;
import heddle.syntax.Range;
import heddle.syntax.SourceLoop;
import heddle.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tree of the directives that a file's build obeys, in whichever dialects they are written.
 *
 * @param roots the outermost constructs, in order
 * @param mistakes the malformed directives, in order. They are not in the tree
 */
public record Constructs(List<Construct> roots, List<Mistake> mistakes) {
  /** What is wrong with a directive, and the offset of the token where that shows. */
  public record Mistake(int offset, String message) {}

  public static Constructs of(Syntax syntax) {
    List<Directive> lines =
        syntax.directives().stream().filter(line -> !line.tokens().isEmpty()).toList();
    boolean pgi = lines.stream().anyMatch(Constructs::isPgi);
    Map<Integer, SourceLoop> loops = new HashMap<>();
    syntax.functions().stream()
        .flatMap(function -> function.loops().stream())
        .flatMap(SourceLoop::andDescendants)
        .forEach(loop -> loops.putIfAbsent(loop.range().start(), loop));
    List<Construct> flat = new ArrayList<>();
    List<Mistake> mistakes = new ArrayList<>();
    for (Directive line : lines) {
      try {
        flat.add(tie(line, notationOf(line, pgi), loops));
      } catch (Malformed e) {
        mistakes.add(new Mistake(e.offset(), String.valueOf(e.getMessage())));
      }
    }
    List<Construct> roots =
        nest(Iterators.peekingIterator(joined(flat).iterator()), Integer.MAX_VALUE);
    return new Constructs(roots, List.copyOf(mistakes));
  }

  /** Every construct, in order. */
  public Stream<Construct> all() {
    return roots.stream().flatMap(Construct::andDescendants);
  }

  /** The constructs around one, the outermost first. */
  public List<Construct> around(Construct inner) {
    List<Construct> path = new ArrayList<>();
    for (List<Construct> level = roots; level.stream().noneMatch(each -> isSame(each, inner)); ) {
      Construct outer =
          level.stream()
              .filter(each -> each.extent().contains(inner.directive()))
              .findFirst()
              .orElseThrow();
      path.add(outer);
      level = outer.children();
    }
    return path;
  }

  private static boolean isSame(Construct one, Construct other) {
    return one.directive().equals(other.directive()) && one.equals(other);
  }

  private static boolean isPgi(Directive line) {
    List<String> words = line.tokens().stream().limit(3).map(Lexeme::text).toList();
    return words.get(0).equals("acc")
        && words.size() > 1
        && (words.get(1).equals("for")
            || words.get(1).equals("region")
            || words.equals(List.of("acc", "data", "region")));
  }

  /** Both dialects of {@code acc} have {@code update}, which is read as the rest of its file is. */
  private static Notation notationOf(Directive line, boolean pgi) {
    List<Lexeme> tokens = line.tokens();
    return switch (tokens.get(0).text()) {
      case "omp" -> Notation.OPENMP;
      case "api" -> Notation.API;
      case "acc" ->
          isPgi(line) || (pgi && tokens.size() > 1 && tokens.get(1).is("update"))
              ? Notation.PGI
              : Notation.OPENACC;
      default -> Notation.HMPP;
    };
  }

  private static Construct tie(Directive line, Notation notation, Map<Integer, SourceLoop> loops)
      throws Malformed {
    DirectiveParser.Parsed parsed = new DirectiveParser(line, notation).parse();
    Optional<Range> statement = line.statement().filter(next -> parsed.subject() != Subject.NONE);
    Optional<SourceLoop> loop = statement.map(range -> loops.get(range.start()));
    if (parsed.subject() == Subject.LOOP && loop.isEmpty()) {
      throw new Malformed(line.range(), "'" + parsed.name() + "' must be followed by a loop");
    }
    if (parsed.subject() == Subject.STATEMENT && statement.isEmpty()) {
      throw new Malformed(line.range(), "'" + parsed.name() + "' must be followed by a statement");
    }
    if (parsed.kinds().contains(Kind.ROUTINE)
        && parsed.clauses().stream().noneMatch(each -> each.key() == Clause.Key.LIST)) {
      statement = line.statement();
    }
    return new Construct(
        notation,
        parsed.name(),
        parsed.kinds(),
        parsed.clauses(),
        line.range(),
        statement,
        loop,
        List.of());
  }

  /**
   * Gives a {@code declare target} its text, and makes one of the {@code api} lines of a statement.
   */
  private static List<Construct> joined(List<Construct> flat) {
    List<Construct> joined = new ArrayList<>();
    for (int i = 0; i < flat.size(); i++) {
      Construct each = flat.get(i);
      Construct last = joined.isEmpty() ? each : joined.get(joined.size() - 1);
      if (each.is(Kind.DECLARE) && each.clauses().isEmpty()) {
        joined.add(withText(each, flat.subList(i, flat.size())));
      } else if (!joined.isEmpty() && continues(last, each)) {
        joined.set(joined.size() - 1, merged(last, each));
      } else {
        joined.add(each);
      }
    }
    return joined;
  }

  private static Construct withText(Construct declare, List<Construct> later) {
    Optional<Range> text =
        later.stream()
            .filter(end -> end.is(Kind.END_DECLARE))
            .findFirst()
            .map(Construct::directive)
            .filter(end -> end.start() >= declare.directive().end())
            .map(end -> new Range(declare.directive().end(), end.start()));
    return with(declare, text, List.of());
  }

  private static boolean continues(Construct first, Construct second) {
    return first.notation() == Notation.API
        && second.notation() == Notation.API
        && first.statement().isPresent()
        && first.statement().equals(second.statement())
        && (first.kinds().isEmpty()
            || second.kinds().isEmpty()
            || (first.isLoop() && second.kinds().equals(List.of(Kind.LOOP))));
  }

  private static Construct merged(Construct first, Construct second) {
    Construct named = first.kinds().isEmpty() ? second : first;
    return new Construct(
        Notation.API,
        named.name(),
        named.kinds(),
        Stream.concat(first.clauses().stream(), second.clauses().stream()).toList(),
        new Range(first.directive().start(), second.directive().end()),
        first.statement(),
        first.loop(),
        List.of());
  }

  private static List<Construct> nest(PeekingIterator<Construct> flat, int end) {
    List<Construct> level = new ArrayList<>();
    while (flat.hasNext() && flat.peek().directive().start() < end) {
      Construct each = flat.next();
      level.add(
          with(
              each,
              each.statement(),
              each.statement().map(code -> nest(flat, code.end())).orElse(List.of())));
    }
    return List.copyOf(level);
  }

  private static Construct with(
      Construct each, Optional<Range> statement, List<Construct> children) {
    return new Construct(
        each.notation(),
        each.name(),
        each.kinds(),
        each.clauses(),
        each.directive(),
        statement,
        each.loop(),
        children);
  }
}
