package heddle.directives;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import heddle.directives.Construct.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The directives and clauses of one dialect, read from the table of its name beside this class.
 *
 * <p>A line {@code words = KIND...} names a directive, and {@code word : KEY SHAPE KIND...} a
 * clause with the directives that take it; all do if none is listed. Names are separated by commas.
 */
record Grammar(List<Head> heads, ImmutableListMultimap<String, Rule> rules) {
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
  private static final Splitter NAMES = Splitter.on(',').trimResults();
  private static final ImmutableMap<Notation, Grammar> ALL =
      Arrays.stream(Notation.values())
          .filter(each -> each != Notation.HMPP)
          .collect(ImmutableMap.toImmutableMap(each -> each, Grammar::read));

  /**
   * The words that start a directive.
   *
   * @param governs whether an unsupported one has a statement, which its line says by {@code
   *     STATEMENT}
   */
  record Head(List<String> words, List<Kind> kinds, boolean governs) {}

  record Rule(Clause.Key key, Shape shape, List<Kind> hosts) {}

  /** What follows a clause's keyword. */
  enum Shape {
    BARE,
    /** Anything in parentheses, or nothing. */
    ANY,
    TERM,
    /** Terms, each perhaps after a keyword and a colon; or nothing. */
    TERMS,
    /** {@code (first:last)}. */
    SPAN,
    WORDS,
    /** Items, perhaps after modifiers and a colon. */
    ITEMS,
    /** As {@link #ITEMS}, where the last modifier gives the meaning. */
    MAP,
    /** As {@link #ITEMS}, where the last modifier is an operator. */
    REDUCTION,
    /** Items, perhaps before a colon and a step. */
    LINEAR,
    /** Words, perhaps before a comma and a term. */
    SCHEDULE,
    /** A term, perhaps after a directive's name and a colon. */
    CONDITION
  }

  static Grammar of(Notation notation) {
    return Optional.ofNullable(ALL.get(notation)).orElseThrow();
  }

  /** Takes the longest directive name that comes next. */
  Optional<Head> head(Cursor in) {
    return heads.stream()
        .filter(head -> in.accept(head.words().toArray(String[]::new)))
        .findFirst();
  }

  Optional<Rule> rule(String name, List<Kind> kinds) {
    return rules.get(name).stream()
        .filter(rule -> rule.hosts().isEmpty() || kinds.stream().anyMatch(rule.hosts()::contains))
        .findFirst();
  }

  private static Grammar read(Notation notation) {
    List<Head> heads = new ArrayList<>();
    ImmutableListMultimap.Builder<String, Rule> rules = ImmutableListMultimap.builder();
    for (String line : lines(notation.name().toLowerCase(Locale.ROOT) + ".txt")) {
      int sign = Math.max(line.indexOf('='), line.indexOf(':'));
      if (sign < 0) {
        continue;
      }
      List<String> meaning = WORDS.splitToList(line.substring(sign + 1));
      for (String name : NAMES.split(line.substring(0, sign))) {
        if (line.charAt(sign) == '=') {
          boolean governs = meaning.contains("STATEMENT");
          heads.add(
              new Head(
                  WORDS.splitToList(name),
                  kinds(governs ? meaning.subList(0, 1) : meaning),
                  governs));
        } else {
          List<Kind> hosts = kinds(meaning.subList(2, meaning.size()));
          rules.put(
              name,
              new Rule(Clause.Key.valueOf(meaning.get(0)), Shape.valueOf(meaning.get(1)), hosts));
        }
      }
    }
    heads.sort(Comparator.comparingInt(head -> -head.words().size()));
    return new Grammar(List.copyOf(heads), rules.build());
  }

  private static List<Kind> kinds(List<String> names) {
    return names.stream().map(Kind::valueOf).toList();
  }

  private static List<String> lines(String resource) {
    try {
      return Resources.readLines(
          Resources.getResource(Grammar.class, resource), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
